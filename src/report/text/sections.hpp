#pragma once

#include "report/text/text_layout.hpp"
#include "restrap/record.hpp"

// The body of each verb's text, and the parts that they share.
namespace restrap {

std::string estimates_text(const Record& record);
std::string jackknife_text(const Record& record);
std::string tests_text(const Record& record);
std::string features_text(const Record& record);
std::string simulation_text(const Record& record);

/// Past this many, results get a row of a table each.
inline constexpr size_t kMostInDetail = 4;

/// Each result's own text, with a blank line between.
std::string each_in_detail(const Record& record,
                           std::string (*in_detail)(const Result&, const Record&));

/// A result's first line, with its design after it, or below it if there is no room.
std::string with_design(const std::string& line, const Result& result);

/// "control: mean(x) = 3.2   (6 rows)".
std::string estimate_line(const Result& result);

/// A row for each interval, and one for the standard error if there is one.
TextRows uncertainty_rows(const Result& result, uint64_t resamples);

/// The first cells of a table with a row for each result: its statistic, group, n and estimate.
std::vector<std::string> leading_headings(const Record& record, const std::string& estimate);
std::vector<std::string> leading_cells(const Result& result);

}  // namespace restrap
