#pragma once

#include <functional>
#include <thread>

namespace restrap {

/// The bytes that this process has written to and still holds. What it only reserved is not
/// counted.
double touched_memory();

/// While it lasts, calls `alarm` once, from a thread of its own, if that passes `most`.
class MemoryWatch {
 public:
  MemoryWatch(double most, std::function<void()> alarm);

 private:
  std::jthread watcher_;
};

}  // namespace restrap
