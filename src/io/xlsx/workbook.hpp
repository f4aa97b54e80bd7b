#pragma once

#include "data/table/table.hpp"
#include "io/bytes.hpp"

namespace restrap {

/// Reads one sheet of an xlsx file (ECMA-376), by the values that were saved in it.
Table read_workbook(Bytes& bytes, const File& file, const Request& request);

}  // namespace restrap
