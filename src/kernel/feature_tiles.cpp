#include "kernel/feature_tiles.hpp"

#include <algorithm>
#include <cmath>

#include "support/values.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernel/feature_tiles.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace restrap::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;
using Reals = hn::ScalableTag<double>;
using Integers = hn::ScalableTag<int64_t>;

constexpr size_t kWidth = HWY_MAX_BYTES / sizeof(double);
constexpr size_t kSubsets = size_t{1} << kRunLength;
// The tables of one pass stay in the first-level cache.
constexpr size_t kRunsAtOnce = 10;
// Keys this close differ only by rounding.
constexpr double kKeyTolerance = 1e-12;

using Table = std::array<Eight, kSubsets>;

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
HWY_NOINLINE void add_runs(const Table* tables, const Pick* picks, size_t stride, bool is_first,
                           std::span<Eight> sums) {
  const Reals reals;
  for (Eight& sum : sums) {
    for (size_t lane = 0; lane < kTileWidth; lane += kWidth) {
      const auto entry = [&](size_t run) HWY_ATTR {
        return hn::Load(reals, tables[run][0].data() + picks[run] + lane);
      };
      auto total = is_first ? entry(0) : hn::Add(hn::Load(reals, &sum[lane]), entry(0));
      for (size_t run = 1; run < kRuns; ++run) total = hn::Add(total, entry(run));
      hn::Store(total, reals, &sum[lane]);
    }
    picks += stride;
  }
}

template <size_t... kRuns>
constexpr auto adders(std::index_sequence<kRuns...> /*from_zero*/) {
  return std::array{&add_runs<kRuns + 1>...};
}

void subset_sums(std::span<const Eight> samples, std::span<const Pick> picks,
                 std::span<Eight> sums) {
  static constexpr auto kAdders = adders(std::make_index_sequence<kRunsAtOnce>());
  const size_t runs = (samples.size() + kRunLength - 1) / kRunLength;
  std::array<Table, kRunsAtOnce> tables;
  for (size_t first = 0; first < runs; first += kRunsAtOnce) {
    const size_t count = std::min(kRunsAtOnce, runs - first);
    for (size_t run = 0; run < count; ++run) {
      const auto rest = samples.subspan((first + run) * kRunLength);
      fill_table(rest.first(std::min(kRunLength, rest.size())), tables[run]);
    }
    kAdders[count - 1](tables.data(), &picks[first], runs, first == 0, sums);
  }
}

void sums_to_keys(const KeyFormula& formula, std::span<Eight> sums,
                  std::span<const Eight> squares) {
  const Reals reals;
  for (size_t lane = 0; lane < kTileWidth; lane += kWidth) {
    const auto shift = hn::Load(reals, &formula.shift[lane]);
    const auto constant = hn::Load(reals, &formula.constant[lane]);
    const auto per_square = hn::Load(reals, &formula.per_square[lane]);
    const auto per_sum = hn::Load(reals, &formula.per_sum[lane]);
    for (size_t i = 0; i < sums.size(); ++i) {
      const auto sum = hn::Sub(hn::Load(reals, &sums[i][lane]), shift);
      const auto base = squares.empty()
                            ? constant
                            : hn::MulAdd(per_square, hn::Load(reals, &squares[i][lane]), constant);
      const auto signed_square = hn::Mul(sum, hn::Abs(sum));
      hn::Store(hn::Div(signed_square, hn::MulAdd(per_sum, hn::Abs(signed_square), base)), reals,
                &sums[i][lane]);
    }
  }
}

// Welch (1951). A group with no spread gets a weight that is huge but finite.
void groups_to_keys(std::span<const GroupSums> groups, bool by_rank, std::span<Eight> keys) {
  const Reals reals;
  const auto k = static_cast<double>(groups.size());
  const auto one = hn::Set(reals, 1);
  for (size_t i = 0; i < keys.size(); ++i) {
    for (size_t lane = 0; lane < kTileWidth; lane += kWidth) {
      struct Group {
        hn::Vec<Reals> count, mean, weight;
      };
      const auto group_of = [&](const GroupSums& group) HWY_ATTR {
        const auto count = hn::Load(reals, &group.counts[i][lane]);
        const auto sum = hn::Load(reals, &group.sums[i][lane]);
        const auto mean = sum / count;
        if (by_rank) return Group{count, mean, count};
        const auto spread =
            hn::Max(hn::Load(reals, &group.squares[i][lane]) - sum * mean, hn::Set(reals, 1e-15));
        return Group{count, mean, count * (count - one) / spread};
      };
      auto weight = hn::Zero(reals);
      auto centre = hn::Zero(reals);
      auto fewest = hn::Set(reals, 2);
      for (const GroupSums& sums : groups) {
        const Group group = group_of(sums);
        weight += group.weight;
        centre += group.weight * group.mean;
        fewest = hn::Min(fewest, group.count);
      }
      centre = centre / weight;
      auto between = hn::Zero(reals);
      auto doubt = hn::Zero(reals);
      auto rise = hn::Zero(reals);
      for (const GroupSums& sums : groups) {
        const Group group = group_of(sums);
        between += group.weight * (group.mean - centre) * (group.mean - centre);
        rise = group.mean - rise;
        if (by_rank || k == 2) continue;
        const auto rest = one - group.weight / weight;
        doubt += rest * rest / (group.count - one);
      }
      const auto scale =
          by_rank ? one / (weight - one)
                  : hn::Set(reals, k - 1) + hn::Set(reals, 2 * (k - 2) / (k + 1)) * doubt;
      const auto key = hn::CopySign(between / (between + scale), k == 2 ? rise : one);
      const auto has_value = hn::Ge(fewest, hn::Set(reals, by_rank ? 1 : 2));
      hn::Store(hn::IfThenElse(has_value, key, hn::Set(reals, kNaN)), reals, &keys[i][lane]);
    }
  }
}

