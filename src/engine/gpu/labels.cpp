#include "engine/gpu/labels.hpp"

#include <algorithm>

#include "engine/gpu/device/kernels.hpp"

namespace restrap {

GpuLabels::GpuLabels(const PermutationScheme& permutations, const std::optional<Key>& key,
                     uint64_t count, Gpu& gpu)
    : draws_(permutations),
      is_random_(key.has_value()),
      count_(count),
      gpu_(gpu),
      window_{{key.value_or(Key(0)), 0, permutations.labels.size(), permutations.groups, nullptr},
              0},
      planes_(gpu),
      held_(gpu),
      labels_(gpu),
      small_(gpu),
      large_(gpu),
      pieces_(gpu),
      shares_(gpu),
      first_turn_{window_,
                  1,
                  large_.upload(draws_.large),
                  pieces_.upload(draws_.pieces),
                  shares_.upload(draws_.shares),
                  nullptr},
      shuffle_{window_, small_.upload(draws_.small), draws_.small.size(),
               draws_.small.empty() ? nullptr : labels_.upload(permutations.labels)} {}

const gpu::LabelWindow& GpuLabels::next(size_t most_batches, size_t room) {
  LabelBatch& first = window_.first;
  const size_t bytes =
      first.groups * first.units * sizeof(Members) + draws_.pieces.size() * sizeof(LaneTotals);
  first.index += window_.batches;
  window_.batches =
      std::min(std::clamp<size_t>(room / bytes, 1, most_batches), batches_of(count_) - first.index);
  if (window_.batches > 0) is_random_ ? draw() : enumerate();
  return window_;
}

void GpuLabels::draw() {
  const size_t batches = window_.batches;
  window_.first.planes = planes_.resize(batches * window_.first.groups * window_.first.units);
  gpu::GroupTurn turn = first_turn_;
  turn.window = shuffle_.window = window_;
  turn.held = held_.resize(batches * draws_.pieces.size());
  const size_t by_piece = batches * draws_.pieces.size() * gpu::kStreams;
  for (; turn.group < window_.first.groups; ++turn.group, turn.shares += draws_.large.size()) {
    gpu_.run({gpu::TossCoins{turn}}, by_piece);
    if (!draws_.permutations->flips) {
      gpu_.run({gpu::CountMembers{turn}}, by_piece);
      gpu_.run({gpu::SettleSizes{turn}}, batches * draws_.large.size() * gpu::kStreams);
    }
    gpu_.run({gpu::TakeUnits{turn}}, by_piece);
  }
  gpu_.run({shuffle_}, batches * ((shuffle_.count + kShuffledTogether - 1) / kShuffledTogether));
}

void GpuLabels::enumerate() {
  Arrangements arrangements(*draws_.permutations, std::nullopt);
  std::vector<Members> planes;
  for (size_t batch = window_.first.index; batch < window_.first.index + window_.batches; ++batch) {
    arrangements.select({batch, std::min<size_t>(kLanes, count_ - batch * kLanes)});
    for (size_t group = 0; group < window_.first.groups; ++group)
      std::ranges::copy(arrangements.members(group), std::back_inserter(planes));
  }
  window_.first.planes = planes_.upload(planes);
}

}  // namespace restrap
