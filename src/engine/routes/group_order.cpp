// Quantiles of a group: its members are a bit set over the sorted rows, and a rank is a set bit.
#include <algorithm>

#include "engine/routes/group_route.hpp"
#include "statistic/leaves/quantile_leaf.hpp"

namespace restrap {
namespace {

class GroupOrder {
 public:
  GroupOrder(const GroupJob& job, std::span<const QuantileLeaf* const> leaves)
      : variable_(leaves[0]->variable()), blocks_((job.part.design().rows + kLanes - 1) / kLanes) {
    const auto n = static_cast<double>(job.units);
    for (const QuantileLeaf* leaf : leaves) positions_.emplace_back(leaf->probability(), n);
    if (job.errors) variance_ = &leaves[0]->variance_at(n);
    window_.resize(job.errors ? variance_->width() : 0);
  }

  void operator()(std::span<const Members> members, size_t lanes, Evaluator& evaluator) {
    const std::vector<Row>& order = variable_.ranking().order;
    for (size_t block = 0; block < blocks_.size(); ++block) {
      for (size_t i = 0, place = block * kLanes; i < kLanes; ++i, ++place) {
        blocks_[block][i] = place < order.size() ? members[order[place]] : 0;
      }
      transpose_bits(blocks_[block]);
    }
    for (size_t first = 0; first < lanes; first += kWide)
      evaluate(first, std::min(kWide, lanes - first), evaluator);
  }

 private:
  void evaluate(size_t first, size_t lanes, Evaluator& evaluator) {
    const auto pick = [&](double rank, std::span<Wide> out) {
      values_from_rank(blocks_, variable_.sorted().values.data(), first, lanes,
                       static_cast<size_t>(rank), out);
    };
    for (size_t leaf = 0; leaf < positions_.size(); ++leaf) {
      const QuantilePosition& position = positions_[leaf];
      std::array<Wide, 2> near{};
      pick(position.rank, {near.data(), position.fraction > 0 ? 2U : 1U});
      for (size_t lane = 0; lane < lanes; ++lane)
        evaluator.leaf(0, leaf)[first + lane] = position.between(near[0][lane], near[1][lane]);
    }
    if (variance_ == nullptr) return;
    pick(positions_[0].rank - static_cast<double>(variance_->lead()), window_);
    Wide variances;
    variance_->variances(window_, variances);
    std::ranges::copy(variances.lanes, &evaluator.covariance(0, 0, 0)[first]);
  }

  const Variable& variable_;
  std::vector<QuantilePosition> positions_;
  const QuantileVariance* variance_ = nullptr;
  std::vector<PerLane<uint64_t>> blocks_;
  std::vector<Wide> window_;
};

}  // namespace

GroupRoute group_order_route(const GroupJob& job) {
  const auto leaves = job.part.quantiles_of_one_variable();
  if (leaves.empty() || job.part.design().clustered() || (job.errors && leaves.size() > 1))
    return {};
  return GroupOrder(job, leaves);
}

}  // namespace restrap
