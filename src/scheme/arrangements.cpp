#include "scheme/arrangements.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "kernel/indices.hpp"

namespace restrap {
namespace {

void shuffle(std::span<uint32_t> labels, Generator& random) {
  for (size_t left = labels.size(); left > 1; --left) {
    std::swap(labels[left - 1], labels[random.below(left)]);
  }
}

}  // namespace

Arrangements::Arrangements(const Labelling& labelling, const std::optional<Key>& key)
    : labelling_(&labelling), key_(key) {
  for (const Range stratum : labelling.strata) {
    ones_.push_back(std::ranges::count(stratum.of(std::span(labelling.labels)), 1));
  }
}

void Arrangements::select(Batch batch) {
  batch_ = batch;
  is_observed_ = has_members_ = false;
}

void Arrangements::select_observed() {
  select({0, 1});
  is_observed_ = true;
}

void Arrangements::for_each(const std::function<void(size_t, std::span<const uint32_t>)>& visit) {
  if (is_observed_) return visit(0, labelling_->labels);
  if (key_) {
    Generator random(*key_, Purpose::labels, batch_.index);
    labels_ = labelling_->labels;
    for (size_t lane = 0; lane < batch_.lanes; ++lane) {
      for (const Range stratum : labelling_->strata)
        shuffle(stratum.of(std::span(labels_)), random);
      visit(lane, labels_);
    }
    return;
  }
  const uint64_t first = batch_.index * kLanes;
  if (rank_held_ != first) labelling_->seek(first, labels_);
  for (size_t lane = 0; lane < batch_.lanes; ++lane) {
    visit(lane, labels_);
    labelling_->advance(labels_);
  }
  rank_held_ = first + batch_.lanes;
}

std::span<const Members> Arrangements::members(size_t group) {
  const size_t units = labelling_->labels.size();
  if (!std::exchange(has_members_, true)) {
    members_.assign(units * labelling_->groups, 0);
    if (key_ && !is_observed_ && labelling_->groups == 2) {
      draw_two_groups();
    } else {
      for_each([&](size_t lane, std::span<const uint32_t> labels) {
        for (size_t unit = 0; unit < units; ++unit) {
          members_[labels[unit] * units + unit] |= Members{1} << lane;
        }
      });
    }
  }
  return {&members_[group * units], units};
}

void Arrangements::draw_two_groups() {
  const size_t units = labelling_->labels.size();
  const std::span zeros(members_.data(), units);
  const std::span ones(&members_[units], units);
  Randomness random(*key_, batch_.index);
  if (labelling_->flips) random_members(random.vector, 128, ones);
  for (size_t index = 0; !labelling_->flips && index < ones_.size(); ++index) {
    const auto stratum = labelling_->strata[index].of(ones);
    const size_t fewer = std::min(ones_[index], stratum.size() - ones_[index]);
    draw_subset(random, fewer, stratum);
    if (fewer != ones_[index]) std::ranges::transform(stratum, stratum.begin(), std::bit_not());
  }
  std::ranges::transform(ones, zeros.begin(), std::bit_not());
}

// Takes each unit by the toss of a coin, and then adds or removes random units until the size is
// right. No step tells one unit from another, so every subset is equally likely. Removing is the
// slower when members are rare, so the coin then aims low.
void Arrangements::draw_subset(Randomness& random, size_t size, std::span<Members> units) {
  if (size == 0) return;
  const double share = static_cast<double>(size) / static_cast<double>(units.size());
  const double aim = share * (1 - 1.5 * (1 - 2 * share) / std::sqrt(size));
  random_members(random.vector, static_cast<unsigned>(std::max(0.0, 256 * aim)), units);
  const LaneTotals held = count_members(units);
  std::span<const uint32_t> probes;
  size_t used = 0;
  for (size_t lane = 0; lane < kLanes; ++lane) {
    const Members bit = Members{1} << lane;
    const Members wanted = held[lane] < size ? bit : 0;
    for (size_t off = held[lane] < size ? size - held[lane] : held[lane] - size; off > 0;) {
      if (used == probes.size()) {
        probes = draw_indices(random.vector, units.size(), 256, probes_);
        used = 0;
      }
      Members& unit = units[probes[used++]];
      const Members change = (unit ^ wanted) & bit;
      unit ^= change;
      off -= change != 0 ? 1 : 0;
    }
  }
}

}  // namespace restrap
