#pragma once

#include <string>

#include "restrap/record.hpp"

namespace restrap {

/// The record's results, and the groups, coverage and rates in them, as HTML tables.
std::string html_tables(const Record& record);

}  // namespace restrap
