#include "io/layout/summaries.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <vector>

#include "base/support/decimals.hpp"
#include "base/support/text.hpp"

namespace restrap {
namespace {

struct Tally {
  explicit Tally(std::span<const double> numbers) {
    for (const double number : numbers) {
      if (std::isnan(number)) continue;
      ++count;
      sum += number;
      size += std::abs(number);
      largest = std::max(largest, std::abs(number));
    }
  }

  double count = 0;
  double sum = 0;
  double size = 0;
  double largest = 0;
};

// Half of the last place that the numbers show.
double rounding_of(std::span<const double> numbers) {
  return 0.5 / decimal_factor(numbers).value_or(HUGE_VAL);
}

double median_of(std::span<const double> numbers) {
  std::vector<double> sorted;
  std::ranges::copy_if(numbers, std::back_inserter(sorted),
                       [](double x) { return !std::isnan(x); });
  std::ranges::sort(sorted);
  return (sorted[(sorted.size() - 1) / 2] + sorted[sorted.size() / 2]) / 2;
}

bool is_total(std::string_view word) {
  return is_one_of(word, {"total", "totals", "subtotal", "sum", "summe", "gesamt", "totale"});
}

std::string_view last_word_of(std::string_view label) {
  size_t start = label.size();
  while (start > 0 && label[start - 1] != ' ' && label[start - 1] != '_') --start;
  return label.substr(start);
}

constexpr double kSlack = 1e-9;

}  // namespace

bool names_total_or_mean(std::string_view label) {
  if (label.size() < 3 || label[0] < 'A') return false;
  if (label.ends_with(':')) label.remove_suffix(1);
  const std::string_view last = last_word_of(label);
  return is_total(last) || is_one_of(last, {"mean", "average", "avg", "mittelwert", "moyenne"}) ||
         (last.size() < label.size() && is_total(label.substr(0, label.find(' '))));
}

bool only_mentions_total(std::string_view label) {
  if (label.ends_with(':') || is_total(label) ||
      is_one_of(label.substr(0, 6), {"grand ", "grand_"}))
    return false;
  return is_total(last_word_of(label)) || is_total(label.substr(0, label.find(' ')));
}

bool may_name_total(std::string_view label) {
  return is_one_of(label.substr(0, label.find(' ')),
                   {"all", "overall", "aggregate", "aggregated", "combined", "global", "world"});
}

Summary summary_named(std::string_view label) {
  if (label.ends_with(':') || label.ends_with('.')) label.remove_suffix(1);
  if (names_total_or_mean(label) ||
      is_one_of(label, {"median", "stdev", "std dev", "std. dev", "standard deviation"})) {
    return Summary::sure;
  }
  const bool is_possible = is_one_of(label, {"n", "count", "sd", "std", "se", "sem", "cv", "min",
                                             "max", "minimum", "maximum", "variance", "all"});
  return is_possible ? Summary::possible : Summary::none;
}

bool is_sum_of(double value, std::span<const double> numbers) {
  const Tally tally(numbers);
  const double of_parts = rounding_of(numbers);
  const double allowed = rounding_of({&value, 1}) + kSlack * tally.size +
                         (of_parts < 0.5 ? of_parts * std::sqrt(tally.count) : 0);
  return tally.count > 0 && std::abs(value - tally.sum) <= allowed;
}

bool is_summary_of(double value, std::span<const double> numbers) {
  const Tally tally(numbers);
  if (tally.count == 0 || std::isnan(value)) return false;
  const double allowed = rounding_of({&value, 1}) + kSlack * tally.largest;
  return is_sum_of(value, numbers) || std::abs(value - tally.sum / tally.count) <= allowed ||
         std::abs(value - median_of(numbers)) <= allowed;
}

double odds_of_sum(double value, std::span<const double> numbers) {
  const auto is_as_large = [&](double number) { return std::abs(number) >= std::abs(value); };
  if (std::ranges::any_of(numbers, is_as_large) || !is_sum_of(value, numbers)) return 0;
  const Tally tally(numbers);
  int64_t step = 0;
  const auto factor = decimal_factor(numbers);
  for (const double number : factor ? numbers : std::span<const double>()) {
    if (!std::isnan(number)) step = std::gcd(step, std::llround(number * *factor));
  }
  const double grain = factor ? static_cast<double>(step) / *factor : kSlack * tally.size;
  // Only what it adds to the largest of them shows anything.
  return (std::abs(value) - tally.largest) / (grain + 2 * std::abs(value - tally.sum)) *
         std::min(tally.count - 1, 10.0);
}

bool is_surely_sum_of(double value, std::span<const double> numbers) {
  const Tally tally(numbers);
  if (!(std::abs(value - tally.sum) <= kSlack * tally.size)) return false;
  const bool has_many_digits = std::abs(value) * 0.5 / rounding_of(numbers) >= 100;
  return tally.count >= 3 && std::abs(value) > 2 * tally.largest && has_many_digits &&
         (tally.count >= 8 || rounding_of(numbers) < 0.5);
}

}  // namespace restrap
