#pragma once

#include <functional>
#include <string>
#include <string_view>

// A message's text names an option as ⟦seed⟧, or with a value as ⟦method=wild⟧. Each interface
// spells those in its own way.
#pragma GCC visibility push(default)
namespace restrap {

/// `value` is empty if the text gives none.
using Spelling = std::function<std::string(std::string_view option, std::string_view value)>;

/// "--method wild".
std::string as_flag(std::string_view option, std::string_view value);

std::string with_options_spelled(std::string_view text, const Spelling& spell = as_flag);

}  // namespace restrap
#pragma GCC visibility pop
