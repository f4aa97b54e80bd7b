// Highway includes this once for each instruction set, so its guard toggles.
#if defined(RESTRAP_KERNEL_PACK_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef RESTRAP_KERNEL_PACK_INL
#undef RESTRAP_KERNEL_PACK_INL
#else
#define RESTRAP_KERNEL_PACK_INL
#endif

#include <hwy/highway.h>

#include <cmath>

#include "base/simd/arithmetic.hpp"
#include "base/simd/wide.hpp"

// Eight lanes in registers, with the operations of a double, so that one template serves both.
// Lanes never mix and nothing is fused, so every instruction set gives the same bits.
//
// A function that returns a Pack or a Wide must be HWY_INLINE: GCC 12 may not align the temporary
// that receives it.
HWY_BEFORE_NAMESPACE();
namespace restrap::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

struct Pack {
  using Tag = hn::CappedTag<double, kWide>;
  static constexpr size_t kWidth = hn::MaxLanes(Tag());
  static constexpr size_t kVectors = kWide / kWidth;

  Pack() = default;
  HWY_INLINE Pack(double value) {
    for (auto& vector : vectors) vector = hn::Set(Tag(), value);
  }
  HWY_INLINE Pack(const Wide& wide) {
    for (size_t i = 0; i < kVectors; ++i) vectors[i] = hn::Load(Tag(), &wide.lanes[i * kWidth]);
  }
  HWY_INLINE Pack(const WideCounts& counts) {
    for (size_t i = 0; i < kVectors; ++i) {
      const auto bytes = hn::LoadU(hn::Rebind<uint8_t, Tag>(),
                                   reinterpret_cast<const uint8_t*>(&counts) + i * kWidth);
      vectors[i] = hn::PromoteTo(Tag(), hn::PromoteTo(hn::Rebind<int32_t, Tag>(), bytes));
    }
  }
  HWY_INLINE Pack(const WideWeight& weight) : Pack(weight.counts) {
    if (weight.factor == nullptr) return;
    for (auto& vector : vectors) vector = hn::Mul(vector, hn::Set(Tag(), *weight.factor));
  }
  HWY_INLINE operator Wide() const {
    Wide wide;
    for (size_t i = 0; i < kVectors; ++i) hn::Store(vectors[i], Tag(), &wide.lanes[i * kWidth]);
    return wide;
  }

  hn::Vec<Tag> vectors[kVectors];
};

/// The lanes in which a comparison holds.
struct PackMask {
  hn::Mask<Pack::Tag> vectors[Pack::kVectors];
};

#define RESTRAP_LANEWISE(Result, signature, expression)                         \
  HWY_INLINE Result signature {                                                 \
    Result result;                                                              \
    for (size_t i = 0; i < Pack::kVectors; ++i) result.vectors[i] = expression; \
    return result;                                                              \
  }
#define RESTRAP_OF_TWO(Result, name, Op) \
  RESTRAP_LANEWISE(Result, name(const Pack& a, const Pack& b), hn::Op(a.vectors[i], b.vectors[i]))

RESTRAP_OF_TWO(Pack, operator+, Add)
RESTRAP_OF_TWO(Pack, operator-, Sub)
RESTRAP_OF_TWO(Pack, operator*, Mul)
RESTRAP_OF_TWO(Pack, operator/, Div)
RESTRAP_OF_TWO(Pack, min, Min)
RESTRAP_OF_TWO(Pack, max, Max)
RESTRAP_OF_TWO(PackMask, operator<, Lt)
RESTRAP_OF_TWO(PackMask, operator<=, Le)
RESTRAP_OF_TWO(PackMask, operator>, Gt)
RESTRAP_OF_TWO(PackMask, operator==, Eq)
RESTRAP_LANEWISE(Pack, abs(const Pack& a), hn::Abs(a.vectors[i]))
RESTRAP_LANEWISE(Pack, floor(const Pack& a), hn::Floor(a.vectors[i]))
RESTRAP_LANEWISE(Pack, sqrt(const Pack& a), hn::Sqrt(a.vectors[i]))
RESTRAP_LANEWISE(PackMask, operator&&(const PackMask& a, const PackMask& b),
                 hn::And(a.vectors[i], b.vectors[i]))
RESTRAP_LANEWISE(Pack, choose(const PackMask& holds, const Pack& yes, const Pack& no),
                 hn::IfThenElse(holds.vectors[i], yes.vectors[i], no.vectors[i]))

#undef RESTRAP_OF_TWO
#undef RESTRAP_LANEWISE

HWY_INLINE void operator+=(Pack& a, const Pack& b) { a = a + b; }
HWY_INLINE void operator+=(Wide& a, const Pack& b) { a = a + b; }

HWY_INLINE bool any(const PackMask& holds) {
  auto somewhere = holds.vectors[0];
  for (size_t i = 1; i < Pack::kVectors; ++i) somewhere = hn::Or(somewhere, holds.vectors[i]);
  return !hn::AllFalse(Pack::Tag(), somewhere);
}

HWY_INLINE Pack excess(const Pack& whole, const Pack& part) {
  return choose(whole - part <= kRoundingShare * whole, 0.0, whole - part);
}

using restrap::excess;
using std::abs;
using std::floor;
using std::sqrt;
HWY_INLINE double min(double a, double b) { return b < a ? b : a; }
HWY_INLINE double max(double a, double b) { return a < b ? b : a; }
HWY_INLINE double choose(bool holds, double yes, double no) { return holds ? yes : no; }
HWY_INLINE bool any(bool holds) { return holds; }

}  // namespace restrap::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
