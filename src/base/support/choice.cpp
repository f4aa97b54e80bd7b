#include "restrap/internal/text.hpp"

#include "base/support/text.hpp"
#include "restrap/internal/fail.hpp"

namespace restrap {

size_t choice_of(std::string_view option, std::string_view text,
                 const std::vector<std::string>& choices) {
  if (text.empty()) return 0;
  if (const auto found = find_name(choices, text)) return *found;
  fail("⟦{}⟧ cannot be {}.{} The choices are: {}.", option, in_quotes(text),
       did_you_mean(choices, text), listed(choices, 20));
}

}  // namespace restrap
