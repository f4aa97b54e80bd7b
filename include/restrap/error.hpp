#pragma once

#include <stdexcept>

#include "restrap/message.hpp"

#pragma GCC visibility push(default)
namespace restrap {

/// Bad data, a bad formula or bad options. The message names the cause and is meant for the user.
/// `what()` spells options as the command does.
class Error : public std::runtime_error {
 public:
  explicit Error(const std::string& text, std::string_view code = "input")
      : std::runtime_error(with_options_spelled(text)), text_(text), code_(std::string(code)) {}

  /// The message with placeholders for its options.
  const char* text() const { return text_.what(); }
  /// "input", or where an interface has advice of its own, "needs-all-rows" or "frame-format".
  std::string_view code() const { return code_.what(); }

 private:
  // As exceptions, these strings are copied without throwing.
  std::runtime_error text_;
  std::runtime_error code_;
};

/// Thrown by a verb once `Options::stop` asks it to stop.
class Cancelled : public std::runtime_error {
 public:
  Cancelled() : std::runtime_error("the run was cancelled") {}
};

}  // namespace restrap
#pragma GCC visibility pop
