// Quantiles of a group: its members are a bit set over the sorted rows, and a rank is a set bit.
#include <bit>

#include "route/group_route.hpp"
#include "statistic/quantile_leaf.hpp"

namespace restrap {
namespace {

class GroupOrder {
 public:
  GroupOrder(const GroupJob& job, std::span<const QuantileLeaf* const> leaves)
      : variable_(leaves[0]->variable()), blocks_((job.part.design().rows + kLanes - 1) / kLanes) {
    const auto n = static_cast<double>(job.units);
    for (const QuantileLeaf* leaf : leaves) positions_.emplace_back(leaf->probability(), n);
    if (job.errors) spread_ = &leaves[0]->spread(n);
    window_.resize(job.errors ? spread_->width() : 0);
  }

  void operator()(std::span<const Members> members, size_t lanes, Evaluator& evaluator) {
    const std::vector<Row>& order = variable_.ranking().order;
    for (size_t block = 0; block < blocks_.size(); ++block) {
      for (size_t i = 0, place = block * kLanes; i < kLanes; ++i, ++place) {
        blocks_[block][i] = place < order.size() ? members[order[place]] : 0;
      }
      transpose_bits(blocks_[block]);
    }
    for (size_t lane = 0; lane < lanes; ++lane) {
      for (size_t leaf = 0; leaf < positions_.size(); ++leaf) {
        const QuantilePosition& position = positions_[leaf];
        std::array<double, 2> near{};
        pick(lane, static_cast<size_t>(position.rank),
             {near.data(), position.fraction > 0 ? 2U : 1U});
        evaluator.leaf(0, leaf)[lane] = position.between(near[0], near[1]);
      }
      if (spread_ == nullptr) continue;
      pick(lane, static_cast<size_t>(positions_[0].rank) - spread_->lead(), window_);
      evaluator.covariance(0, 0, 0)[lane] = spread_->variance(window_);
    }
  }

 private:
  void pick(size_t lane, size_t rank, std::span<double> out) const {
    const double* const sorted = variable_.sorted().values.data();
    size_t block = 0;
    for (size_t held = 0; (held = std::popcount(blocks_[block][lane])) <= rank; ++block)
      rank -= held;
    uint64_t bits = blocks_[block][lane];
    for (; rank > 0; --rank) bits &= bits - 1;
    for (double& value : out) {
      while (bits == 0) bits = blocks_[++block][lane];
      value = sorted[block * kLanes + std::countr_zero(bits)];
      bits &= bits - 1;
    }
  }

  const Variable& variable_;
  std::vector<QuantilePosition> positions_;
  const QuantileSpread* spread_ = nullptr;
  std::vector<PerLane<uint64_t>> blocks_;
  std::vector<double> window_;
};

}  // namespace

GroupRoute group_order_route(const GroupJob& job) {
  const auto leaves = job.part.quantiles_of_one_variable();
  if (leaves.empty() || job.part.design().clustered() || (job.errors && leaves.size() > 1))
    return {};
  return GroupOrder(job, leaves);
}

}  // namespace restrap