void count_extremes(std::span<const Eight> keys, const Eight& observed, int direction,
                    std::span<double> largest, FeatureCounts& counts) {
  const Reals reals;
  const Integers integers;
  const auto tolerance = hn::Set(reals, kKeyTolerance);
  const auto drop_sign = hn::Set(reals, direction == 0 ? -0.0 : 0.0);
  const auto flip_sign = hn::Set(reals, direction < 0 ? -0.0 : 0.0);
  const auto turned = [&](auto key)
                          HWY_ATTR { return hn::Xor(hn::AndNot(drop_sign, key), flip_sign); };
  for (size_t lane = 0; lane < kTileWidth; lane += kWidth) {
    const auto own = hn::Load(reals, &observed[lane]);
    const auto at_most = own + tolerance;
    const auto at_least = own - tolerance;
    const auto as_large = hn::Abs(own) - tolerance;
    const auto as_extreme = turned(own) - tolerance;
    const std::array places = {&counts.less, &counts.greater, &counts.either, &counts.defined,
                               &counts.outdone};
    std::array<hn::Vec<Integers>, places.size()> tallies;
    for (size_t j = 0; j < places.size(); ++j) tallies[j] = hn::Load(integers, &(*places[j])[lane]);
    const auto tally = [&](size_t j, auto holds) HWY_ATTR {
      tallies[j] = hn::IfThenElse(hn::RebindMask(integers, holds),
                                  tallies[j] + hn::Set(integers, 1), tallies[j]);
    };
    for (size_t i = 0; i < keys.size(); ++i) {
      const auto key = hn::Load(reals, &keys[i][lane]);
      auto so_far = hn::Set(reals, largest[i]);
      // A new maximum is rare: the j-th feature sets one with a chance of about 1/j.
      if (HWY_UNLIKELY(!hn::AllFalse(reals, turned(key) > so_far))) {
        Eight running;
        hn::Store(turned(key), reals, running.data());
        for (size_t j = 0; j < kWidth; ++j)
          running[j] = largest[i] = std::max(largest[i], running[j]);
        so_far = hn::Load(reals, running.data());
      }
      tally(0, key <= at_most);
      tally(1, key >= at_least);
      tally(2, hn::Abs(key) >= as_large);
      tally(3, key == key);  // NOLINT(misc-redundant-expression): false for NaN
      tally(4, so_far >= as_extreme);
    }
    for (size_t j = 0; j < places.size(); ++j) hn::Store(tallies[j], integers, &(*places[j])[lane]);
  }
}

}  // namespace
}  // namespace restrap::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace restrap {

HWY_EXPORT(split_tile);
HWY_EXPORT(subset_sums);
HWY_EXPORT(sums_to_keys);
HWY_EXPORT(groups_to_keys);
HWY_EXPORT(count_extremes);

void split_tile(std::span<const Eight> tile, TileParts& parts) {
  for (auto* part : {&parts.values, &parts.squares, &parts.present}) part->resize(tile.size());
  HWY_DYNAMIC_DISPATCH(split_tile)(tile, parts);
}

void subset_sums(std::span<const Eight> samples, std::span<const Pick> picks,
                 std::span<Eight> sums) {
  HWY_DYNAMIC_DISPATCH(subset_sums)(samples, picks, sums);
}

void sums_to_keys(const KeyFormula& formula, std::span<Eight> sums,
                  std::span<const Eight> squares) {
  HWY_DYNAMIC_DISPATCH(sums_to_keys)(formula, sums, squares);
}

void groups_to_keys(std::span<const GroupSums> groups, bool by_rank, std::span<Eight> keys) {
  HWY_DYNAMIC_DISPATCH(groups_to_keys)(groups, by_rank, keys);
}

void count_extremes(std::span<const Eight> keys, const Eight& observed, int direction,
                    std::span<double> largest, FeatureCounts& counts) {
  HWY_DYNAMIC_DISPATCH(count_extremes)(keys, observed, direction, largest, counts);
}

}  // namespace restrap
#endif
