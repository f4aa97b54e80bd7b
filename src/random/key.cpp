#include "random/key.hpp"

#include <Random123/philox.h>

namespace restrap {

Key Key::child(uint64_t index) const {
  const auto drawn = bits(Purpose::child_key, index);
  Key key(0);
  key.words_ = {drawn[0], drawn[1]};
  return key;
}

std::array<uint64_t, 4> Key::bits(Purpose purpose, uint64_t batch, uint64_t chunk,
                                  uint64_t stream) const {
  const auto drawn = r123::Philox4x64()({{static_cast<uint64_t>(purpose), batch, chunk, stream}},
                                        {{words_[0], words_[1]}});
  return {drawn[0], drawn[1], drawn[2], drawn[3]};
}

}  // namespace restrap
