#pragma once

#include <functional>
#include <string>
#include <thread>

// What the operating system allows this process.
#pragma GCC visibility push(default)
namespace restrap {

/// How many threads can run at once.
unsigned usable_cores();

/// Makes a request for more memory than the machine has fail at once. Linux would grant it, and
/// later kill the process without a word.
void limit_memory_to_what_there_is();

// Linux's control groups, of either version, allow the least that the process's own group or any
// above it does. Each limit is infinite if there is none. Tests give another `root` than /.

/// In bytes.
double container_memory(const std::string& root = "");
/// In cores, which need not be whole.
double container_cores(const std::string& root = "");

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
#pragma GCC visibility pop
