#include "design/schemes/wide_covariance.hpp"

#include "base/simd/reductions.hpp"
#include "design/schemes/covariance.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "design/schemes/wide_covariance.cpp"
#include <hwy/foreach_target.h>

#include "base/simd/pack-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace restrap::HWY_NAMESPACE {
namespace {

using Influences = std::span<const std::span<Wide>>;

void add_up(std::span<const Range> clusters, std::span<Wide> values) {
  for (size_t unit = 0; unit < clusters.size(); ++unit) {
    Pack sum = 0;
    for (const Wide& value : clusters[unit].of(values)) sum += value;
    values[unit] = sum;
  }
}

// Centring first on a drawn value makes a resample of equal values give exactly 0.
HWY_INLINE Pack first_drawn(std::span<const Wide> values, std::span<const WideCounts> weights) {
  Pack first = 0;
  Pack drawn = 0;
  for (size_t unit = 0; unit < weights.size() && any(drawn == 0.0); ++unit) {
    first = choose(drawn == 0.0, values[unit], first);
    drawn += weights[unit];
  }
  return first;
}

void add_of_units(const WideDraw& draw, Range units, Influences influences, std::span<Wide> firsts,
                  std::span<Wide> sums, std::span<Wide> covariances) {
  const auto weights = units.of(draw.unit_weights);
  for (size_t a = 0; a < influences.size(); ++a) {
    const auto one = units.of(influences[a]);
    const Pack first = first_drawn(one, weights);
    Pack drawn = 0, sum = 0, squares = 0;
    for (size_t i = 0; i < weights.size(); ++i) {
      const Pack weighted = weights[i] * (one[i] - first);
      drawn += weights[i];
      sum += weighted;
      squares += weighted * (one[i] - first);
    }
    firsts[a] = first;
    sums[a] = sum;
    for (size_t b = 0; b <= a; ++b) {
      const auto other = units.of(influences[b]);
      const Pack its_first = firsts[b];
      Pack products = b == a ? squares : Pack(0);
      for (size_t i = 0; b < a && i < weights.size(); ++i) {
        products += weights[i] * (one[i] - first) * (other[i] - its_first);
      }
      covariances[pair_index(a, b)] +=
          choose(drawn > 1.0, (drawn * products - sum * sums[b]) / (drawn - 1.0), 0.0);
    }
  }
}

void to_centred_running_totals(std::span<Wide> values, std::span<const WideCounts> weights) {
  const Pack first = first_drawn(values, weights);
  Pack sum = 0;
  for (size_t i = 0; i < weights.size(); ++i) sum += weights[i] * (values[i] - first);
  const Pack mean = sum / static_cast<double>(weights.size());
  Pack running = 0;
  for (Wide& value : values) value = running = running + (value - first - mean);
}

// Each block's sum is a difference of running totals.
void add_of_blocks(const WideDraw& draw, Influences influences, std::span<Wide> covariances) {
  for (const std::span<Wide> influence : influences) {
    for (const Range units : draw.design->strata) {
      to_centred_running_totals(units.of(influence), units.of(draw.unit_weights));
    }
  }
  std::vector<double> scores;
  for (size_t lane = 0; lane < kWide; ++lane) {
    const auto score = [&](std::span<const Wide> influence, const Segment& block) {
      const auto running = draw.design->strata[block.stratum].of(influence);
      const size_t last = block.first + block.length - 1;
      const double before = block.first > 0 ? running[block.first - 1][lane] : 0;
      if (last < running.size()) return running[last][lane] - before;
      return running.back()[lane] + running[last - running.size()][lane] - before;
    };
    const std::vector<Segment>& blocks = draw.segments[lane];
    scores.resize(influences.size() * blocks.size());
    const auto scores_of = [&](size_t a) {
      return std::span(&scores[a * blocks.size()], blocks.size());
    };
    for (size_t a = 0; a < influences.size(); ++a) {
      for (size_t i = 0; i < blocks.size(); ++i) scores_of(a)[i] = score(influences[a], blocks[i]);
      for (size_t b = 0; b <= a; ++b)
        covariances[pair_index(a, b)][lane] = dot(scores_of(a), scores_of(b));
    }
  }
}

void wide_covariances(const WideDraw& draw, Influences influences, std::span<Wide> covariances) {
  for (const std::span<Wide> influence : influences) add_up(draw.design->clusters, influence);
  if (draw.design->scheme.blocks) return add_of_blocks(draw, influences, covariances);
  for (Wide& covariance : covariances) covariance = Pack(0);
  const size_t count = influences.size();
  Scratch<Wide> room(draw, 2 * count);
  for (const Range units : draw.design->strata) {
    add_of_units(draw, units, influences, room.first(count), room.last(count), covariances);
  }
}

}  // namespace
}  // namespace restrap::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace restrap {

HWY_EXPORT(wide_covariances);

void wide_covariances(const WideDraw& draw, std::span<const std::span<Wide>> influences,
                      std::span<Wide> covariances) {
  HWY_DYNAMIC_DISPATCH(wide_covariances)(draw, influences, covariances);
}

}  // namespace restrap
#endif
