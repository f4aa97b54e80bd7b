#pragma once

#include <optional>
#include <string_view>

#include "data/table/table.hpp"
#include "io/delimited/tokenizer.hpp"

namespace restrap {

/// Tries each separator on the first lines of a file, and takes the one that makes the best table.
Separator find_separator(std::string_view lines, const std::string& source, const Request& request,
                         std::optional<char> decimal);

}  // namespace restrap
