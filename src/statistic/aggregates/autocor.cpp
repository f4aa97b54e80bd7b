#include <algorithm>
#include <cmath>

#include "base/simd/reductions.hpp"
#include "design/schemes/wide_draw.hpp"
#include "statistic/aggregate.hpp"

namespace restrap::aggregates {
namespace {

// The usual estimate, on the resample's blocks laid end to end.
class Autocorrelation final : public Leaf {
 public:
  Autocorrelation(const Variable& x, double lag)
      : values_(x.centred().values), lag_(static_cast<size_t>(std::min(lag, 1e18))) {}

  double value(const Draw& draw) const override { return fit(draw).correlation; }

  bool side_by_side(const WideDraw& draw, Wide& values, std::span<Wide> influence) const override {
    if (!influence.empty() || draw.segments[0].empty()) return false;
    const Design& design = *draw.design;
    const auto most = static_cast<size_t>(std::ranges::max(draw.size.lanes));
    Scratch<Wide> room(draw, most / kWide + 1);
    double* const series = room[0].lanes.data();
    for (size_t lane = 0; lane < kWide; ++lane) {
      double* end = series;
      for_each_run(design, draw.segments[lane], [&](Range units) {
        end = std::copy(values_.begin() + design.rows_of(units.begin).begin,
                        values_.begin() + design.rows_of(units.end - 1).end, end);
      });
      values[lane] = fit(std::span(series, end)).correlation;
    }
    return true;
  }

  // Only the products that reach into a cluster are lost, and those across its gap are gained.
  bool without_each_cluster(const Draw& observed, std::span<double> out) const override {
    if (!observed.design->counts.empty()) return false;
    std::vector<double> series(values_.begin(), values_.end());
    const Fit whole = fit(std::span(series));
    if (std::isnan(whole.correlation)) return false;
    const double sum = total(series);
    for (size_t unit = 0; unit < out.size(); ++unit) {
      const Range gap = observed.design->clusters[unit];
      const size_t left = series.size() - gap.size();
      out[unit] = kNaN;
      if (left <= lag_) continue;
      const auto kept = [&](size_t i) { return series[i < gap.begin ? i : i + gap.size()]; };
      double products = whole.correlation * whole.squares;
      for (size_t i = gap.begin - std::min(gap.begin, lag_); i < gap.end; ++i) {
        if (i + lag_ < series.size()) products -= series[i] * series[i + lag_];
        if (i < gap.begin && i + lag_ < left) products += series[i] * kept(i + lag_);
      }
      double ends = 0;
      for (size_t i = 0; i < lag_; ++i) ends += kept(i) + kept(left - 1 - i);
      const auto removed = gap.of(std::span(series));
      const double rest = sum - total(removed);
      const double mean = rest / static_cast<double>(left);
      const double squares = excess(whole.squares, dot(removed, removed) + rest * mean);
      products -= mean * (2 * rest - ends) - static_cast<double>(left - lag_) * square(mean);
      if (squares > 0) out[unit] = products / squares;
    }
    return true;
  }

  bool influence(const Draw& draw, std::span<double> out) const override {
    const auto [mean, squares, correlation] = fit(draw);
    for (size_t row = 0; row < out.size(); ++row) {
      const double own = values_[row] - mean;
      const double later = row + lag_ < out.size() ? values_[row + lag_] - mean : 0;
      out[row] = own * (later - correlation * own) / squares;
    }
    return true;
  }

 private:
  struct Fit {
    double mean, squares, correlation;
  };

  Fit fit(const Draw& draw) const {
    std::vector<double> series;
    for (const Row row : draw.rows_in_order()) series.push_back(values_[row]);
    return fit(std::span(series));
  }

  // Centres the series in place.
  Fit fit(std::span<double> series) const {
    if (series.size() <= lag_ || largest_distance(series, series[0]) == 0) return {0, 0, kNaN};
    const double mean = total(series) / static_cast<double>(series.size());
    for (double& value : series) value -= mean;
    const double squares = dot(series, series);
    return {mean, squares, dot(series.first(series.size() - lag_), series.subspan(lag_)) / squares};
  }

  const Values& values_;
  size_t lag_;
};

}  // namespace

Term autocor(Part& part, const Arguments& of) {
  return part.add(std::make_unique<Autocorrelation>(of.x, of.parameter));
}

}  // namespace restrap::aggregates
