#pragma once

#include "data/table/table.hpp"
#include "io/bytes.hpp"

namespace restrap {

/// Reads a table of text in one pass.
Table read_delimited(Bytes& bytes, const File& file, const Request& request);

}  // namespace restrap
