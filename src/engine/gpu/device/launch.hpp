#pragma once

#include <cstddef>

namespace restrap {

struct Kernel;

/// Starts the kernel on the current CUDA device.
void launch(const Kernel& kernel, size_t threads);

}  // namespace restrap
