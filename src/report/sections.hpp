#pragma once

#include "report/text_layout.hpp"

// The body of each verb's text, and the rows that they share.
namespace restrap {

std::string estimates_text(const Record& record);
std::string tests_text(const Record& record);
std::string features_text(const Record& record);
std::string simulation_text(const Record& record);

std::string method_text(const Interval& interval);
TextRows interval_rows(const Result& result);
/// The standard error, and then the bias.
TextRows spread_rows(const Result& result, uint64_t resamples);

}  // namespace restrap
