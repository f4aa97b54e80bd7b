#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "base/support/text.hpp"

namespace restrap {

/// The words and numbers of a name, in lower case: subject, id and 2 for "SubjectID_2".
std::vector<std::string> words_of(std::string_view name);

/// Ignoring case, and with numbers by their value, so that arm2 comes before arm10.
bool is_naturally_before(std::string_view a, std::string_view b);

}  // namespace restrap
