#pragma once

#include <cstddef>
#include <memory>

#include "engine/gpu/device/gpu.hpp"

namespace restrap::testing {

/// A GPU with so much room, which fails the test if more is held. It is a stand-in that runs the
/// kernels' own code on the CPU, or the real one if RESTRAP_TEST_CUDA is set.
std::unique_ptr<Gpu> test_gpu(size_t room);

/// While it lives, `--device cuda` gets a test_gpu.
class UsingTestGpu {
 public:
  explicit UsingTestGpu(size_t room = size_t{1} << 28U);
  UsingTestGpu(const UsingTestGpu&) = delete;
  UsingTestGpu& operator=(const UsingTestGpu&) = delete;
  ~UsingTestGpu();

  /// By all test GPUs since this was made.
  size_t launches() const;

 private:
  size_t earlier_launches_;
};

}  // namespace restrap::testing
