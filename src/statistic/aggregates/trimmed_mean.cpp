#include "statistic/aggregate.hpp"
#include "statistic/ranks.hpp"

namespace restrap::aggregates {
namespace {

class TrimmedMean final : public Leaf {
 public:
  TrimmedMean(const Variable& x, double share)
      : x_(x), share_(share), rising_(x.centred().values.at_rows(x.ranking().order)) {}

  double value(const Draw& draw) const override {
    const double cut = dropped(draw.size);
    return middle(draw, cut).sum / (draw.size - 2 * cut);
  }

  // A removed row takes its own value out of the middle, or else the value at its end of it.
  bool without_each_row(const Draw& draw, std::span<double> out) const override {
    if (draw.size < 2) return false;
    const double cut = dropped(draw.size - 1);
    const Middle kept = middle(draw, cut);
    const Values& values = x_.centred().values;
    const double count = draw.size - 1 - 2 * cut;
    for (size_t row = 0; row < out.size(); ++row) {
      out[row] = (kept.sum - std::min(std::max(values[row], kept.lowest), kept.highest)) / count;
    }
    return true;
  }

 private:
  struct Middle {
    double sum, lowest, highest;
  };

  // 0.29 of 100 is 29, although the doubles' product falls just short.
  double dropped(double n) const { return std::floor(share_ * n * (1 + 4 * kEpsilon)); }

  Middle middle(const Draw& draw, double cut) const {
    const std::vector<Row>& order = x_.ranking().order;
    const auto weight = [&](size_t i) { return draw.weights[order[i]]; };
    size_t low = 0;
    size_t high = order.size() - 1;
    double low_cut = cut;
    double high_cut = cut;
    while (weight(low) <= low_cut) low_cut -= weight(low++);
    while (weight(high) <= high_cut) high_cut -= weight(high--);
    std::array<double, 4> sums = {-low_cut * rising_[low], -high_cut * rising_[high]};
    size_t i = low;
    for (; i + sums.size() <= high; i += sums.size()) {
      for (size_t j = 0; j < sums.size(); ++j) sums[j] += weight(i + j) * rising_[i + j];
    }
    for (; i <= high; ++i) sums[0] += weight(i) * rising_[i];
    return {(sums[0] + sums[1]) + (sums[2] + sums[3]), rising_[low], rising_[high]};
  }

  const Variable& x_;
  double share_;
  Values rising_;
};

}  // namespace

Term trimmed_mean(Part& part, const Arguments& of) {
  const Scaled& x = of.x.centred();
  return (part.add(std::make_unique<TrimmedMean>(of.x, of.parameter)) + x.offset) / x.divisor;
}

}  // namespace restrap::aggregates
