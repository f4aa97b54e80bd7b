#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "base/random/generator.hpp"

namespace restrap {

/// `count` independent and unbiased integers below `bound`. They live in `buffer`.
std::span<const uint32_t> draw_indices(Streams& streams, uint32_t bound, size_t count,
                                       std::vector<uint32_t>& buffer);

}  // namespace restrap
