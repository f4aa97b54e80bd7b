#pragma once

#include <functional>
#include <optional>
#include <vector>

#include "inference/confidence.hpp"
#include "inference/heavy_tail.hpp"
#include "inference/serial.hpp"
#include "statistic/plan.hpp"

namespace restrap {

/// A quantile whose interval has an end beyond the data, or a minimum or maximum.
struct Extreme {
  double probability;
  double size;
  double size_needed;  ///< for finite ends; infinite for a minimum or maximum
};

/// What the source of some rows says of their order.
enum class Listing : uint8_t {
  table,  ///< nothing: it may be sorted by anything
  bare,   ///< one value after another, as they came, unless they have been sorted
  dated,  ///< a column of time has that order
};

/// Neighbouring rows that are alike, where no design says so.
struct Pattern {
  Dependence dependence = Dependence::none;
  double neighbour_correlation = 0;
  bool is_series = false;
  bool is_of_sorted_values = false;  ///< nearly so, or in runs of equal ones
  size_t part = 0;                   ///< that shows it most
  std::vector<double> influence{};   ///< of that part's rows, centred

  explicit operator bool() const { return dependence != Dependence::none; }
};

/// The three ways in which the bootstrap fails.
struct Diagnosis {
  std::optional<Extreme> extreme{};
  std::optional<HeavyTail> heavy_tail{};
  Pattern pattern{};
};

/// It is called only if there may be a pattern. An empty one vouches for the order of the rows.
using ListingOf = std::function<Listing()>;

/// `follows_trend` is for a correlation, whose influence drifts if one column is a clock.
Pattern find_pattern(const Plan& plan, const ListingOf& listing_of, bool follows_trend,
                     Progress& progress);
std::optional<HeavyTail> find_heavy_tail(const Plan& plan);
std::optional<Extreme> find_extreme(const Plan& plan, const Confidence& confidence);
std::optional<Extreme> find_extreme(double probability, double size, const Confidence& confidence);

/// For each part, `times` the optimal block length, but short enough to leave several blocks.
std::vector<Blocks> fitted_blocks(const Plan& plan, Blocks::Kind kind, double times,
                                  Progress& progress);

}  // namespace restrap
