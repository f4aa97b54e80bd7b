#include "design/structure.hpp"

#include "base/simd/reductions.hpp"
#include "base/support/text.hpp"
#include "restrap/internal/fail.hpp"

namespace restrap {

double Structure::size() const {
  return counts.empty() ? static_cast<double>(rows) : total(counts);
}

double Structure::independent_units(Range stratum) const {
  if (clustered() || counts.empty()) return static_cast<double>(stratum.size());
  return total(stratum.of(std::span<const double>(counts)));
}

std::vector<Row> Structure::evenly_spaced_rows(size_t wanted) const {
  const double step = size() / static_cast<double>(wanted);
  std::vector<Row> picked(wanted);
  size_t row = 0;
  double passed = 0;
  for (size_t i = 0; i < wanted; ++i) {
    const double at = (static_cast<double>(i) + 0.5) * step;
    while (!counts.empty() && passed + counts[row] <= at) passed += counts[row++];
    picked[i] = counts.empty() ? static_cast<size_t>(at) : row;
  }
  return picked;
}

void check_expansion(double observations) {
  constexpr double kMostRows = 2e8;
  if (observations <= kMostRows) return;
  fail("The counts add up to {}. This method needs a row for each, and its limit is {}.",
       with_commas(observations), with_commas(kMostRows));
}

void add_up_clusters(const Structure& structure, std::vector<double>& values) {
  for (size_t unit = 0; unit < structure.clusters.size(); ++unit) {
    double sum = 0;
    for (size_t row = structure.clusters[unit].begin; row < structure.clusters[unit].end; ++row) {
      sum += structure.count(row) * values[row];
    }
    values[unit] = sum;
  }
  values.resize(structure.units());
}

}  // namespace restrap
