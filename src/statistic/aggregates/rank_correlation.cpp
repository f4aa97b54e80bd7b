#include "kernel/reductions.hpp"
#include "statistic/aggregate.hpp"
#include "statistic/ranks.hpp"

namespace restrap::aggregates {
namespace {

// Running totals by level, with updates and queries in logarithmic time (Fenwick, 1994).
class LevelTree {
 public:
  explicit LevelTree(size_t levels) : tree_(levels + 1), at_(levels) {}

  void add(size_t level, double weight) {
    at_[level] += weight;
    all_ += weight;
    for (size_t i = level + 1; i < tree_.size(); i += i & (0 - i)) tree_[i] += weight;
  }

  double below_less_above(size_t level) const {
    double below = 0;
    for (size_t i = level; i > 0; i &= i - 1) below += tree_[i];
    return 2 * below + at_[level] - all_;
  }

 private:
  std::vector<double> tree_;
  std::vector<double> at_;
  double all_ = 0;
};

// Adds to each drawn row the concordant less the discordant rows that come before it in x.
void add_concordance(const Ranking& x, const Ranking& y, const Draw& draw, bool rising,
                     std::span<double> out) {
  std::vector<Row> drawn(x.order.size() + 1);
  size_t count = 0;
  for (const Row row : x.order) {
    drawn[count] = row;
    count += draw.weights[row] > 0 ? 1 : 0;
  }
  drawn.resize(count);
  if (!rising) std::ranges::reverse(drawn);
  LevelTree seen(y.levels);
  size_t added = 0;
  for (const Row row : drawn) {
    for (; x.level[drawn[added]] != x.level[row]; ++added) {
      seen.add(y.level[drawn[added]], draw.weights[drawn[added]]);
    }
    out[row] += (rising ? 1 : -1) * seen.below_less_above(y.level[row]);
  }
}

std::vector<double> concordance(const Ranking& x, const Ranking& y, const Draw& draw) {
  std::vector<double> of_row(draw.weights.size());
  add_concordance(x, y, draw, true, of_row);
  add_concordance(x, y, draw, false, of_row);
  return of_row;
}

double correlation(double product, double x_spread, double y_spread) {
  return x_spread > 0 && y_spread > 0 ? product / std::sqrt(x_spread * y_spread) : kNaN;
}

// Each level's mid-rank under a draw, centred and doubled, with the sign reversed. Returns the sum
// of their squares.
double rank_levels(const Ranking& ranking, const Draw& draw, std::vector<double>& ranks) {
  ranks.assign(ranking.levels, 0);
  for (size_t row = 0; row < draw.weights.size(); ++row)
    ranks[ranking.level[row]] += draw.weights[row];
  double balance = draw.size;
  double squares = 0;
  for (double& rank : ranks) {
    const double tied = rank;
    rank = balance - tied;
    squares += tied * rank * rank;
    balance -= 2 * tied;
  }
  return squares;
}

// The same for each row.
struct MidRanks {
  MidRanks(const Ranking& of, const Draw& draw)
      : ranking(of), ties(level_totals(of, draw.weights)), weighted(draw.weights) {
    std::vector<double> by_level;
    squares = rank_levels(of, draw, by_level);
    values.resize(weighted.size());
    for (size_t row = 0; row < values.size(); ++row) {
      values[row] = by_level[of.level[row]];
      weighted[row] *= values[row];
    }
  }

  // The sum of squares is (n³ - Σ t³)/3 over the ties t.
  double squares_without(size_t row, double n) const {
    const double tied = ties[ranking.level[row]];
    return excess(squares, n * (n - 1) - tied * (tied - 1));
  }

  const Ranking& ranking;
  std::vector<double> ties;
  std::vector<double> weighted;
  std::vector<double> values;
  double squares;
};

class Spearman final : public Leaf {
 public:
  explicit Spearman(const Arguments& of) : x_(of.x.ranking()), y_(of.y.ranking()) {}

  // Fresh arrays for each resample would cost more in page faults than the sums do.
  double value(const Draw& draw) const override {
    thread_local std::vector<double> x_ranks;
    thread_local std::vector<double> y_ranks;
    const double x_squares = rank_levels(x_, draw, x_ranks);
    const double y_squares = rank_levels(y_, draw, y_ranks);
    double product = 0;
    for (size_t row = 0; row < draw.weights.size(); ++row) {
      product += draw.weights[row] * x_ranks[x_.level[row]] * y_ranks[y_.level[row]];
    }
    return correlation(product, x_squares, y_squares);
  }

  // Removing a row moves each other row's doubled rank one step towards it.
  bool without_each_row(const Draw& draw, std::span<double> out) const override {
    const MidRanks x(x_, draw);
    const MidRanks y(y_, draw);
    const double product = dot(x.weighted, y.values);
    const auto y_by_side_of_x = above_less_below(level_totals(x_, y.weighted));
    const auto x_by_side_of_y = above_less_below(level_totals(y_, x.weighted));
    const auto both = concordance(x_, y_, draw);
    for (size_t row = 0; row < out.size(); ++row) {
      const double left = product - x.values[row] * y.values[row] + y_by_side_of_x[x_.level[row]] +
                          x_by_side_of_y[y_.level[row]] + both[row];
      out[row] =
          correlation(left, x.squares_without(row, draw.size), y.squares_without(row, draw.size));
    }
    return true;
  }

 private:
  const Ranking& x_;
  const Ranking& y_;
};

// Tau-b.
class Kendall final : public Leaf {
 public:
  explicit Kendall(const Arguments& of) : x_(of.x.ranking()), y_(of.y.ranking()) {}

  double value(const Draw& draw) const override {
    std::vector<double> with_earlier(draw.weights.size());
    add_concordance(x_, y_, draw, true, with_earlier);
    return correlation(dot(draw.weights, with_earlier),
                       untied_pairs(level_totals(x_, draw.weights), draw.size),
                       untied_pairs(level_totals(y_, draw.weights), draw.size));
  }

  bool without_each_row(const Draw& draw, std::span<double> out) const override {
    const auto own = concordance(x_, y_, draw);
    const double whole = dot(draw.weights, own) / 2;
    const auto x_ties = level_totals(x_, draw.weights);
    const auto y_ties = level_totals(y_, draw.weights);
    const double x_pairs = untied_pairs(x_ties, draw.size) - draw.size;
    const double y_pairs = untied_pairs(y_ties, draw.size) - draw.size;
    for (size_t row = 0; row < out.size(); ++row) {
      out[row] = correlation(whole - own[row], x_pairs + x_ties[x_.level[row]],
                             y_pairs + y_ties[y_.level[row]]);
    }
    return true;
  }

 private:
  static double untied_pairs(const std::vector<double>& ties, double n) {
    return (n * n - dot(ties, ties)) / 2;
  }

  const Ranking& x_;
  const Ranking& y_;
};

}  // namespace

Term spearman(Part& part, const Arguments& of) { return part.add(std::make_unique<Spearman>(of)); }

Term kendall(Part& part, const Arguments& of) { return part.add(std::make_unique<Kendall>(of)); }

}  // namespace restrap::aggregates
