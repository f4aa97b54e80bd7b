#pragma once

#include <atomic>
#include <mutex>
#include <optional>

namespace restrap {

/// A value that is worked out by the first thread to need it.
template <class T>
class Lazy {
 public:
  template <class Make>
  const T& get(const Make& make) const {
    if (!ready_.load(std::memory_order_acquire)) {
      const std::lock_guard lock(mutex_);
      if (!value_) value_.emplace(make());
      ready_.store(true, std::memory_order_release);
    }
    return *value_;
  }

 private:
  mutable std::atomic<bool> ready_ = false;
  mutable std::mutex mutex_;
  mutable std::optional<T> value_;
};

}  // namespace restrap
