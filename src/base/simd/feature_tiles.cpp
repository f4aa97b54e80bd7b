#include "base/simd/feature_tiles.hpp"

#include <algorithm>
#include <cmath>

#include "restrap/internal/values.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "base/simd/feature_tiles.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace restrap::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;
using Reals = hn::ScalableTag<double>;
using Integers = hn::ScalableTag<int64_t>;

constexpr size_t kWidth = HWY_MAX_BYTES / sizeof(double);
// The sums of all subsets of each run of samples are tabled; a stretch's tables fit the cache.
constexpr size_t kRunLength = 5;
constexpr size_t kSubsets = size_t{1} << kRunLength;
constexpr size_t kRunsAtOnce = kStretch / kRunLength;

using Table = std::array<Eight, kSubsets>;

using Real = hn::Vec<Reals>;
HWY_INLINE Real splat(double value) { return hn::Set(Reals(), value); }
#include "base/simd/keys-inl.hpp"

void split_tile(std::span<const Eight> tile, TileParts& parts) {
  const Reals reals;
  for (size_t lane = 0; lane < kTileWidth; lane += kWidth) {
    auto sizes = hn::Zero(reals);
    auto totals = hn::Zero(reals);
    for (size_t sample = 0; sample < tile.size(); ++sample) {
      const auto cell = hn::Load(reals, &tile[sample][lane]);
      const auto value = hn::IfThenZeroElse(hn::IsNaN(cell), cell);
      const auto present = hn::IfThenZeroElse(hn::IsNaN(cell), hn::Set(reals, 1));
      hn::Store(value, reals, &parts.values[sample][lane]);
      hn::Store(value * value, reals, &parts.squares[sample][lane]);
      hn::Store(present, reals, &parts.present[sample][lane]);
      sizes += present;
      totals += value;
    }
    hn::Store(sizes, reals, &parts.sizes[lane]);
    hn::Store(totals, reals, &parts.totals[lane]);
  }
}

HWY_INLINE void fill_table(std::span<const Eight> run, Table& table) {
  const Reals reals;
  for (size_t lane = 0; lane < kTileWidth; lane += kWidth) {
    hn::Store(hn::Zero(reals), reals, &table[0][lane]);
    for (size_t sample = 0; sample < run.size(); ++sample) {
      const auto value = hn::Load(reals, &run[sample][lane]);
      for (size_t subset = 0; subset < size_t{1} << sample; ++subset) {
        hn::Store(hn::Add(hn::Load(reals, &table[subset][lane]), value), reals,
                  &table[subset + (size_t{1} << sample)][lane]);
      }
    }
  }
}

template <size_t kRuns>
HWY_NOINLINE void add_runs(const Table* tables, const uint64_t* picks, bool is_first,
                           std::span<Eight> sums) {
  const Reals reals;
  for (Eight& sum : sums) {
    const uint64_t word = *picks++;
    for (size_t lane = 0; lane < kTileWidth; lane += kWidth) {
      const auto entry = [&](size_t run) HWY_ATTR {
        return hn::Load(reals, &tables[run][(word >> (run * kRunLength)) % kSubsets][lane]);
      };
      std::array totals = {entry(0), is_first ? hn::Zero(reals) : hn::Load(reals, &sum[lane])};
      for (size_t run = 1; run < kRuns; ++run) totals[run % 2] += entry(run);
      hn::Store(totals[0] + totals[1], reals, &sum[lane]);
    }
  }
}

template <size_t... kRuns>
constexpr auto adders(std::index_sequence<kRuns...> /*from_zero*/) {
  return std::array{&add_runs<kRuns + 1>...};
}

void subset_sums(std::span<const Eight> samples, const Picks& picks, std::span<Eight> sums) {
  static constexpr auto kAdders = adders(std::make_index_sequence<kRunsAtOnce>());
  std::array<Table, kRunsAtOnce> tables;
  for (size_t stretch = 0; stretch < picks.size(); ++stretch) {
    size_t runs = 0;
    for (; runs < kRunsAtOnce && !samples.empty(); ++runs) {
      const size_t length = std::min(kRunLength, samples.size());
      fill_table(samples.first(length), tables[runs]);
      samples = samples.subspan(length);
    }
    kAdders[runs - 1](tables.data(), picks[stretch].data(), stretch == 0, sums);
  }
}

// Calls `use` with a function that gives one vector's keys under an arrangement.
template <class Use>
HWY_INLINE void with_keys(const Keys& keys, size_t lane, Use use) {
  const Reals reals;
  const auto value = [values = keys.values.data(), lane](size_t i)
                         HWY_ATTR { return hn::Load(Reals(), &values[i][lane]); };
  if (keys.formula == nullptr) return use(value);
  const auto shift = hn::Load(reals, &keys.formula->shift[lane]);
  const auto constant = hn::Load(reals, &keys.formula->constant[lane]);
  const auto per_square = hn::Load(reals, &keys.formula->per_square[lane]);
  const auto per_sum = hn::Load(reals, &keys.formula->per_sum[lane]);
  const auto key = [&](size_t i, auto base)
                       HWY_ATTR { return key_of_sum(value(i) - shift, base, per_sum); };
  if (keys.squares.empty()) return use([&](size_t i) HWY_ATTR { return key(i, constant); });
  use([&, squares = keys.squares.data()](size_t i) HWY_ATTR {
    return key(i, hn::MulAdd(per_square, hn::Load(reals, &squares[i][lane]), constant));
  });
}

