#pragma once

#include <bit>
#include <cstddef>
#include <cstdint>

#include "base/support/host_device.hpp"

// All that a kernel does differently on the GPU and on the CPU.
namespace restrap::gpu {

inline constexpr unsigned kWarp = 32;

/// Adds the values of `kThreads` neighbouring threads to one total, which no others touch. All of
/// them must call it.
template <unsigned kThreads, class T>
RESTRAP_HOST_DEVICE void add_across(T& total, T value) {
#ifdef __CUDA_ARCH__
  const unsigned neighbours = ~0U >> (kWarp - kThreads)
                                         << (threadIdx.x % kWarp / kThreads * kThreads);
  for (unsigned step = kThreads / 2; step > 0; step /= 2)
    value += __shfl_xor_sync(neighbours, value, step);
  if (threadIdx.x % kThreads == 0) atomicAdd(&total, value);  // which need not wait for a load
#else
  total += value;
#endif
}

RESTRAP_HOST_DEVICE inline unsigned lowest_bit(uint64_t word) {
#ifdef __CUDA_ARCH__
  return __ffsll(static_cast<long long>(word)) - 1;
#else
  return std::countr_zero(word);
#endif
}

}  // namespace restrap::gpu
