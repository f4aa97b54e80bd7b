#pragma once

#include <memory>
#include <vector>

#include "engine/routes/route.hpp"
#include "engine/workers.hpp"

namespace restrap {

/// The sums route with its draws and sums on the GPU, a window of batches at a time.
class GpuBootstrap {
 public:
  static bool serves(const Plan& plan);

  GpuBootstrap(const Plan& plan, const Key& key, size_t batches, bool errors,
               const Workers& workers);
  ~GpuBootstrap();

  /// Sums the next window, and counts it as progress. After the last, it is empty.
  Range next();
  /// Serves the batches of that window.
  const Route& route() const { return route_; }

 private:
  class OfPart;

  size_t batches_;
  Range window_{};
  std::vector<std::unique_ptr<OfPart>> parts_;
  Route route_;
};

}  // namespace restrap
