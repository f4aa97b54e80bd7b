#pragma once

#include <functional>
#include <string>
#include <string_view>

#include "restrap/record.hpp"

#pragma GCC visibility push(default)
namespace restrap {

/// For reading. Numbers are rounded to what the Monte Carlo error supports.
std::string to_text(const Record& record);

/// The warnings alone, as `to_text` shows them.
std::string warnings_text(const Record& record);

/// The whole record at full precision. What has no finite value is null.
std::string to_json(const Record& record);

/// One row for each interval, or for each left-out unit, of each result.
std::string to_csv(const Record& record);

/// A column for each result and a row for each replicate, at full precision.
std::string replicates_csv(const Record& record);

/// Takes a report a piece at a time, so that a long one is never in memory whole.
using Sink = std::function<void(std::string_view)>;

/// `to_json`, `to_csv` and `replicates_csv`, in pieces.
void write_json(const Record& record, const Sink& sink);
void write_csv(const Record& record, const Sink& sink);
void write_replicates(const Record& record, const Sink& sink);

/// Cross-validation's fold of each row, and its held-out predictions.
std::string folds_csv(const Record& record);
std::string predictions_csv(const Record& record);

/// The verb's natural figure.
std::string to_svg(const Record& record);

/// One self-contained page. `command` is shown as the way to reproduce it.
std::string to_html(const Record& record, const std::string& command);

}  // namespace restrap
#pragma GCC visibility pop
