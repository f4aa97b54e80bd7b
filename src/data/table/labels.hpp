#pragma once

#include <string>

#include "data/table/table.hpp"

namespace restrap {

/// Makes one level of those that differ only in case, spacing, Unicode form or a closing ".0",
/// under the commonest spelling. Says what it did, or nothing if it did nothing.
std::string merge_spellings(Labels& labels);

}  // namespace restrap
