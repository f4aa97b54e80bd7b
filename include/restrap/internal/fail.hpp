#pragma once

#include <fmt/format.h>

#include <utility>

#include "restrap/error.hpp"

namespace restrap {

template <class... Args>
[[noreturn]] void fail(fmt::format_string<Args...> message, Args&&... args) {
  throw Error(fmt::format(message, std::forward<Args>(args)...));
}

/// With a code, by which an interface can add advice of its own.
template <class... Args>
[[noreturn]] void fail_as(std::string_view code, fmt::format_string<Args...> message,
                          Args&&... args) {
  throw Error(fmt::format(message, std::forward<Args>(args)...), code);
}

}  // namespace restrap
