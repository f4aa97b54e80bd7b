#include "restrap/internal/system.hpp"

#include <unistd.h>

#include <algorithm>
#include <chrono>
#include <cmath>
#include <condition_variable>
#include <fstream>
#include <mutex>
#include <system_error>
#include <utility>

namespace restrap {

double touched_memory() {
  double mapped = 0;
  double resident = 0;
  double of_files = 0;
  std::ifstream("/proc/self/statm") >> mapped >> resident >> of_files;
  return (resident - of_files) * static_cast<double>(sysconf(_SC_PAGESIZE));
}

MemoryWatch::MemoryWatch(double most, std::function<void()> alarm) {
  constexpr double kFastestGrowth = 2e10;  // bytes a second
  const auto watch = [most, alarm = std::move(alarm)](const std::stop_token& stop) {
    std::mutex mutex;
    std::unique_lock lock(mutex);
    std::condition_variable_any stopped;
    while (!stop.stop_requested()) {
      const double room = most - touched_memory();
      if (room < 0) return alarm();
      const std::chrono::duration<double> safe(std::clamp(room / kFastestGrowth, 1e-3, 1.0));
      stopped.wait_for(lock, stop, safe, [] { return false; });
    }
  };
  try {
    if (std::isfinite(most)) watcher_ = std::jthread(watch);
  } catch (const std::system_error&) {
    // With no thread to spare, the job is better run unwatched than not at all.
  }
}

}  // namespace restrap
