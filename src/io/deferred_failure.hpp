#pragma once

#include <exception>

namespace restrap {

/// Exceptions must not cross a C library's frames, so the first from a callback waits here.
class DeferredFailure {
 public:
  template <class Step>
  void guard(Step step) {
    try {
      if (!failure_) step();
    } catch (...) {
      failure_ = std::current_exception();
    }
  }
  void rethrow() const {
    if (failure_) std::rethrow_exception(failure_);
  }

 private:
  std::exception_ptr failure_;
};

}  // namespace restrap
