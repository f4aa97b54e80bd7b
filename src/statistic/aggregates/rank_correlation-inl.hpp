// Highway includes this once for each instruction set, so its guard toggles.
#if defined(RESTRAP_STATISTIC_RANK_CORRELATION_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef RESTRAP_STATISTIC_RANK_CORRELATION_INL
#undef RESTRAP_STATISTIC_RANK_CORRELATION_INL
#else
#define RESTRAP_STATISTIC_RANK_CORRELATION_INL
#endif

#include "design/schemes/wide_batch.hpp"
#include "statistic/aggregate.hpp"
#include "statistic/leaves/ranks.hpp"
#include "statistic/leaves/scan-inl.hpp"

// What Spearman's and Kendall's correlations share.
HWY_BEFORE_NAMESPACE();
namespace restrap::HWY_NAMESPACE {

// Running totals by level, with updates and queries in logarithmic time (Fenwick, 1994).
template <class D>
class LevelTree {
 public:
  // Unless it `revisits`, a level is not asked about once it has been added to.
  HWY_INLINE LevelTree(const D& draw, size_t levels, bool revisits)
      : tree_(draw, levels + 1), at_(draw, revisits ? levels : 0) {}

  HWY_INLINE void add(size_t level, const Real<D>& weight) {
    if (!at_.empty()) at_[level] += weight;
    all_ += weight;
    for (size_t i = level + 1; i < tree_.size(); i += i & (0 - i)) tree_[i] += weight;
  }

  HWY_INLINE Real<D> below_less_above(size_t level) const {
    Real<D> below = 0;
    for (size_t i = level; i > 0; i &= i - 1) below += tree_[i];
    return at_.empty() ? 2.0 * below - all_ : 2.0 * below + at_[level] - all_;
  }

 private:
  Scratch<Cell<D>> tree_;
  Scratch<Cell<D>> at_;
  Real<D> all_ = 0;
};

// Visits each run of tied rows, rising, with its weight under the draw and its mid-rank: centred,
// doubled and with the sign reversed.
template <class D, class Visit>
HWY_INLINE void for_each_tie(const Ranking& of, const D& draw, Visit visit) {
  const std::span order(of.order);
  const bool has_ties = of.levels < order.size();
  Real<D> balance = draw.size;
  for (size_t first = 0, end = 0; first < order.size(); first = end) {
    Real<D> tied = draw.weights[order[end++]];
    while (has_ties && end < order.size() && of.level[order[end]] == of.level[order[first]]) {
      tied += draw.weights[order[end++]];
    }
    visit(order.subspan(first, end - first), tied, balance - tied);
    balance = balance - 2.0 * tied;
  }
}

// The same for each row.
template <class D>
struct MidRanks {
  MidRanks(const Ranking& of, const D& draw)
      : ties(draw, of.order.size()), ranks(draw, of.order.size()) {
    for_each_tie(of, draw,
                 [&](std::span<const Row> rows, const Real<D>& tied, const Real<D>& rank) HWY_ATTR {
                   squares += tied * rank * rank;
                   for (const Row row : rows) {
                     ties[row] = tied;
                     ranks[row] = rank;
                   }
                 });
  }

  Scratch<Cell<D>> ties;
  Scratch<Cell<D>> ranks;
  Real<D> squares = 0;
};

// The concordant less the discordant pairs. Unless `own` is empty, each drawn row gets the same for
// the pairs that it is in, less its mid-rank in y.
template <class D>
HWY_INLINE Real<D> concordance(const Ranking& x, const Ranking& y, const D& draw,
                               std::span<Cell<D>> own) {
  LevelTree<D> seen(draw, y.levels,
                    y.levels < y.order.size() || (!own.empty() && x.levels < x.order.size()));
  Real<D> sum = 0;
  for_each_tie(x, draw,
               [&](std::span<const Row> rows, const Real<D>& tied, const Real<D>&) HWY_ATTR {
                 if (!any(tied > 0.0)) return;
                 for (const Row row : rows) {
                   const Real<D> earlier = seen.below_less_above(y.level[row]);
                   sum += draw.weights[row] * earlier;
                   if (!own.empty()) own[row] = (rows.size() == 1 ? 2.0 : 1.0) * earlier;
                 }
                 for (const Row row : rows) seen.add(y.level[row], draw.weights[row]);
                 if (own.empty() || rows.size() == 1) return;
                 for (const Row row : rows) own[row] += seen.below_less_above(y.level[row]);
               });
  return sum;
}

template <class R>
HWY_INLINE R correlation(const R& product, const R& x_spread, const R& y_spread) {
  return choose(x_spread > 0.0 && y_spread > 0.0, product / sqrt(x_spread * y_spread), kNaN);
}

template <class Scan>
class RankCorrelation : public ScanLeaf<Scan> {
 public:
  explicit RankCorrelation(const Arguments& of) : x_(of.x.ranking()), y_(of.y.ranking()) {}

  bool side_by_side(const WideDraw& draw, Wide& values, std::span<Wide> influence) const override {
    return draw.weights.size() <= WideBatch::kMostUnits &&
           ScanLeaf<Scan>::side_by_side(draw, values, influence);
  }

 protected:
  const Ranking& x_;
  const Ranking& y_;
};

}  // namespace restrap::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
