#include "helpers/assertions.hpp"

#include <hwy/targets.h>

#include <algorithm>
#include <cmath>
#include <limits>

#include "helpers/samples.hpp"
#include "restrap/error.hpp"

namespace restrap::testing {
namespace {

using ::testing::AssertionFailure;
using ::testing::AssertionSuccess;

constexpr double kFalseAlarms = 1e-5;
constexpr double kFalseAlarmZ = 4.5;
constexpr double kRounding = 1e-9;

bool within(double actual, double expected, double distance) {
  if (std::isnan(expected)) return std::isnan(actual);
  return actual == expected || (std::isfinite(expected) && std::abs(actual - expected) <= distance);
}

double largest_finite(std::span<const double> values) {
  double largest = 0;
  for (const double value : values) {
    if (std::isfinite(value)) largest = std::max(largest, std::abs(value));
  }
  return largest;
}

double sortable(double value) {
  return std::isnan(value) ? std::numeric_limits<double>::max() : value;
}

Numbers in_order(std::span<const double> values) {
  Numbers sorted(values.size());
  std::transform(values.begin(), values.end(), sorted.begin(), sortable);
  std::sort(sorted.begin(), sorted.end());
  return sorted;
}

size_t count_up_to(const Numbers& sorted, double limit) {
  return std::upper_bound(sorted.begin(), sorted.end(), limit) - sorted.begin();
}

}  // namespace

AssertionResult near(double actual, double expected, double tolerance) {
  if (within(actual, expected, tolerance * std::abs(expected))) return AssertionSuccess();
  return AssertionFailure() << actual << " is not " << expected;
}

AssertionResult all_near(std::span<const double> actual, std::span<const double> expected,
                         double tolerance) {
  if (actual.size() != expected.size()) {
    return AssertionFailure() << actual.size() << " values, not " << expected.size();
  }
  const double distance = tolerance * largest_finite(expected);
  for (size_t i = 0; i < actual.size(); ++i) {
    if (within(actual[i], expected[i], distance)) continue;
    return AssertionFailure() << "value " << i << " is " << actual[i] << ", not " << expected[i];
  }
  return AssertionSuccess();
}

AssertionResult mentions(std::string_view text, const std::vector<std::string>& words) {
  for (const std::string& word : words) {
    if (text.find(word) != std::string_view::npos) continue;
    return AssertionFailure() << "no \"" << word << "\" in: " << text;
  }
  return AssertionSuccess();
}

AssertionResult refuses(const std::function<void()>& call, const std::vector<std::string>& words) {
  try {
    call();
  } catch (const Error& error) {
    return mentions(error.what(), words);
  }
  return AssertionFailure() << "it was accepted";
}

AssertionResult warns(const Record& record, std::string_view code) {
  for (const Warning& warning : record.warnings) {
    if (warning.code == code) return AssertionSuccess() << warning.message;
  }
  return AssertionFailure() << "no " << code << " among " << record.warnings.size() << " warnings";
}

AssertionResult fits(std::span<const double> counts, std::span<const double> weights) {
  if (counts.size() != weights.size()) return AssertionFailure() << "the cells differ in number";
  const double per_weight = sum_of(counts) / sum_of(weights);
  constexpr double kLeastExpected = 10;
  Numbers seen = {0};
  Numbers expected = {0};
  for (size_t i = 0; i < counts.size(); ++i) {
    if (weights[i] == 0 && counts[i] > 0) return AssertionFailure() << "cell " << i << " occurs";
    if (expected.back() >= kLeastExpected && weights[i] * per_weight >= kLeastExpected / 1000) {
      seen.push_back(0);
      expected.push_back(0);
    }
    seen.back() += counts[i];
    expected.back() += weights[i] * per_weight;
  }
  if (seen.size() > 1 && expected.back() < kLeastExpected) {
    for (Numbers* cells : {&seen, &expected}) {
      (*cells)[cells->size() - 2] += cells->back();
      cells->pop_back();
    }
  }
  if (seen.size() < 2) return AssertionFailure() << "too few draws or cells to tell";
  double chi_square = 0;
  for (size_t i = 0; i < seen.size(); ++i) {
    chi_square += std::pow(seen[i] - expected[i], 2) / expected[i];
  }
  // Its cube root is close to normal (Wilson and Hilferty, 1931).
  const double df = seen.size() - 1.0;
  const double z = (std::cbrt(chi_square / df) - 1 + 2 / (9 * df)) / std::sqrt(2 / (9 * df));
  return AssertionResult(z < kFalseAlarmZ) << "chi-square is " << chi_square << " on " << df;
}

AssertionResult follows(std::span<const double> draws, std::span<const double> outcomes,
                        std::span<const double> weights) {
  const double slack = kRounding * largest_finite(outcomes);
  Numbers cells = in_order(outcomes);
  const auto same = [&](double first, double next) { return next <= first + slack; };
  cells.erase(std::unique(cells.begin(), cells.end(), same), cells.end());
  Numbers chances(cells.size());
  for (size_t i = 0; i < outcomes.size(); ++i) {
    chances[count_up_to(cells, sortable(outcomes[i])) - 1] += weights.empty() ? 1 : weights[i];
  }
  Numbers counts(cells.size());
  for (const double draw : draws) {
    const size_t past = count_up_to(cells, sortable(draw) + slack / 2);
    if (past == 0 || !within(sortable(draw), cells[past - 1], 2 * slack)) {
      return AssertionFailure() << draw << " is not a possible outcome";
    }
    ++counts[past - 1];
  }
  return cells.size() == 1 ? AssertionResult(!draws.empty()) : fits(counts, chances);
}

AssertionResult same_distribution(std::span<const double> a, std::span<const double> b) {
  if (a.empty() || b.empty()) return AssertionFailure() << "there are no draws";
  const double slack = kRounding * largest_finite(a);
  const Numbers first = in_order(a);
  const Numbers second = in_order(b);
  double gap = 0;
  for (const Numbers* side : {&first, &second}) {
    for (const double value : *side) {
      gap = std::max(gap, std::abs(1.0 * count_up_to(first, value + slack) / a.size() -
                                   1.0 * count_up_to(second, value + slack) / b.size()));
    }
  }
  const double limit = std::sqrt(std::log(2 / kFalseAlarms) * (0.5 / a.size() + 0.5 / b.size()));
  return AssertionResult(gap < limit) << "the distributions are " << gap << " apart";
}

AssertionResult has_moments(std::span<const double> draws, double mean, double variance) {
  Numbers squares = affine(draws, 1, -mean);
  for (double& value : squares) value *= value;
  const double root = std::sqrt(draws.size());
  return AssertionResult(
             std::abs(mean_of(draws) - mean) <= kFalseAlarmZ * std::sqrt(variance) / root &&
             std::abs(mean_of(squares) - variance) <= kFalseAlarmZ * sd_of(squares) / root)
         << "the mean is " << mean_of(draws) << " for " << mean << ", and the variance "
         << mean_of(squares) << " for " << variance;
}

void on_each_target(const std::function<void()>& work, Targets which) {
  struct Restore {
    ~Restore() { hwy::SetSupportedTargetsForTest(0); }
  } const restore;
  for (const int64_t target : hwy::SupportedAndGeneratedTargets()) {
    if (which == Targets::fused && (target & (HWY_SSSE3 | HWY_EMU128 | HWY_SCALAR)) != 0) continue;
    hwy::SetSupportedTargetsForTest(target);
    SCOPED_TRACE(hwy::TargetName(target));
    work();
  }
}

}  // namespace restrap::testing
