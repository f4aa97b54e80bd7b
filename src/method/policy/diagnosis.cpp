#include "method/policy/diagnosis.hpp"

#include <algorithm>
#include <cmath>
#include <tuple>

#include "base/simd/reductions.hpp"
#include "engine/routes/observed.hpp"
#include "inference/exact_limits.hpp"
#include "statistic/leaves/quantile_leaf.hpp"
#include "statistic/leaves/sum_leaf.hpp"

namespace restrap {
namespace {

// Which side of each quantile a row is on: their influence, without the cost of its exact height.
std::vector<double> sides_of(std::span<const QuantileLeaf* const> quantiles, const Design& design) {
  const Variable& variable = quantiles[0]->variable();
  const ObservedOrder data(variable, design);
  std::vector<double> sides(design.rows);
  for (const QuantileLeaf* leaf : quantiles) {
    const double edge =
        data[QuantilePosition(leaf->probability(), design.size()).rank] * variable.sorted().unit;
    add_sides(variable.values(), edge, sides);
  }
  add_up_clusters(design, sides);
  return sides;
}

// Each part's influence values in order, centred within strata and scaled to at most 1. The data
// itself stands in for a caller's function, whose influence would take n calls.
std::vector<std::vector<double>> centred_series(const Plan& plan, Progress& progress) {
  std::vector<std::vector<double>> influences;
  std::vector<std::vector<double>> all;
  for (const Part& part : plan.parts()) {
    std::vector<double> series;
    if (const auto quantiles = part.quantiles_of_one_variable(); !quantiles.empty()) {
      series = sides_of(quantiles, part.design());
    } else if (plan.kind() == Leaf::Kind::opaque) {
      series.assign(part.variable(0).values().begin(), part.variable(0).values().end());
      add_up_clusters(part.design(), series);
    } else {
      if (influences.empty()) influences = influence_values(plan, progress);
      series = std::move(influences[all.size()]);
    }
    if (!all_finite(series)) std::ranges::fill(series, 0);
    const double scale = shrinking_power(largest_distance(series, series[0]));
    for (const Range stratum : part.design().strata) {
      const auto values = stratum.of(std::span(series));
      const double first = values[0];
      const double mean =
          power_sums(values, {}, first, scale)[0] / static_cast<double>(values.size());
      for (double& value : values) value = (value - first) * scale - mean;
    }
    all.push_back(std::move(series));
  }
  return all;
}

bool is_evenly_spaced(const Values& column) {
  const double step = column[1] - column[0];
  return std::ranges::adjacent_find(column, [&](double a, double b) {
           return std::abs(b - a - step) > std::abs(step) / 10;
         }) == column.end();
}

// How often a column rises and falls from one row to the next, within strata.
struct Steps {
  Steps(const Values& column, const Design& design) {
    for (const Range stratum : design.strata) {
      for (size_t row = stratum.begin + 1; row < stratum.end; ++row) {
        rises += column[row] > column[row - 1] ? 1 : 0;
        falls += column[row] < column[row - 1] ? 1 : 0;
        const size_t anywhere = (row * 0x9E3779B97F4A7C15 >> 32U) * stratum.size() >> 32U;
        if_shuffled += column[row] != column[stratum.begin + anywhere] ? 1 : 0;
      }
    }
  }

  double changes() const { return rises + falls; }
  bool is_sorted() const { return changes() > 0 && std::min(rises, falls) == 0; }
  bool is_nearly_sorted_or_in_runs() const {
    return changes() > 0 &&
           (std::min(rises, falls) <= changes() / 10 || changes() <= if_shuffled / 4);
  }

