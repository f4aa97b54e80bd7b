#include "design/permutations/arrangements.hpp"

#include <algorithm>
#include <cstring>
#include <utility>

#include "design/permutations/label_draws.hpp"

namespace restrap {
namespace {

// Fisher and Yates's shuffle, on random bits that are made a vector at a time.
class Shuffler {
 public:
  Shuffler(const Key& key, size_t batch, size_t draws)
      : streams_(key, Purpose::labels, batch),
        at_once_(std::min(kMostAtOnce, draws / 16 * 16 + 16)) {}

  template <class T>
  void operator()(std::span<T> labels) {
    constexpr size_t kAhead = 32;
    const bool is_beyond_the_cache = labels.size() > 100'000;
    for (uint64_t left = labels.size(); left > 1;) {
      if (used_ == at_once_) refill();
      size_t used = used_;
      for (; used < at_once_ && left > 1; ++used) {
        if (is_beyond_the_cache && used + kAhead < at_once_ && left > kAhead)
          __builtin_prefetch(&labels[bits_[used + kAhead] * (left - kAhead) >> 32U]);
        const uint64_t product = bits_[used] * left;
        const auto rest = static_cast<uint32_t>(product);
        if (rest < left && rest < (uint64_t{1} << 32U) % left) continue;  // as in Generator::below
        std::swap(labels[--left], labels[product >> 32U]);
      }
      used_ = used;
    }
  }

 private:
  static constexpr size_t kMostAtOnce = 1024;

  void refill() {
    std::array<Members, kMostAtOnce / 2> words;
    random_members(streams_, kCertain / 2, {words.data(), at_once_ / 2});
    std::memcpy(bits_.data(), words.data(), at_once_ * sizeof(uint32_t));
    used_ = 0;
  }

  Streams streams_;
  size_t at_once_;
  size_t used_ = at_once_;
  std::array<uint32_t, kMostAtOnce> bits_;
};

template <class T, class Visit>
void visit_shuffles(const PermutationScheme& permutations, const Key& key, Batch batch,
                    std::span<T> items, const Visit& visit) {
  Shuffler shuffle(key, batch.index, batch.lanes * items.size());
  for (size_t lane = 0; lane < batch.lanes; ++lane) {
    for (const Range stratum : permutations.strata) shuffle(stratum.of(items));
    visit(lane, items);
  }
}

}  // namespace

Arrangements::Arrangements(const PermutationScheme& permutations, const std::optional<Key>& key)
    : permutations_(&permutations), key_(key) {}

void Arrangements::select(Batch batch, std::span<const LaneValues> sums) {
  batch_ = batch;
  known_sums_ = sums;
  is_observed_ = has_members_ = false;
}

void Arrangements::select_observed() {
  select({0, 1});
  is_observed_ = true;
}

void Arrangements::for_each(const std::function<void(size_t, std::span<const uint32_t>)>& visit) {
  if (is_observed_) return visit(0, permutations_->labels);
  if (key_) {
    labels_ = permutations_->labels;
    return visit_shuffles(*permutations_, *key_, batch_, std::span(labels_), visit);
  }
  const uint64_t first = batch_.index * kLanes;
  if (rank_held_ != first) permutations_->seek(first, labels_);
  for (size_t lane = 0; lane < batch_.lanes; ++lane) {
    visit(lane, labels_);
    permutations_->advance(labels_);
  }
  rank_held_ = first + batch_.lanes;
}

void Arrangements::for_each_of(std::span<const double> values,
                               const std::function<void(size_t, std::span<const double>)>& visit) {
  values_.resize(permutations_->labels.size());
  const auto look_up = [&](std::span<const uint32_t> labels) {
    std::ranges::transform(labels, values_.begin(), [&](uint32_t label) { return values[label]; });
  };
  if (key_ && !is_observed_) {
    look_up(permutations_->labels);
    return visit_shuffles(*permutations_, *key_, batch_, std::span(values_), visit);
  }
  for_each([&](size_t lane, std::span<const uint32_t> labels) {
    look_up(labels);
    visit(lane, values_);
  });
}

std::span<const Members> Arrangements::members(size_t group) {
  const size_t units = permutations_->labels.size();
  if (!std::exchange(has_members_, true)) {
    if (key_ && !is_observed_) {
      if (!draws_) draws_ = std::make_shared<const LabelDraws>(*permutations_);
      members_.resize(units * permutations_->groups);
      draws_->draw(*key_, batch_.index, members_);
    } else {
      members_.assign(units * permutations_->groups, 0);
      for_each([&](size_t lane, std::span<const uint32_t> labels) {
        for (size_t unit = 0; unit < units; ++unit) {
          members_[labels[unit] * units + unit] |= Members{1} << lane;
        }
      });
    }
  }
  return {&members_[group * units], units};
}

std::span<const LaneValues> Arrangements::sums(size_t group, std::span<const Summand> summands) {
  if (!known_sums_.empty())
    return known_sums_.last((permutations_->groups - group) * summands.size())
        .first(summands.size());
  sums_.assign(summands.size(), {});
  add_member_sums(members(group), summands, sums_);
  return sums_;
}

}  // namespace restrap
