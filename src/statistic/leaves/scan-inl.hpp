// Highway includes this once for each instruction set, so its guard toggles.
#if defined(RESTRAP_STATISTIC_SCAN_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef RESTRAP_STATISTIC_SCAN_INL
#undef RESTRAP_STATISTIC_SCAN_INL
#else
#define RESTRAP_STATISTIC_SCAN_INL
#endif

#include <type_traits>

#include "base/simd/pack-inl.hpp"
#include "design/schemes/wide_draw.hpp"
#include "statistic/leaves/leaf.hpp"

// A scan of the rows is written once, as a template on D, for a Draw and for a WideDraw.
HWY_BEFORE_NAMESPACE();
namespace restrap::HWY_NAMESPACE {

/// A number for each resample of a draw: in registers, and in memory.
template <class D>
using Real = std::conditional_t<std::is_same_v<D, Draw>, double, Pack>;
template <class D>
using Cell = std::conditional_t<std::is_same_v<D, Draw>, double, Wide>;

/// Rounded down. 0.29 of 100 is 29, although the doubles' product falls just short.
template <class R>
HWY_INLINE R whole_share(double share, const R& n) {
  return floor(share * n * (1 + 4 * kEpsilon));
}

/// A leaf made of two templates of `Scan`: `of(draw)` gives the value, and `without_each(draw,
/// out)` gives it too, and fills in the value without one copy of each row.
template <class Scan>
class ScanLeaf : public Leaf {
 public:
  double value(const Draw& draw) const override { return scan().of(draw); }

  bool without_each_row(const Draw& draw, std::span<double> out) const override {
    if (draw.size < 2) return false;
    scan().without_each(draw, out);
    return true;
  }

  bool side_by_side(const WideDraw& draw, Wide& values, std::span<Wide> influence) const override {
    // `without_each` may take the value from that of one row fewer, which needs whole weights.
    const bool needs_own_pass = influence.empty() || draw.weights.factors != nullptr;
    if (needs_own_pass) values = scan().of(draw);
    if (influence.empty()) return true;
    if (any(draw.size < 2.0)) return false;
    Pack whole = scan().without_each(draw, influence);
    if (needs_own_pass) whole = values;
    const Pack scale = (draw.size - 1.0) / draw.size;  // as in unit_influence
    for (size_t row = 0; row < influence.size(); ++row) {
      influence[row] = choose(draw.weights[row] > 0.0, (whole - influence[row]) * scale, 0.0);
    }
    values = whole;
    return true;
  }

 private:
  const Scan& scan() const { return static_cast<const Scan&>(*this); }
};

}  // namespace restrap::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
