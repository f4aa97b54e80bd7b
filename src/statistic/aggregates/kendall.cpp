#include "design/schemes/wide_batch.hpp"
#include "statistic/aggregate.hpp"
#include "statistic/leaves/ranks.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "statistic/aggregates/kendall.cpp"
#include <hwy/foreach_target.h>

#include "statistic/aggregates/rank_correlation-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace restrap::HWY_NAMESPACE {
namespace {

// Tau-b, which is made of three sums over pairs.
class Kendall final : public RankCorrelation<Kendall> {
 public:
  explicit Kendall(const Arguments& of) : RankCorrelation(of) {}

  template <class D>
  HWY_INLINE Real<D> of(const D& draw) const {
    return PairSums<D>(x_, y_, draw, {}).tau();
  }

  template <class D>
  HWY_INLINE Real<D> without_each(const D& draw, std::span<Cell<D>> out) const {
    const PairSums<D> all(x_, y_, draw, out);
    const MidRanks<D> x(x_, draw);
    const MidRanks<D> y(y_, draw);
    for (size_t row = 0; row < out.size(); ++row) {
      out[row] = correlation<Real<D>>(all.concordant - out[row] - y.ranks[row],
                                      all.x_untied - draw.size + x.ties[row],
                                      all.y_untied - draw.size + y.ties[row]);
    }
    return all.tau();
  }

  // The pairs within a cluster are taken away twice, and so are put back once.
  bool without_each_cluster(const Draw& observed, std::span<double> out) const override {
    std::vector<double> own(observed.weights.size());
    const PairSums<Draw> all(x_, y_, observed, own);
    const MidRanks<Draw> x(x_, observed);
    const MidRanks<Draw> y(y_, observed);
    for (size_t unit = 0; unit < out.size(); ++unit) {
      const Range rows = observed.design->clusters[unit];
      const Design cluster = observed.design->of_rows(rows);
      PairSums<Draw> left(ranking_within(x_, rows), ranking_within(y_, rows), Draw(cluster), {});
      for (size_t row = rows.begin; row < rows.end; ++row) {
        left.concordant -= observed.weights[row] * (own[row] + y.ranks[row]);
        left.x_untied -= observed.weights[row] * (observed.size - x.ties[row]);
        left.y_untied -= observed.weights[row] * (observed.size - y.ties[row]);
      }
      out[unit] = correlation(all.concordant + left.concordant, all.x_untied + left.x_untied,
                              all.y_untied + left.y_untied);
    }
    return true;
  }

 private:
  template <class D>
  struct PairSums {
    PairSums(const Ranking& x, const Ranking& y, const D& draw, std::span<Cell<D>> own)
        : concordant(concordance(x, y, draw, own)),
          x_untied(untied(x, draw)),
          y_untied(untied(y, draw)) {}

    HWY_INLINE static Real<D> untied(const Ranking& of, const D& draw) {
      Real<D> sum = 0;
      for_each_tie(of, draw,
                   [&](std::span<const Row>, const Real<D>& tied, const Real<D>&)
                       HWY_ATTR { sum += tied * (draw.size - tied); });
      return sum * 0.5;
    }

    HWY_INLINE Real<D> tau() const { return correlation(concordant, x_untied, y_untied); }

    Real<D> concordant, x_untied, y_untied;
  };
};

std::unique_ptr<Leaf> make_leaf(const Arguments& of) { return std::make_unique<Kendall>(of); }

}  // namespace
}  // namespace restrap::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace restrap {

HWY_EXPORT(make_leaf);

namespace aggregates {

Term kendall(Part& part, const Arguments& of) {
  return part.add(HWY_DYNAMIC_DISPATCH(make_leaf)(of));
}

}  // namespace aggregates
}  // namespace restrap
#endif
