#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <span>

#include "statistic/variable.hpp"

// Order statistics of a draw. Ranks count from 0, and are doubles because counts may be huge. Laid
// end to end, the weights cover 0 to n, and rank r has the value at r + 1/2, so they may be
// fractions.
namespace restrap {

/// Where a type 7 quantile of n values lies: `fraction` of the way from `rank` to the next.
struct QuantilePosition {
  QuantilePosition(double probability, double n)
      : rank(std::floor(probability * (n - 1))), fraction(probability * (n - 1) - rank) {}

  double between(double below, double above) const {
    return fraction == 0 || below == above ? below : below + fraction * (above - below);
  }

  /// The quantile once `removed` is gone from n + 1 values, which have these from `rank` on.
  double without(double removed, const std::array<double, 3>& near) const {
    return between(near[removed <= near[0] ? 1 : 0], near[removed <= near[1] ? 2 : 1]);
  }

  double rank;
  double fraction;
};

/// Picks the values of consecutive ranks out of weighted values that arrive in rising order.
/// Ranks past either end get the value at that end.
class RankWindow {
 public:
  RankWindow(double first_rank, std::span<double> out) : next_rank_(first_rank + 0.5), out_(out) {}

  /// Returns false once the window is full.
  bool take(double value, double weight) {
    passed_ += weight;
    if (passed_ <= next_rank_ || weight == 0) return true;
    for (; filled_ < out_.size() && next_rank_ < passed_; next_rank_ += 1) out_[filled_++] = value;
    return filled_ < out_.size();
  }

  void finish() {
    std::ranges::fill(out_.subspan(filled_), filled_ > 0 ? out_[filled_ - 1] : kNaN);
  }

 private:
  double passed_ = 0;
  double next_rank_;
  std::span<double> out_;
  size_t filled_ = 0;
};

/// The observed data by rank, in the units of `variable.sorted()`.
class ObservedOrder {
 public:
  ObservedOrder(const Variable& variable, const Design& design);
  /// As if this resample had been observed.
  ObservedOrder(const Variable& variable, const Draw& draw);

  double size() const { return size_; }

  /// Takes the whole part of `rank`. Ranks past the end get the largest value.
  double operator[](double rank) const {
    const size_t place =
        reached_.empty()
            ? static_cast<int64_t>(rank)
            : std::ranges::upper_bound(reached_, std::min(std::floor(rank), size_ - 1) + 0.5) -
                  reached_.begin();
    return sorted_[std::min(place, sorted_.size() - 1)];
  }

 private:
  std::span<const double> sorted_;
  double size_;
  Values reached_;  ///< running totals of the counts, if there are any
};

/// The observed data by rank, less one cluster at a time.
class OrderWithout {
 public:
  /// A row by its place in the variable's order.
  struct Removed {
    Row place;
    double weight;
  };
  /// The row that holds a rank, and how many of its copies come before that.
  struct Found {
    size_t place;
    double passed;
  };

  OrderWithout(const Variable& variable, const Draw& observed);

  /// Puts back the rows that were left out before.
  void leave_out(Range rows);
  /// By rising place.
  std::span<const Removed> removed() const { return removed_; }

  double size() const { return size_; }
  /// Ranks past the end get the last row.
  Found find(double rank) const;
  double operator[](double rank) const { return sorted_[find(rank).place]; }

 private:
  std::span<const double> sorted_;
  const Draw& observed_;
  std::vector<Row> places_;     ///< of each row
  std::vector<double> before_;  ///< the weight before each place
  std::vector<Removed> removed_;
  double size_ = 0;
};

/// The ranking of some of the rows among themselves, counted from the first of them.
Ranking ranking_within(const Ranking& ranking, Range rows);

/// The draw's values from `first_rank` on, in the units of `variable.sorted()`.
void order_statistics(const Variable& variable, const Draw& draw, double first_rank,
                      std::span<double> out);

double quantile_of(const Variable& variable, const Draw& draw, double probability);

/// For each level of the ranking, the sum of `terms` over its rows.
std::vector<double> level_totals(const Ranking& ranking, std::span<const double> terms);

/// For each level, the totals above it less the totals below it.
std::vector<double> above_less_below(std::span<const double> totals);

}  // namespace restrap
