#include "base/simd/probes.hpp"

#include <bit>
#include <limits>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "base/simd/probes.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace restrap::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;
using Floats = hn::ScalableTag<float>;
using Vec = hn::Vec<Floats>;

constexpr size_t kFloats = HWY_MAX_BYTES / sizeof(float);
constexpr size_t kParts = kProbes / kFloats;
constexpr size_t kAccumulators = HWY_MAX_BYTES == 64 || HWY_ARCH_ARM_A64 ? 16 : 8;

HWY_INLINE Vec load(const PerProbe<float>& values, size_t part) {
  return hn::Load(Floats(), &values[part * kFloats]);
}

HWY_INLINE void store(Vec value, PerProbe<float>& values, size_t part) {
  hn::Store(value, Floats(), &values[part * kFloats]);
}

HWY_INLINE auto equals(const PerProbe<int32_t>& values, size_t part, int32_t value) {
  const hn::RebindToSigned<Floats> whole;
  return hn::RebindMask(Floats(),
                        hn::Eq(hn::Load(whole, &values[part * kFloats]), hn::Set(whole, value)));
}

HWY_INLINE uint32_t within_reach(const Probes& probes, const PerProbe<float>& squares) {
  uint32_t reached = 0;
  for (size_t part = 0; part < kParts; ++part) {
    std::array<uint8_t, 8> bytes{};
    hn::StoreMaskBits(Floats(), hn::Le(load(squares, part), load(probes.reach, part)),
                      bytes.data());
    reached |= (bytes[0] | static_cast<uint32_t>(bytes[1]) << 8U) << (part * kFloats);
  }
  return reached;
}

bool reaches_box(const Probes& probes, const float* low, const float* high) {
  for (size_t part = 0; part < kParts; ++part) {
    Vec squares = hn::Zero(Floats());
    for (size_t j = 0; j < probes.at.size(); ++j) {
      const Vec at = load(probes.at[j], part);
      const Vec gap =
          hn::Sub(at, hn::Min(hn::Max(at, hn::Set(Floats(), low[j])), hn::Set(Floats(), high[j])));
      squares = hn::MulAdd(gap, gap, squares);
    }
    if (!hn::AllFalse(Floats(), hn::Le(squares, load(probes.reach, part)))) return true;
  }
  return false;
}

HWY_INLINE void measure(const Probes& probes, const float* points, LeafDistances& out) {
  constexpr size_t kAtOnce = kAccumulators / kParts;
  const size_t dimensions = probes.at.size();
  for (size_t first = 0; first < kLeafPoints; first += kAtOnce, points += kAtOnce * dimensions) {
    std::array<Vec, kAccumulators> squares;
#pragma GCC unroll 16
    for (Vec& sum : squares) sum = hn::Zero(Floats());
    for (size_t j = 0; j < dimensions; ++j) {
#pragma GCC unroll 16
      for (size_t i = 0; i < kAccumulators; ++i) {
        const Vec gap = hn::Sub(load(probes.at[j], i % kParts),
                                hn::Set(Floats(), points[i / kParts * dimensions + j]));
        squares[i] = hn::MulAdd(gap, gap, squares[i]);
      }
    }
#pragma GCC unroll 16
    for (size_t i = 0; i < kAccumulators; ++i) {
      store(squares[i], out.squares[first + i / kParts], i % kParts);
    }
  }
}

// Puts a point among each probe's nearest. Where it is not seen, its distance becomes NaN.
HWY_INLINE void rank(Probes& probes, const PointLeaf& leaf, size_t point, bool is_home,
                     PerProbe<float>& squares) {
  using Limits = std::numeric_limits<float>;
  for (size_t part = 0; part < kParts; ++part) {
    const auto at_home = equals(probes.home, part, leaf.index);
    const auto is_hidden = hn::Or(equals(probes.fold, part, leaf.hidden_from[point]),
                                  is_home ? hn::Not(at_home) : at_home);
    Vec carried =
        hn::IfThenElse(is_hidden, hn::Set(Floats(), Limits::infinity()), load(squares, part));
    store(hn::IfThenElse(is_hidden, hn::Set(Floats(), Limits::quiet_NaN()), carried), squares,
          part);
    for (PerProbe<float>& place : probes.nearest) {
      const Vec held = load(place, part);
      store(hn::Min(held, carried), place, part);
      carried = hn::Max(held, carried);
    }
  }
}

uint32_t probe_leaf(Probes& probes, const PointLeaf& leaf, bool is_home, LeafDistances& out) {
  measure(probes, leaf.points, out);
  uint32_t points = 0;
  for (size_t i = 0; i < kLeafPoints; ++i) {
    const int is_seen = leaf.hidden_from[i] != PointLeaf::kEveryFold ? 1 : 0;
    points |= static_cast<uint32_t>(is_seen & (within_reach(probes, out.squares[i]) != 0 ? 1 : 0))
              << i;
  }
  if (points == 0) return 0;
  for (uint32_t left = points; left != 0; left &= left - 1) {
    rank(probes, leaf, std::countr_zero(left), is_home, out.squares[std::countr_zero(left)]);
  }
  for (size_t part = 0; part < kParts; ++part) {
    const Vec reach = hn::MulAdd(hn::Sqrt(load(probes.nearest.back(), part)),
                                 load(probes.gain, part), load(probes.offset, part));
    store(hn::Mul(reach, reach), probes.reach, part);
  }
  uint32_t kept = 0;
  for (; points != 0; points &= points - 1) {
    const int i = std::countr_zero(points);
    out.reached[i] = within_reach(probes, out.squares[i]);
    kept |= (out.reached[i] != 0 ? 1U : 0U) << i;
  }
  return kept;
}

}  // namespace
}  // namespace restrap::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace restrap {

HWY_EXPORT(reaches_box);
HWY_EXPORT(probe_leaf);

bool reaches_box(const Probes& probes, const float* low, const float* high) {
  return HWY_DYNAMIC_DISPATCH(reaches_box)(probes, low, high);
}

uint32_t probe_leaf(Probes& probes, const PointLeaf& leaf, bool is_home, LeafDistances& out) {
  return HWY_DYNAMIC_DISPATCH(probe_leaf)(probes, leaf, is_home, out);
}

}  // namespace restrap
#endif
