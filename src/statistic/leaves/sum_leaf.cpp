#include "statistic/leaves/sum_leaf.hpp"

#include <algorithm>
#include <array>

#include "base/simd/reductions.hpp"
#include "design/schemes/wide_draw.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "statistic/leaves/sum_leaf.cpp"
#include <hwy/foreach_target.h>

#include "base/simd/pack-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace restrap::HWY_NAMESPACE {
namespace {

void sum_of_eight(const Summand& summand, const WideDraw& draw, Wide& sums,
                  std::span<Wide> influence) {
  std::array<double, 256> tile;
  Pack sum = 0;
  for (size_t first = 0; first < draw.weights.size(); first += tile.size()) {
    const std::span values(tile.data(), std::min(tile.size(), draw.weights.size() - first));
    summand_values(summand, first, 1, values);
    Pack of_tile = 0;
    for (size_t i = 0; i < values.size(); ++i) of_tile += draw.weights[first + i] * values[i];
    for (size_t i = 0; !influence.empty() && i < values.size(); ++i) {
      influence[first + i] = Pack(values[i]);
    }
    sum += of_tile;
  }
  sums = sum;
}

}  // namespace
}  // namespace restrap::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace restrap {

HWY_EXPORT(sum_of_eight);

namespace {

// Adds what lies before and after each term. Subtracting an outlier from the total would leave
// only its rounding error.
void sum_without_each(std::span<const double> terms, std::span<const double> weights,
                      std::span<double> out) {
  double before = 0;
  for (size_t i = 0; i < terms.size(); ++i) {
    out[i] = before + (weights[i] - 1) * terms[i];
    before += weights[i] * terms[i];
  }
  double after = 0;
  for (size_t i = terms.size(); i-- > 0;) {
    out[i] += after;
    after += weights[i] * terms[i];
  }
}

}  // namespace

std::vector<double> SumLeaf::unit_totals(const Design& design) const {
  std::vector<double> totals(design.rows);
  summand_values(summand_, 0, 1, totals);
  add_up_clusters(design, totals);
  return totals;
}

double SumLeaf::value(const Draw& draw) const {
  if (summand_.empty()) return draw.size;
  std::array<double, 1024> tile;
  double sum = 0;
  for (size_t first = 0; first < draw.weights.size(); first += tile.size()) {
    const std::span values(tile.data(), std::min(tile.size(), draw.weights.size() - first));
    summand_values(summand_, first, 1, values);
    sum += dot(values, {&draw.weights[first], values.size()});
  }
  return sum;
}

bool SumLeaf::without_each_row(const Draw& draw, std::span<double> out) const {
  sum_without_each(unit_totals(Design(out.size())), draw.weights, out);
  return true;
}

bool SumLeaf::without_each_cluster(const Draw& observed, std::span<double> out) const {
  sum_without_each(unit_totals(*observed.design), observed.cluster_weights, out);
  return true;
}

bool SumLeaf::influence(const Draw& /*draw*/, std::span<double> out) const {
  summand_values(summand_, 0, 1, out);
  return true;
}

bool SumLeaf::side_by_side(const WideDraw& draw, Wide& values, std::span<Wide> influence) const {
  HWY_DYNAMIC_DISPATCH(sum_of_eight)(summand_, draw, values, influence);
  return true;
}

}  // namespace restrap
#endif
