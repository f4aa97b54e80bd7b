#pragma once

#include <Random123/philox.h>

#include "base/random/key.hpp"
#include "base/support/host_device.hpp"

namespace restrap {

/// `Key::bits`, for code that the GPU runs too.
RESTRAP_HOST_DEVICE inline std::array<uint64_t, 4> philox_bits(const Key& key, Purpose purpose,
                                                               uint64_t batch, uint64_t chunk,
                                                               uint64_t stream) {
  const auto drawn = philox4x64_R(10, {{static_cast<uint64_t>(purpose), batch, chunk, stream}},
                                  {{key.words()[0], key.words()[1]}});
  return {drawn.v[0], drawn.v[1], drawn.v[2], drawn.v[3]};
}

}  // namespace restrap