  double rises = 0;
  double falls = 0;
  double if_shuffled = 0;  // about how many changes there would be
};

bool assumes_independent_rows(const Design& design) {
  return !design.scheme.blocks && !design.clustered() && design.counts.empty();
}

// Sorting by value makes neighbours alike, and means nothing unless the rows are dated. A clock
// beside other columns can explain a drift, but not a memory that fades.
Pattern pattern_in(const Part& part, Dependence found, Listing listing, bool follows_trend) {
  Pattern pattern{found};
  const std::span columns(part.sample().columns);
  const size_t seen =
      part.kind() == Leaf::Kind::opaque ? 1 : columns.size() - (part.is_weighted() ? 1 : 0);
  for (const Values& column : columns.first(seen)) {
    const Steps steps(column, part.design());
    if (seen > 1 && steps.is_sorted() && is_evenly_spaced(column)) {
      if (found == Dependence::lasting && follows_trend) return {};
    } else if (listing != Listing::dated) {
      if (steps.is_sorted()) return {};
      pattern.is_of_sorted_values =
          pattern.is_of_sorted_values || steps.is_nearly_sorted_or_in_runs();
    }
  }
  pattern.is_series = listing != Listing::table && !pattern.is_of_sorted_values;
  return pattern;
}

// A stratum that lies far from the others is no tail.
std::optional<HeavyTail> tail_within_strata(std::span<const double> column, const Design& design) {
  if (design.strata.size() == 1) return find_heavy_tail(column, 0);
  std::vector<double> centred(column.begin(), column.end());
  for (const Range units : design.strata) {
    const auto values = design.rows_of(units).of(std::span(centred));
    std::ranges::nth_element(values, values.begin() + std::ssize(values) / 2);
    const double median = values[values.size() / 2];
    for (double& value : values) value -= median;
  }
  return find_heavy_tail(centred, 0);
}

// Only variables that are summed can do harm. Their scaled values are centred on a typical one.
void check_tails(const Part& part, std::optional<HeavyTail>& heaviest) {
  if (!part.design().counts.empty()) return;
  std::vector<const double*> seen;
  for (size_t index = 0; index < part.size(); ++index) {
    const auto* sum = dynamic_cast<const SumLeaf*>(&part.leaf(index));
    for (const double* column : sum != nullptr ? sum->summand() : Summand()) {
      if (std::ranges::find(seen, column) != seen.end()) continue;
      seen.push_back(column);
      const auto tail = tail_within_strata({column, part.design().rows}, part.design());
      if (tail && (!heaviest || tail->shape > heaviest->shape)) heaviest = tail;
    }
  }
}

}  // namespace

std::optional<Extreme> find_extreme(double probability, double size, const Confidence& confidence) {
  if (probability == 0 || probability == 1) return Extreme{probability, size, kInfinity};
  const double needed = std::max(size_for_finite_limit(probability, confidence.tail()),
                                 size_for_finite_limit(probability, 1 - confidence.tail()));
  if (size >= needed) return std::nullopt;
  return Extreme{probability, size, needed};
}

std::optional<Extreme> find_extreme(const Plan& plan, const Confidence& confidence) {
  for (const Part& part : plan.parts()) {
    for (size_t index = 0; index < part.size(); ++index) {
      const auto* leaf = dynamic_cast<const QuantileLeaf*>(&part.leaf(index));
      if (leaf == nullptr) continue;
      if (auto extreme = find_extreme(leaf->probability(), part.design().size(), confidence))
        return extreme;
    }
  }
  return std::nullopt;
}

std::optional<HeavyTail> find_heavy_tail(const Plan& plan) {
  std::optional<HeavyTail> heaviest;
  for (const Part& part : plan.parts()) check_tails(part, heaviest);
  return heaviest;
}

Pattern find_pattern(const Plan& plan, const ListingOf& listing_of, bool follows_trend,
                     Progress& progress) {
  const auto worth_checking = [](const Part& part) {
    return assumes_independent_rows(part.design()) && part.design().rows >= 20;
  };
  Pattern most;
  if (!listing_of || std::ranges::none_of(plan.parts(), worth_checking)) return most;
  auto series = centred_series(plan, progress);
  for (size_t index = 0; index < series.size(); ++index) {
    const Part& part = plan.parts()[index];
    if (!worth_checking(part)) continue;
    Dependence found = find_dependence(series[index], kAsExpected);
    if (found == Dependence::none) continue;
    const Listing listing = listing_of();
    if (listing != Listing::dated) found = find_dependence(series[index]);
    if (found == Dependence::none) continue;
    Pattern own = pattern_in(part, found, listing, follows_trend);
    const auto rank = [](const Pattern& of) {
      return std::tuple(of.is_series, bool(of) && !of.is_of_sorted_values, of.dependence);
    };
    if (rank(own) <= rank(most)) continue;
    most = std::move(own);
    most.neighbour_correlation = autocorrelation(series[index], 1);
    most.part = index;
    most.influence = std::move(series[index]);
  }
  return most;
}

std::vector<Blocks> fitted_blocks(const Plan& plan, Blocks::Kind kind, double times,
                                  Progress& progress) {
  std::vector<Blocks> fitted;
  for (const std::vector<double>& series : centred_series(plan, progress)) {
    size_t shortest = series.size();
    for (const Range stratum : plan.parts()[fitted.size()].design().strata) {
      shortest = std::min(shortest, stratum.size());
    }
    const double longest = static_cast<double>(shortest) / (times > 1 ? 5 : 3);
    const double length = std::min(times * optimal_block_length(series, kind), longest);
    fitted.push_back({kind, std::max(1.0, std::round(length))});
  }
  return fitted;
}

}  // namespace restrap
