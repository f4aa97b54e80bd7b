#include "design/permutations/index_draws.hpp"

#include <algorithm>
#include <numeric>

#include "base/simd/indices.hpp"

namespace restrap {

BootstrapIndices::BootstrapIndices(size_t size, const Key& key, uint64_t first)
    : size_(size), key_(key), drawn_(first - first % kLanes) {
  while (drawn_ < first) draw();
}

std::span<const uint32_t> BootstrapIndices::draw() {
  if (drawn_++ % kLanes == 0) random_.emplace(key_, drawn_ / kLanes);
  return draw_indices(random_->vector, size_, size_, random_->indices);
}

void BootstrapIndices::next(std::span<int64_t> out) {
  for (size_t at = 0; at < out.size(); at += size_) std::ranges::copy(draw(), &out[at]);
}

void leave_out_indices(size_t size, size_t first, std::span<int64_t> out) {
  for (size_t at = 0; at < out.size(); at += size - 1, ++first) {
    const std::span kept = out.subspan(at, size - 1);
    const auto gap = kept.begin() + static_cast<ptrdiff_t>(first);
    std::iota(kept.begin(), gap, int64_t{0});
    std::iota(gap, kept.end(), static_cast<int64_t>(first) + 1);
  }
}

PermutationIndices::PermutationIndices(Moves moves, std::span<const size_t> sizes, const Key& key,
                                       double most)
    : starts_(sizes.size()) {
  std::exclusive_scan(sizes.begin(), sizes.end(), starts_.begin(), size_t{0});
  const size_t units = starts_.back() + sizes.back();
  const size_t run =
      moves == Moves::freely ? units : (moves == Moves::within_samples ? sizes[0] : sizes.size());
  PermutationScheme& permutations = *permutations_;
  for (size_t first = 0; first < units; first += run) {
    permutations.strata.push_back({first, first + run});
  }
  for (size_t sample = 0; sample < sizes.size(); ++sample) {
    permutations.labels.insert(permutations.labels.end(), sizes[sample], sample);
  }
  // Orders within a sample are one arrangement when values move freely, but a random one is
  // shuffled there too, for a statistic that minds.
  if (moves == Moves::freely) arrangements_ = permutations.arrangements().value;
  if (moves != Moves::freely || arrangements_ > most) {
    for (size_t unit = 0; unit < units; ++unit) {
      places_.push_back(moves == Moves::between_samples ? starts_[unit % run] + unit / run : unit);
    }
    permutations.labels.assign(places_.begin(), places_.end());
    permutations.groups = units;
  }
  if (moves != Moves::freely) arrangements_ = permutations.arrangements().value;
  enumerated_ = permutations.labels;
  if (arrangements_ > most) random_.emplace(permutations, key);
}

void PermutationIndices::write(std::span<const uint32_t> labels, std::span<int64_t> out) const {
  if (!places_.empty()) {
    for (size_t unit = 0; unit < labels.size(); ++unit) out[places_[unit]] = labels[unit];
    return;
  }
  std::vector<size_t> ends = starts_;
  for (uint32_t unit = 0; unit < labels.size(); ++unit) out[ends[labels[unit]]++] = unit;
}

void PermutationIndices::next(std::span<int64_t> out) {
  for (size_t at = 0; at < out.size(); at += enumerated_.size()) {
    if (random_) {
      random_->select({drawn_++, 1});
      random_->for_each(
          [&](size_t, std::span<const uint32_t> labels) { write(labels, out.subspan(at)); });
    } else {
      write(enumerated_, out.subspan(at));
      permutations_->advance(enumerated_);
    }
  }
}

}  // namespace restrap
