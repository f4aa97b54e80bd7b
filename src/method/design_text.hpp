#pragma once

#include <string>

#include "design/design.hpp"

// What there is to say of a design.
namespace restrap {

/// Refuses a design that leaves nothing to resample, naming the numbers.
void check_design(const Design& design, std::string_view where);

/// "200 rows in 10 clusters".
std::string describe(const Design& design, std::string_view row_noun = "row");

}  // namespace restrap
