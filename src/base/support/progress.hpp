#pragma once

#include <atomic>
#include <chrono>
#include <functional>
#include <stop_token>
#include <thread>

namespace restrap {

/// Counts the work of one verb, from any thread, and is where that work notices a cancellation.
class Progress {
 public:
  Progress() = default;
  /// `report` gets the share done, about 20 times a second, on the thread that made this object.
  Progress(std::function<void(double)> report, std::stop_token stop);

  void expect(double work) { expected_ += work; }
  void advance(double work);
  /// Throws Cancelled if the run should end. Cheap enough to call every few microseconds.
  void poll();
  /// Makes every later poll throw, so that the other threads stop once one has failed.
  void abandon() { abandoned_ = true; }

 private:
  using Clock = std::chrono::steady_clock;

  std::function<void(double)> report_;
  std::stop_token stop_;
  std::thread::id owner_ = std::this_thread::get_id();
  Clock::time_point last_report_ = Clock::now();
  std::atomic<double> expected_ = 0;
  std::atomic<double> done_ = 0;
  std::atomic<bool> abandoned_ = false;
};

/// While it lasts, `checkpoint` on this thread polls that progress.
class Checkpoints {
 public:
  explicit Checkpoints(Progress& progress);
  Checkpoints(const Checkpoints&) = delete;
  Checkpoints& operator=(const Checkpoints&) = delete;
  ~Checkpoints();

 private:
  Progress* outer_;
};

/// Lets a long step that knows nothing of its job, such as a product of matrices, be cancelled.
void checkpoint();

}  // namespace restrap
