#pragma once

#include <array>
#include <bit>
#include <cstddef>
#include <cstdint>

#include "base/random/key.hpp"
#include "base/support/host_device.hpp"

namespace restrap {

/// One step of xoshiro256++ (Blackman and Vigna, 2021).
RESTRAP_HOST_DEVICE inline uint64_t xoshiro_step(uint64_t& a, uint64_t& b, uint64_t& c,
                                                 uint64_t& d) {
  const uint64_t result = std::rotl(a + d, 23) + a;
  const uint64_t shifted = b << 17U;
  c ^= a;
  d ^= b;
  b ^= c;
  a ^= d;
  c ^= shifted;
  d = std::rotl(d, 45);
  return result;
}

/// Uniform on the open interval (0, 1).
RESTRAP_HOST_DEVICE inline double unit_interval(uint64_t bits) {
  return (static_cast<double>(static_cast<int64_t>(bits >> 12U)) + 0.5) * 0x1p-52;
}

/// One random stream.
class Generator {
 public:
  using result_type = uint64_t;

  Generator(const Key& key, Purpose purpose, uint64_t batch, uint64_t chunk = 0)
      : state_(key.bits(purpose, batch, chunk)) {}
  RESTRAP_HOST_DEVICE explicit Generator(const std::array<uint64_t, 4>& state) : state_(state) {}

  static constexpr uint64_t min() { return 0; }
  static constexpr uint64_t max() { return UINT64_MAX; }
  RESTRAP_HOST_DEVICE uint64_t operator()() {
    return xoshiro_step(state_[0], state_[1], state_[2], state_[3]);
  }
  RESTRAP_HOST_DEVICE double uniform() { return unit_interval((*this)()); }

  /// Unbiased, for a bound up to 2^32 (Lemire, 2019).
  RESTRAP_HOST_DEVICE uint64_t below(uint64_t bound) {
    while (true) {
      const uint64_t product = ((*this)() >> 32U) * bound;
      const uint64_t rest = product & UINT32_MAX;
      if (rest >= bound || rest >= (uint64_t{1} << 32U) % bound) return product >> 32U;
    }
  }

 private:
  std::array<uint64_t, 4> state_;
};

/// Eight streams side by side, which give 64 bytes a step whatever the processor's vector width.
struct alignas(64) Streams {
  static constexpr size_t kCount = 8;

  Streams(const Key& key, Purpose purpose, uint64_t batch, uint64_t chunk = 0) {
    for (size_t stream = 0; stream < kCount; ++stream) {
      const auto bits = key.bits(purpose, batch, chunk, stream);
      for (size_t word = 0; word < bits.size(); ++word) state[word][stream] = bits[word];
    }
  }

  /// Steps one stream alone.
  uint64_t next(size_t stream) {
    return xoshiro_step(state[0][stream], state[1][stream], state[2][stream], state[3][stream]);
  }

  std::array<std::array<uint64_t, kCount>, 4> state{};
};

}  // namespace restrap
