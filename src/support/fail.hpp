#pragma once

#include <fmt/core.h>

#include <utility>

#include "restrap/error.hpp"

namespace restrap {

template <class... Args>
[[noreturn]] void fail(fmt::format_string<Args...> message, Args&&... args) {
  throw Error(fmt::format(message, std::forward<Args>(args)...));
}

}  // namespace restrap
