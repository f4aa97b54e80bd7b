#pragma once

#include <string>

#include "restrap/record.hpp"

namespace restrap {

/// For reading. Numbers are rounded to what the Monte Carlo error supports.
std::string to_text(const Record& record);

/// The warnings alone, as `to_text` shows them.
std::string warnings_text(const Record& record);

/// The whole record at full precision. What has no finite value is null.
std::string to_json(const Record& record);

/// The same as JavaScript and Python read it: with NaN and Infinity, and a point in real numbers.
std::string to_extended_json(const Record& record);

/// One row for each interval, or for each left-out unit, of each result.
std::string to_csv(const Record& record);

/// A column for each result and a row for each replicate, at full precision.
std::string replicates_csv(const Record& record);

/// Cross-validation's fold of each row, and its held-out predictions.
std::string folds_csv(const Record& record);
std::string predictions_csv(const Record& record);

/// The verb's natural figure.
std::string to_svg(const Record& record);

/// One self-contained page. `command` is shown as the way to reproduce it.
std::string to_html(const Record& record, const std::string& command);

}  // namespace restrap
