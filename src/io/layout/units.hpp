#pragma once

#include <vector>

#include "io/layout/text_row.hpp"

namespace restrap {

/// Whether a row has units, such as mg/dL or (days), where the table has numbers.
/// "n.d." and "<0.1" are not units, so that they are reported and not left out.
bool is_units_row(const TextRow& row, const std::vector<bool>& holds_numbers);

}  // namespace restrap
