#include "design/schemes/wide_batch.hpp"
#include "statistic/aggregate.hpp"
#include "statistic/leaves/ranks.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "statistic/aggregates/spearman.cpp"
#include <hwy/foreach_target.h>

#include "statistic/aggregates/rank_correlation-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace restrap::HWY_NAMESPACE {
namespace {

class Spearman final : public RankCorrelation<Spearman> {
 public:
  explicit Spearman(const Arguments& of) : RankCorrelation(of) {}

  template <class D>
  HWY_INLINE Real<D> of(const D& draw) const {
    using R = Real<D>;
    Scratch<Cell<D>> x_ranks(draw, draw.weights.size());
    R product = 0, x_squares = 0, y_squares = 0;
    for_each_tie(x_, draw, [&](std::span<const Row> rows, const R& tied, const R& rank) HWY_ATTR {
      x_squares += tied * rank * rank;
      for (const Row row : rows) x_ranks[row] = rank;
    });
    for_each_tie(y_, draw, [&](std::span<const Row> rows, const R& tied, const R& rank) HWY_ATTR {
      y_squares += tied * rank * rank;
      for (const Row row : rows) product += draw.weights[row] * rank * x_ranks[row];
    });
    return correlation(product, x_squares, y_squares);
  }

  // Removing a row moves each other row's doubled rank one step towards it. The sum of squares is
  // (n³ - Σ t³)/3 over the ties t.
  template <class D>
  HWY_INLINE Real<D> without_each(const D& draw, std::span<Cell<D>> out) const {
    using R = Real<D>;
    const MidRanks<D> x(x_, draw);
    const MidRanks<D> y(y_, draw);
    concordance(x_, y_, draw, out);
    add_by_side(x_, draw, y.ranks, out);
    add_by_side(y_, draw, x.ranks, out);
    R product = 0;
    for (size_t row = 0; row < out.size(); ++row)
      product += draw.weights[row] * x.ranks[row] * y.ranks[row];
    const R pairs = draw.size * (draw.size - 1.0);
    for (size_t row = 0; row < out.size(); ++row) {
      out[row] = correlation<R>(product + out[row] + (1.0 - x.ranks[row]) * y.ranks[row],
                                excess(x.squares, pairs - x.ties[row] * (x.ties[row] - 1.0)),
                                excess(y.squares, pairs - y.ties[row] * (y.ties[row] - 1.0)));
    }
    return correlation(product, x.squares, y.squares);
  }

  // Removing a cluster moves each other row's doubled rank by the cluster's balance about it.
  bool recompute_together(const Draw& draw, Progress& progress,
                          std::span<double> out) const override {
    const Design& design = *draw.design;
    if (!draw.is_observed || !design.clustered() || !pairs_cost_less(design)) return false;
    const MidRanks<Draw> x(x_, draw);
    const MidRanks<Draw> y(y_, draw);
    std::vector<double> sides(design.rows);
    add_by_side(x_, draw, y.ranks, std::span(sides));
    add_by_side(y_, draw, x.ranks, std::span(sides));
    double product = 0;
    for (size_t row = 0; row < design.rows; ++row)
      product += draw.weights[row] * x.ranks[row] * y.ranks[row];
    const std::vector<double> crossed = crossed_concordances(draw, progress);
    for (size_t unit = 0; unit < out.size(); ++unit) {
      const Range rows = design.clusters[unit];
      const Design cluster = design.of_rows(rows);
      const Draw own(cluster);
      const MidRanks<Draw> a(ranking_within(x_, rows), own);
      const MidRanks<Draw> b(ranking_within(y_, rows), own);
      double left = product + crossed[unit];
      for (size_t i = 0, row = rows.begin; row < rows.end; ++i, ++row) {
        left += own.weights[i] * (sides[row] + own.size * y.ranks[row] -
                                  (x.ranks[row] - a.ranks[i]) * (y.ranks[row] - b.ranks[i]));
      }
      const auto squares_left = [&](const MidRanks<Draw>& all,
                                    const MidRanks<Draw>& within) HWY_ATTR {
        double lost = own.size * cubes_lost_each(draw.size, own.size);
        for (size_t i = 0; i < rows.size(); ++i) {
          lost -= own.weights[i] * cubes_lost_each(all.ties[rows.begin + i], within.ties[i]);
        }
        return excess(all.squares, lost / 3);
      };
      out[unit] = correlation(left, squares_left(x, a), squares_left(y, b));
    }
    return true;
  }

 private:
  // (t³ - (t - removed)³) / removed.
  static double cubes_lost_each(double t, double removed) {
    return 3 * t * (t - removed) + square(removed);
  }

  // A pair of rows within a cluster costs as much as 60 rows of a fresh scan.
  static bool pairs_cost_less(const Design& design) {
    double pairs = 0;
    for (const Range rows : design.clusters) pairs += square(static_cast<double>(rows.size()));
    return 60 * pairs < static_cast<double>(design.units()) * static_cast<double>(design.rows);
  }

  // For each cluster, what `concordance` gives each point that has the x of one of its rows and the
  // y of one.
  std::vector<double> crossed_concordances(const Draw& draw, Progress& progress) const {
    const std::vector<Range>& clusters = draw.design->clusters;
    std::vector<double> sums(clusters.size());
    LevelTree<Draw> seen(draw, y_.levels, true);
    const auto ask = [&](Row row) HWY_ATTR {
      const size_t unit =
          std::ranges::upper_bound(clusters, row, {}, &Range::end) - clusters.begin();
      for (size_t other = clusters[unit].begin; other < clusters[unit].end; ++other) {
        sums[unit] +=
            draw.weights[row] * draw.weights[other] * seen.below_less_above(y_.level[other]);
      }
      progress.poll();
    };
    for_each_tie(x_, draw, [&](std::span<const Row> rows, double, double) HWY_ATTR {
      for (const Row row : rows) ask(row);
      for (const Row row : rows) seen.add(y_.level[row], draw.weights[row]);
      for (const Row row : rows) ask(row);
    });
    return sums;
  }

  // Adds to each row the other variable's ranks of the rows above it, less those below it. All of
  // them together come to 0.
  template <class D>
  HWY_INLINE static void add_by_side(const Ranking& of, const D& draw,
                                     std::span<const Cell<D>> other, std::span<Cell<D>> out) {
    using R = Real<D>;
    R below = 0;
    for_each_tie(of, draw, [&](std::span<const Row> rows, const R&, const R&) HWY_ATTR {
      R through = below;
      for (const Row row : rows) through += draw.weights[row] * other[row];
      for (const Row row : rows) out[row] = out[row] - below - through;
      below = through;
    });
  }
};

std::unique_ptr<Leaf> make_leaf(const Arguments& of) { return std::make_unique<Spearman>(of); }

}  // namespace
}  // namespace restrap::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace restrap {

HWY_EXPORT(make_leaf);

namespace aggregates {

Term spearman(Part& part, const Arguments& of) {
  return part.add(HWY_DYNAMIC_DISPATCH(make_leaf)(of));
}

}  // namespace aggregates
}  // namespace restrap
#endif
