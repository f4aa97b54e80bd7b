#pragma once

#include <cstdint>
#include <span>
#include <vector>

namespace restrap {

/// Over all pairs, how many rise less how many fall. Each value is below `levels`. `ends` cuts the
/// values into runs, and pairs within a run do not count.
int64_t rises_less_falls(std::span<const uint32_t> values, std::span<const uint32_t> ends,
                         size_t levels, std::vector<uint32_t>& scratch);

}  // namespace restrap
