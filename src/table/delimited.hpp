#pragma once

#include "table/table.hpp"

namespace restrap {

/// Reads CSV or TSV in one pass. The first row is the header, unless it is all numbers.
Table read_delimited(const File& file, const Request& request);

}  // namespace restrap
