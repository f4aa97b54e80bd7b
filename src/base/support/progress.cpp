#include "base/support/progress.hpp"

#include <algorithm>
#include <utility>

#include "restrap/error.hpp"

namespace restrap {
namespace {

thread_local Progress* watched = nullptr;

}  // namespace

Progress::Progress(std::function<void(double)> report, std::stop_token stop)
    : report_(std::move(report)), stop_(std::move(stop)) {}

void Progress::advance(double work) {
  done_ += work;
  poll();
}

void Progress::poll() {
  if (abandoned_ || stop_.stop_requested()) throw Cancelled();
  if (!report_ || std::this_thread::get_id() != owner_) return;
  const auto now = Clock::now();
  if (now - last_report_ < std::chrono::milliseconds(50)) return;
  last_report_ = now;
  report_(expected_ > 0 ? std::min(1.0, done_ / expected_) : 0.0);
}

Checkpoints::Checkpoints(Progress& progress) : outer_(std::exchange(watched, &progress)) {}

Checkpoints::~Checkpoints() { watched = outer_; }

void checkpoint() {
  if (watched != nullptr) watched->poll();
}

}  // namespace restrap
