#pragma once

#include <functional>
#include <string_view>

#include "base/support/progress.hpp"

namespace restrap {

class Gpu;

/// The threads of one verb, and its GPU if it asked for one. Threads are started for each loop, so
/// none outlives a call or a fork.
class Workers {
 public:
  using Job = std::function<void(size_t)>;

  /// 0 threads means one for each core that this process may use.
  Workers(unsigned threads, Progress& progress, Gpu* gpu = nullptr);

  Progress& progress() const { return progress_; }
  unsigned threads() const { return threads_; }
  /// For work inside a job, which already has its thread.
  Workers alone() const { return {1, progress_, gpu_}; }

  Gpu* gpu() const { return gpu_; }
  /// For work that a shortcut made too small for the GPU: the record says so if one was asked for.
  void note_shortcut(std::string_view work) const;

  /// Calls `job` with each index below `count`, in no set order. Each thread has its own copy of
  /// it. Unless the loop `is_long`, one job is timed to see whether threads would pay.
  /// The first exception stops the rest and is rethrown.
  void for_each(size_t count, bool is_long, const Job& job) const;

 private:
  unsigned threads_;
  Progress& progress_;
  Gpu* gpu_;
};

}  // namespace restrap
