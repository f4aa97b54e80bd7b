// The CUDA runtime behind Gpu. All calls use one stream, so they take effect in order.
#ifdef RESTRAP_HAS_CUDA

#include <cuda_runtime_api.h>

#include <algorithm>

#include "engine/gpu/device/gpu.hpp"
#include "engine/gpu/device/launch.hpp"
#include "restrap/internal/fail.hpp"

namespace restrap {
namespace {

void check(cudaError_t status, std::string_view doing) {
  if (status == cudaSuccess) return;
  cudaGetLastError();  // or the next launch would report it again
  fail("⟦device=cuda⟧ failed to {}: {} ({}).", doing, cudaGetErrorString(status),
       cudaGetErrorName(status));
}

class Cuda final : public Gpu {
 public:
  Cuda() {
    int driver = 0;
    check(cudaDriverGetVersion(&driver), "find the driver");
    if (driver == 0) fail("⟦device=cuda⟧ needs an NVIDIA GPU and its driver, and found no driver.");
    size_t free = 0;
    size_t total = 0;
    check(cudaMemGetInfo(&free, &total), "open a GPU");
    // More would not be faster, and the driver needs some for the threads' stacks.
    room_ = std::min(free / 2, size_t{8} << 30U);
  }

  size_t room() const override { return room_; }

  void* allocate(size_t bytes) override {
    void* memory = nullptr;
    check(cudaMalloc(&memory, bytes), fmt::format("allocate {} MB", bytes / 1'000'000));
    return memory;
  }

  // A destructor cannot throw. cudaFree fails only after an error that an earlier call reported.
  void release(void* memory) noexcept override {
    if (cudaFree(memory) != cudaSuccess) cudaGetLastError();
  }

  void clear(void* memory, size_t bytes) override {
    check(cudaMemset(memory, 0, bytes), "clear memory");
  }
  void upload(void* to, const void* from, size_t bytes) override {
    check(cudaMemcpy(to, from, bytes, cudaMemcpyHostToDevice), "copy to the GPU");
  }
  void download(void* to, const void* from, size_t bytes) override {
    check(cudaMemcpy(to, from, bytes, cudaMemcpyDeviceToHost), "copy from the GPU");
  }

  void run(const Kernel& kernel, size_t threads) override {
    if (threads == 0) return;
    launch(kernel, threads);
    check(cudaGetLastError(), "launch a kernel");
    check(cudaDeviceSynchronize(), "run a kernel");
  }

 private:
  size_t room_;
};

}  // namespace

std::unique_ptr<Gpu> open_cuda() { return std::make_unique<Cuda>(); }

}  // namespace restrap

#endif