void first_keys(const Keys& keys, Eight& first) {
  for (size_t lane = 0; lane < kTileWidth; lane += kWidth) {
    with_keys(keys, lane,
              [&](auto key_of) HWY_ATTR { hn::Store(key_of(0), Reals(), &first[lane]); });
  }
}

void groups_to_keys(std::span<const GroupSums> groups, bool by_rank, std::span<Eight> keys) {
  const Reals reals;
  for (size_t i = 0; i < keys.size(); ++i) {
    for (size_t lane = 0; lane < kTileWidth; lane += kWidth) {
      GroupsKey key(groups.size(), by_rank);
      for (const GroupSums& group : groups) {
        key.add(hn::Load(reals, &group.counts[i][lane]), hn::Load(reals, &group.sums[i][lane]),
                by_rank ? splat(0) : hn::Load(reals, &group.squares[i][lane]));
      }
      hn::Store(key.key(), reals, &keys[i][lane]);
    }
  }
}

template <class KeyOf>
HWY_INLINE void count_lanes(KeyOf key_of, const Eight& observed, int direction, size_t lane,
                            std::span<double> largest, FeatureCounts& counts) {
  const Reals reals;
  const Integers integers;
  const auto drop_sign = hn::Set(reals, direction == 0 ? -0.0 : 0.0);
  const auto flip_sign = hn::Set(reals, direction < 0 ? -0.0 : 0.0);
  const auto turned = [&](auto key)
                          HWY_ATTR { return hn::Xor(hn::AndNot(drop_sign, key), flip_sign); };
  const auto tolerance = hn::Set(reals, kKeyTolerance);
  const auto own = hn::Load(reals, &observed[lane]);
  const auto at_most = own + tolerance;
  const auto at_least = own - tolerance;
  const auto as_large = hn::Abs(own) - tolerance;
  const auto as_extreme = turned(own) - tolerance;
  auto less = hn::Zero(integers);
  auto greater = less;
  auto either = less;
  auto outdone = less;
  auto undefined = less;
  const auto tally = [&](auto& count, auto holds) HWY_ATTR {
    count = hn::IfThenElse(hn::RebindMask(integers, holds), count + hn::Set(integers, 1), count);
  };
  for (size_t i = 0; i < largest.size(); ++i) {
    const auto key = key_of(i);
    auto so_far = hn::Set(reals, largest[i]);
    // A new maximum is rare: the j-th feature sets one with a chance of about 1/j. So is NaN.
    if (HWY_UNLIKELY(!hn::AllTrue(reals, turned(key) <= so_far))) {
      Eight running;
      hn::Store(turned(key), reals, running.data());
      for (size_t j = 0; j < kWidth; ++j)
        running[j] = largest[i] = std::max(largest[i], running[j]);
      so_far = hn::Load(reals, running.data());
      tally(undefined, hn::IsNaN(key));
    }
    tally(less, key <= at_most);
    tally(greater, key >= at_least);
    tally(either, hn::Abs(key) >= as_large);
    tally(outdone, so_far >= as_extreme);
  }
  hn::Store(less, integers, &counts.less[lane]);
  hn::Store(greater, integers, &counts.greater[lane]);
  hn::Store(either, integers, &counts.either[lane]);
  hn::Store(outdone, integers, &counts.outdone[lane]);
  hn::Store(hn::Set(integers, static_cast<int64_t>(largest.size())) - undefined, integers,
            &counts.defined[lane]);
}

void count_extremes(const Keys& keys, const Eight& observed, int direction,
                    std::span<double> largest, FeatureCounts& counts) {
  for (size_t lane = 0; lane < kTileWidth; lane += kWidth) {
    with_keys(keys, lane, [&](auto key_of) HWY_ATTR {
      count_lanes(key_of, observed, direction, lane, largest, counts);
    });
  }
}

}  // namespace
}  // namespace restrap::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace restrap {

HWY_EXPORT(split_tile);
HWY_EXPORT(subset_sums);
HWY_EXPORT(first_keys);
HWY_EXPORT(groups_to_keys);
HWY_EXPORT(count_extremes);

void split_tile(std::span<const Eight> tile, TileParts& parts) {
  for (auto* part : {&parts.values, &parts.squares, &parts.present}) part->resize(tile.size());
  HWY_DYNAMIC_DISPATCH(split_tile)(tile, parts);
}

void subset_sums(std::span<const Eight> samples, const Picks& picks, std::span<Eight> sums) {
  HWY_DYNAMIC_DISPATCH(subset_sums)(samples, picks, sums);
}

Eight first_keys(const Keys& keys) {
  Eight first;
  HWY_DYNAMIC_DISPATCH(first_keys)(keys, first);
  return first;
}

void groups_to_keys(std::span<const GroupSums> groups, bool by_rank, std::span<Eight> keys) {
  HWY_DYNAMIC_DISPATCH(groups_to_keys)(groups, by_rank, keys);
}

void count_extremes(const Keys& keys, const Eight& observed, int direction,
                    std::span<double> largest, FeatureCounts& counts) {
  HWY_DYNAMIC_DISPATCH(count_extremes)(keys, observed, direction, largest, counts);
}

}  // namespace restrap
#endif
