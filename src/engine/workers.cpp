#include "engine/workers.hpp"

#include <algorithm>
#include <cmath>
#include <condition_variable>
#include <exception>
#include <mutex>
#include <system_error>
#include <vector>

#include "engine/distribute.hpp"
#include "engine/gpu/device/gpu.hpp"
#include "restrap/internal/system.hpp"

namespace restrap {
namespace {

using namespace std::chrono_literals;

class SharedLoop {
 public:
  SharedLoop(size_t first, size_t count, size_t threads, Progress& progress)
      : next_(first), count_(count), stride_(1 + count / (threads * 256)), progress_(progress) {}

  void work(const Workers::Job& job) {
    guarded([&] {
      for (size_t first = 0; (first = next_.fetch_add(stride_)) < count_;) {
        for (size_t index = first; index < std::min(first + stride_, count_); ++index) job(index);
      }
    });
  }

  void help(const Workers::Job& prototype) {
    const Checkpoints checkpoints(progress_);
    guarded([&] { work(Workers::Job(prototype)); });
    const std::lock_guard lock(mutex_);
    ++finished_;
    changed_.notify_one();
  }

  // Progress is reported from the caller's thread, so it polls while it waits.
  void wait_for(size_t helpers) {
    std::unique_lock lock(mutex_);
    while (!changed_.wait_for(lock, 20ms, [&] { return finished_ == helpers; })) {
      lock.unlock();
      guarded([&] { progress_.poll(); });
      lock.lock();
    }
    if (failure_) std::rethrow_exception(failure_);
  }

 private:
  template <class Step>
  void guarded(const Step& step) {
    try {
      step();
    } catch (...) {
      const std::lock_guard lock(mutex_);
      if (!failure_) failure_ = std::current_exception();
      next_ = count_;
      progress_.abandon();
    }
  }

  std::atomic<size_t> next_;
  size_t count_;
  size_t stride_;
  Progress& progress_;
  std::mutex mutex_;
  std::condition_variable changed_;
  size_t finished_ = 0;
  std::exception_ptr failure_;
};

}  // namespace

Workers::Workers(unsigned threads, Progress& progress, Gpu* gpu)
    : threads_(threads > 0 ? threads : usable_cores()), progress_(progress), gpu_(gpu) {}

void Workers::note_shortcut(std::string_view work) const {
  if (gpu_ != nullptr) gpu_->shortcuts.emplace(work);
}

void Workers::for_each(size_t count, bool is_long, const Job& job) const {
  const Undistributed here;  // which thread gets which job is left to chance
  const Checkpoints checkpoints(progress_);
  const Job own = job;
  size_t done = 0;
  size_t threads = std::min<size_t>(threads_, count);
  if (threads > 1 && !is_long) {
    const auto start = std::chrono::steady_clock::now();
    own(done++);
    const auto rest = (std::chrono::steady_clock::now() - start) * (count - done);
    threads = std::min<size_t>(threads, rest / 200us);
  }
  if (threads <= 1) {
    while (done < count) own(done++);
    return;
  }
  SharedLoop loop(done, count, threads, progress_);
  std::vector<std::jthread> helpers;
  try {
    while (helpers.size() + 1 < threads) helpers.emplace_back([&] { loop.help(job); });
  } catch (const std::system_error&) {
    // The system has no more threads to give. Those that started do the work.
  }
  loop.work(own);
  loop.wait_for(helpers.size());
}

}  // namespace restrap
