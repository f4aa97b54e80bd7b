#pragma once

#include <Python.h>
#include <unistd.h>

#include <exception>

// Going in and out of Python, from threads that may outlive it.
namespace restrap::python {

/// Once Python is shutting down, it ends a thread that asks for the GIL by unwinding its stack,
/// which C++ frames answer by aborting the process. Such a thread waits here for the end instead.
template <class Step>
auto or_wait_for_exit(Step step) {
  try {
    return step();
  } catch (const std::exception&) {
    throw;
  } catch (...) {
    while (true) pause();
  }
}

/// Calls a Python function, which may let go of the GIL and ask for it again.
template <class Function, class... Arguments>
auto call(const Function& function, const Arguments&... arguments) {
  return or_wait_for_exit([&] { return function(arguments...); });
}

/// Holds the GIL while it lasts.
class Locked {
 public:
  Locked() : state_(or_wait_for_exit(PyGILState_Ensure)) {}
  Locked(const Locked&) = delete;
  Locked& operator=(const Locked&) = delete;
  ~Locked() { PyGILState_Release(state_); }

 private:
  PyGILState_STATE state_;
};

/// Lets go of the GIL while it lasts.
class Unlocked {
 public:
  Unlocked() = default;
  Unlocked(const Unlocked&) = delete;
  Unlocked& operator=(const Unlocked&) = delete;
  ~Unlocked() {
    or_wait_for_exit([this] { PyEval_RestoreThread(state_); });
  }

 private:
  PyThreadState* state_ = PyEval_SaveThread();
};

template <class Compute>
auto without_gil(Compute compute) {
  const Unlocked unlocked;
  return compute();
}

}  // namespace restrap::python
