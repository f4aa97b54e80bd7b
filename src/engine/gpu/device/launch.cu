// The only file that nvcc compiles.
#include "engine/gpu/device/kernels.hpp"
#include "engine/gpu/device/launch.hpp"

namespace restrap {
namespace {

constexpr unsigned kBlock = 128;
static_assert(kBlock % gpu::kWarp == 0);

template <class Body>
__global__ __launch_bounds__(kBlock) void for_each_thread(const Body body, size_t threads) {
  const size_t thread = size_t{blockIdx.x} * kBlock + threadIdx.x;
  if (thread < threads) body(thread);
}

}  // namespace

void launch(const Kernel& kernel, size_t threads) {
  const auto blocks = static_cast<unsigned>((threads + kBlock - 1) / kBlock);
  std::visit([&](const auto& body) { for_each_thread<<<blocks, kBlock>>>(body, threads); },
             kernel.body);
}

}  // namespace restrap
