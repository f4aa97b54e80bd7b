#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace restrap {

/// Which of `choices` the option's text is; the first if it is empty.
size_t choice_of(std::string_view option, std::string_view text,
                 const std::vector<std::string>& choices);

template <class Enum>
Enum enum_of(std::string_view option, std::string_view text,
             const std::vector<std::string>& choices) {
  return static_cast<Enum>(choice_of(option, text, choices));
}

}  // namespace restrap
