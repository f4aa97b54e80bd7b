// Quantiles of one variable: draw only the order statistics that they need.
#include <numeric>

#include "design/schemes/order_statistics.hpp"
#include "engine/routes/route.hpp"
#include "statistic/leaves/quantile_leaf.hpp"

namespace restrap {
namespace {

// Ranks that lie between two of the quantiles' own, and are drawn given those two.
struct Neighbours {
  size_t after;  // how many of the quantiles' own ranks come before
  size_t first;  // their place among all the ranks
  size_t count;
  UniformOrderStatistics uniforms;
};

size_t place_of(std::span<const double> ranks, double rank) {
  return std::ranges::lower_bound(ranks, rank) - ranks.begin();
}

void make_set(std::vector<double>& ranks) {
  std::ranges::sort(ranks);
  ranks.erase(std::unique(ranks.begin(), ranks.end()), ranks.end());
}

class OrderRoute {
 public:
  OrderRoute(const PartJob& job, std::span<const QuantileLeaf* const> leaves)
      : job_(job), n_(job.part.design().size()), data_(leaves[0]->variable(), job.part.design()) {
    std::vector<double> ranks;
    for (const QuantileLeaf* leaf : leaves) {
      const QuantilePosition position(leaf->probability(), n_);
      quantiles_.push_back(
          {leaf->probability(), position, job.errors ? &leaf->variance_at(n_) : nullptr});
      ranks.push_back(position.rank);
      if (position.fraction > 0) ranks.push_back(position.rank + 1);
    }
    make_set(ranks);
    for (Quantile& quantile : quantiles_) quantile.place = place_of(ranks, quantile.position.rank);
    own_.emplace(ranks, n_);
    uniforms_.resize(ranks.size());
    if (job.errors) plan_windows(ranks);
  }

  void operator()(Batch batch, Evaluator& evaluator) {
    Generator random(job_.key, Purpose::order_statistics, batch.index);
    Generator nearby(job_.key, Purpose::neighbouring_ranks, batch.index);
    for (size_t lane = 0; lane < batch.lanes; ++lane) {
      own_->draw(random, 0, n_, uniforms_);
      for (size_t leaf = 0; leaf < quantiles_.size(); ++leaf) {
        const Quantile& quantile = quantiles_[leaf];
        const size_t next = quantile.place + (quantile.position.fraction > 0 ? 1 : 0);
        evaluator.leaf(job_.index, leaf)[lane] =
            quantile.position.between(data_[uniforms_[quantile.place]], data_[uniforms_[next]]);
      }
      if (!job_.errors) continue;
      draw_windows(nearby, lane % kWide);
      if (lane % kWide == kWide - 1 || lane + 1 == batch.lanes) {
        set_covariances(lane - lane % kWide, evaluator);
      }
    }
  }

 private:
  struct Quantile {
    double probability;
    QuantilePosition position;
    const QuantileVariance* spread;
    size_t place = 0;   // of its rank among the quantiles' own
    size_t window = 0;  // where its window starts among all the ranks
    Wide variances{};
  };

  void plan_windows(std::span<const double> own) {
    std::vector<double> all;
    for (const Quantile& quantile : quantiles_) {
      all.resize(all.size() + quantile.spread->width());
      std::iota(all.end() - static_cast<ptrdiff_t>(quantile.spread->width()), all.end(),
                quantile.position.rank - static_cast<double>(quantile.spread->lead()));
    }
    make_set(all);
    for (Quantile& quantile : quantiles_) {
      quantile.window = place_of(all, quantile.position.rank) - quantile.spread->lead();
    }
    for (size_t after = 0; after <= own.size(); ++after) {
      const double start = after > 0 ? own[after - 1] + 1 : 0;
      const double end = after < own.size() ? own[after] : n_;
      const Range places{place_of(all, start), place_of(all, end)};
      std::vector<double> relative;
      for (const double rank : places.of(std::span(all))) relative.push_back(rank - start);
      neighbours_.push_back({after, places.begin, places.size(), {relative, end - start}});
    }
    ranks_.resize(all.size());
    values_.resize(all.size());
  }

  void draw_windows(Generator& random, size_t lane) {
    for (const auto& [after, first, count, uniforms] : neighbours_) {
      const bool is_last = after == uniforms_.size();
      if (!is_last) ranks_[first + count] = uniforms_[after];
      if (count == 0) continue;
      uniforms.draw(random, after > 0 ? uniforms_[after - 1] : 0, is_last ? n_ : uniforms_[after],
                    {&ranks_[first], count});
    }
    for (size_t i = 0; i < ranks_.size(); ++i) values_[i][lane] = data_[ranks_[i]];
  }

  void set_covariances(size_t first_lane, Evaluator& evaluator) {
    for (size_t a = 0; a < quantiles_.size(); ++a) {
      Quantile& one = quantiles_[a];
      one.spread->variances(std::span(values_).subspan(one.window), one.variances);
      for (size_t b = 0; b <= a; ++b) {
        // The correlation of the two quantiles' steps of influence.
        const auto [low, high] = std::minmax(one.probability, quantiles_[b].probability);
        const double correlation = a == b ? 1 : std::sqrt(low * (1 - high) / (high * (1 - low)));
        for (size_t lane = 0; lane < kWide; ++lane) {
          evaluator.covariance(job_.index, a, b)[first_lane + lane] =
              std::sqrt(one.variances[lane]) * std::sqrt(quantiles_[b].variances[lane]) *
              correlation;
        }
      }
    }
  }

  PartJob job_;
  double n_;
  ObservedOrder data_;
  std::vector<Quantile> quantiles_;
  std::optional<UniformOrderStatistics> own_;
  std::vector<Neighbours> neighbours_;
  std::vector<double> uniforms_;  // scaled to run from 0 to n
  std::vector<double> ranks_;     // the same for the windows
  std::vector<Wide> values_;
};

}  // namespace

Route order_route(const PartJob& job) {
  const auto leaves = job.part.quantiles_of_one_variable();
  if (leaves.empty()) return {};
  return OrderRoute(job, leaves);
}

}  // namespace restrap
