#pragma once

#include <string>

#include "restrap/record.hpp"

// Numbers for people: no more digits than are known.
namespace restrap {

/// Rounded to the place of the leading digit of `resolution`.
std::string rounded(double value, double resolution);

/// With this many significant digits, and no trailing zeros.
std::string significant(double value, int digits);

/// The estimate, to three digits of its standard error.
std::string estimate_text(const Result& result, double value);

/// "15.9 to 79": each end to its own Monte Carlo error.
std::string interval_text(const Interval& interval, const Result& result);

/// A p-value to its Monte Carlo error, or to three digits if it has none.
std::string p_text(double p, double error = 0);

/// "95%".
std::string level_text(double level);

}  // namespace restrap
