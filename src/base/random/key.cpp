#include "base/random/key.hpp"

#include "base/random/philox.hpp"

namespace restrap {

Key Key::child(uint64_t index) const {
  const auto drawn = bits(Purpose::child_key, index);
  Key key(0);
  key.words_ = {drawn[0], drawn[1]};
  return key;
}

std::array<uint64_t, 4> Key::bits(Purpose purpose, uint64_t batch, uint64_t chunk,
                                  uint64_t stream) const {
  return philox_bits(*this, purpose, batch, chunk, stream);
}

}  // namespace restrap
