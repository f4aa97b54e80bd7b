#pragma once

#include <stdexcept>

namespace restrap {

/// Bad data, a bad formula or bad options. The message names the cause and is meant for the user.
class Error : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

/// Thrown by a verb once `Options::stop` asks it to stop.
class Cancelled : public std::runtime_error {
 public:
  Cancelled() : std::runtime_error("the run was cancelled") {}
};

}  // namespace restrap
