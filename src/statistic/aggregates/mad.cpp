#include "statistic/aggregate.hpp"
#include "statistic/ranks.hpp"

namespace restrap::aggregates {
namespace {

// The median distance from the median, with no factor for normal data.
class MedianDeviation final : public Leaf {
 public:
  explicit MedianDeviation(const Variable& x) : x_(x) {}

  double value(const Draw& draw) const override {
    const QuantilePosition middle(0.5, draw.size);
    const auto near = distances(draw, quantile_of(x_, draw, 0.5), middle.rank);
    return middle.between(near[0], near[1]);
  }

  // Removing a row moves the median to one of at most three places, met in turn as values rise.
  bool without_each_row(const Draw& draw, std::span<double> out) const override {
    if (draw.size < 2) return false;
    const QuantilePosition middle(0.5, draw.size - 1);
    std::array<double, 3> near_median{};
    order_statistics(x_, draw, middle.rank, near_median);
    double centre = kNaN;
    std::array<double, 3> near{};
    for (size_t i = 0; i < out.size(); ++i) {
      const double removed = x_.sorted().values[i];
      if (const double median = middle.without(removed, near_median); median != centre) {
        centre = median;
        near = distances(draw, centre, middle.rank);
      }
      out[x_.ranking().order[i]] = middle.without(std::abs(removed - centre), near);
    }
    return true;
  }

  Kind kind() const override { return Kind::stepwise; }

 private:
  // Three order statistics of the distances from `centre`, by merging outwards from it.
  std::array<double, 3> distances(const Draw& draw, double centre, double first_rank) const {
    const std::vector<double>& sorted = x_.sorted().values;
    const std::vector<Row>& order = x_.ranking().order;
    std::array<double, 3> near{};
    RankWindow window(first_rank, near);
    size_t above = std::ranges::lower_bound(sorted, centre) - sorted.begin();
    size_t below = above;
    for (bool open = true; open && above - below < sorted.size();) {
      const double down = below > 0 ? centre - sorted[below - 1] : kInfinity;
      const double up = above < sorted.size() ? sorted[above] - centre : kInfinity;
      const size_t next = down < up ? --below : above++;
      open = window.take(std::min(down, up), draw.weights[order[next]]);
    }
    window.finish();
    return near;
  }

  const Variable& x_;
};

}  // namespace

Term mad(Part& part, const Arguments& of) {
  return part.add(std::make_unique<MedianDeviation>(of.x)) * of.x.sorted().unit;
}

}  // namespace restrap::aggregates
