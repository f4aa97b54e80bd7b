#include "kernel/reductions.hpp"
#include "statistic/aggregate.hpp"

namespace restrap::aggregates {
namespace {

// The usual estimate, on the resample's blocks laid end to end.
class Autocorrelation final : public Leaf {
 public:
  Autocorrelation(const Variable& x, double lag)
      : values_(x.centred().values), lag_(static_cast<size_t>(std::min(lag, 1e18))) {}

  double value(const Draw& draw) const override { return fit(draw).correlation; }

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
    const Values drawn = values_.at_rows(draw.rows_in_order());
    if (drawn.size() <= lag_ || largest_distance(drawn, drawn[0]) == 0) return {0, 0, kNaN};
    const double mean = total(drawn) / draw.size;
    std::vector<double> centred(drawn.begin(), drawn.end());
    for (double& value : centred) value -= mean;
    const std::span series(centred);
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
