#include "statistic/aggregate.hpp"

namespace restrap::aggregates {
namespace {

// The sum of |a - b| over all pairs of rows.
class PairDistances final : public Leaf {
 public:
  explicit PairDistances(const Variable& x)
      : order_(x.ranking().order), rising_(x.centred().values.at_rows(order_)) {}

  // Each step between neighbours is crossed by every pair with a row on each side of it.
  double value(const Draw& draw) const override {
    double below = 0;
    double sum = 0;
    for (size_t i = 0; i + 1 < order_.size(); ++i) {
      below += draw.weights[order_[i]];
      sum += (rising_[i + 1] - rising_[i]) * below * (draw.size - below);
    }
    return sum;
  }

  // The sum of a row's distances to all the others.
  bool influence(const Draw& draw, std::span<double> out) const override {
    double distance = 0;
    for (size_t i = 0; i < order_.size(); ++i) {
      distance += draw.weights[order_[i]] * (rising_[i] - rising_[0]);
    }
    double below = 0;
    for (size_t i = 0; i < order_.size(); ++i) {
      if (i > 0) distance += (rising_[i] - rising_[i - 1]) * (2 * below - draw.size);
      out[order_[i]] = distance;
      below += draw.weights[order_[i]];
    }
    return true;
  }

  bool without_each_row(const Draw& draw, std::span<double> out) const override {
    influence(draw, out);
    const double whole = value(draw);
    for (double& own : out) own = excess(whole, own);
    return true;
  }

 private:
  const std::vector<Row>& order_;
  Values rising_;
};

}  // namespace

Term gini(Part& part, const Arguments& of) {
  const Term distances = part.add(std::make_unique<PairDistances>(of.x)) / of.x.centred().divisor;
  const Term n = part.count();
  return distances / (n * n) / mean(part, of);
}

}  // namespace restrap::aggregates
