#pragma once

#include <optional>
#include <span>
#include <vector>

#include "base/support/progress.hpp"
#include "inference/p_values.hpp"

// The exact distribution of a sum of scores drawn from urns, without visiting every arrangement.
namespace restrap {

struct Urn {
  struct Ball {
    double score;
    double copies;
  };

  /// The scores in rising order, with equal ones merged.
  static Urn of(std::span<const double> scores, std::optional<double> drawn);

  std::vector<Ball> balls;
  std::optional<double> drawn;  ///< without replacement; if none, each is taken on a coin's toss

  double size() const;
};

/// The chances of the sums first, first + step, and so on.
struct Lattice {
  double first = 0;
  double step = 1;
  std::vector<double> chances = {1};

  double value(size_t index) const { return first + step * static_cast<double>(index); }
};

/// A rough time for `sum_lattice`; infinite unless the scores are whole numbers and it would fit
/// in memory.
double lattice_nanoseconds(std::span<const Urn> urns);
/// The shift algorithm (Streitberg and Röhmel, 1986).
Lattice sum_lattice(std::span<const Urn> urns, Progress& progress);

/// The same for `meet_in_the_middle`, which takes any scores.
double meeting_nanoseconds(std::span<const Urn> urns);
/// Lists the sums of each half of the scores, and counts the pairs in each tail (Horowitz and
/// Sahni, 1974).
Tails meet_in_the_middle(std::span<const Urn> urns, const Observed& observed, Progress& progress);

}  // namespace restrap
