#pragma once

#include <cstdint>
#include <span>
#include <string_view>

// Rows that sum up the others, and must never be taken for data.
namespace restrap {

enum class Summary : uint8_t {
  none,
  possible,  ///< "N", "SD", "Max": also a name, so it counts only beside a surer one
  sure,      ///< "Total", "Mean", "Median"
};

/// "Total", "Sum", "Liver total", "parse_mean".
bool names_total_or_mean(std::string_view label);
Summary summary_named(std::string_view label);
/// A name with Total in it, which may be a subtotal's or a cereal's.
bool only_mentions_total(std::string_view label);
/// "All", "Overall", "World": a total if the numbers say so.
bool may_name_total(std::string_view label);

/// Whether the value is the sum of the numbers, but for the rounding of what is shown.
bool is_sum_of(double value, std::span<const double> numbers);

/// Whether it is their sum, mean or median.
bool is_summary_of(double value, std::span<const double> numbers);

/// Roughly, the odds against its being their sum by chance; 0 if it is not their sum. Round numbers
/// make short odds: 300 after 50, 100 and 150 is six steps of 50.
double odds_of_sum(double value, std::span<const double> numbers);

/// Whether it is exactly their sum, and that is too unlikely to be chance. 10 after 1, 2, 3 and 4
/// could be.
bool is_surely_sum_of(double value, std::span<const double> numbers);

}  // namespace restrap
