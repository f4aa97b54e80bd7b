#include "engine/gpu/device/gpu.hpp"

#include "restrap/internal/fail.hpp"

namespace restrap {

#ifndef RESTRAP_HAS_CUDA
std::unique_ptr<Gpu> open_cuda() {
  fail("⟦device=cuda⟧ is not available: this restrap was built without a working nvcc.");
}
#endif

std::function<std::unique_ptr<Gpu>()>& gpu_opener() {
  static std::function<std::unique_ptr<Gpu>()> opener = open_cuda;
  return opener;
}

}  // namespace restrap
