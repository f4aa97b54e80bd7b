// Without its row the features' variances, and so the penalty, are smaller by a diagonal E. That
// adds a Neumann series to the usual formula, which is summed until a bound on the rest is lost in
// rounding. Each term moves the coefficients by v + a u, where u is the inverse times the row.
#include "base/linalg/leverages.hpp"

#include "base/linalg/products.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "base/linalg/leverages.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace restrap::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;
using Reals = hn::ScalableTag<double>;
using Vec = hn::Vec<Reals>;
using Scratch = Leverages::Scratch;

constexpr size_t kDoubles = HWY_MAX_BYTES / sizeof(double);

HWY_INLINE Vec all(double value) { return hn::Set(Reals(), value); }

HWY_INLINE Vec load(const Matrix& lanes, size_t row, size_t at) {
  return hn::Load(Reals(), lanes.data() + row * kLanes + at);
}

// Entry j of E.
HWY_INLINE Vec shrink_of(const WholeRidge& whole, const Scratch& scratch, size_t j, size_t at) {
  const Vec gap = hn::Sub(load(scratch.z, j, at), all(whole.means[j]));
  return hn::Mul(hn::Mul(gap, gap), all(whole.shrinkage));
}

struct Sums {
  Vec zu, zv, trace, ueu, uev, vev;
};

HWY_INLINE Sums sums_of(const WholeRidge& whole, const Scratch& scratch, const Matrix& lanes,
                        size_t at) {
  Sums sums{all(0), all(0), all(0), all(0), all(0), all(0)};
  for (size_t j = 0; j < scratch.z.rows(); ++j) {
    const Vec u = load(scratch.u, j, at);
    const Vec v = load(lanes, j, at);
    const Vec shrink = shrink_of(whole, scratch, j, at);
    sums.zu = hn::MulAdd(load(scratch.z, j, at), u, sums.zu);
    sums.zv = hn::MulAdd(load(scratch.z, j, at), v, sums.zv);
    sums.trace = hn::MulAdd(shrink, all(whole.inverse[j][j]), sums.trace);
    sums.ueu = hn::MulAdd(hn::Mul(shrink, u), u, sums.ueu);
    sums.uev = hn::MulAdd(hn::Mul(shrink, u), v, sums.uev);
    sums.vev = hn::MulAdd(hn::Mul(shrink, v), v, sums.vev);
  }
  return sums;
}

// Adds one term to the predictions. `along` has its a, and gets the next one's; for the first term
// it has the responses. Returns whether the rest is negligible in every lane.
HWY_INLINE bool add_term(const WholeRidge& whole, const Scratch& scratch, bool is_first,
                         bool is_last, LaneValues& along, LaneValues& next, LaneValues& out) {
  bool is_settled = true;
  for (size_t at = 0; at < kLanes; at += kDoubles) {
    const Sums sums = sums_of(whole, scratch, is_first ? scratch.first : scratch.change, at);
    const Vec left = hn::Sub(all(1), sums.zu);
    const Vec gain = hn::Div(all(1), left);
    Vec a = hn::Load(Reals(), &along[at]);
    if (is_first) a = hn::Mul(hn::Sub(sums.zv, a), gain);
    const Vec before = is_first ? hn::MulAdd(sums.zu, a, sums.zv) : hn::Load(Reals(), &out[at]);
    const Vec pulled = hn::MulAdd(a, sums.ueu, sums.uev);
    const Vec size = hn::MulAdd(a, hn::Add(pulled, sums.uev), sums.vev);
    const Vec ratio = hn::Mul(sums.trace, gain);
    const Vec rest = hn::Mul(hn::Add(ratio, ratio), gain);
    const auto is_large =
        hn::Gt(hn::Mul(hn::Mul(rest, rest), hn::Mul(sums.ueu, size)), all(square(whole.tolerance)));
    auto is_lost = hn::Or(hn::Lt(left, all(whole.least_left)), hn::Gt(ratio, all(0.5)));
    if (is_last) is_lost = hn::Or(is_lost, is_large);
    is_settled = is_settled && hn::AllFalse(Reals(), hn::AndNot(is_lost, is_large));
    hn::Store(a, Reals(), &along[at]);
    hn::Store(hn::Mul(pulled, gain), Reals(), &next[at]);
    hn::Store(hn::IfThenElse(is_lost, all(kNaN), hn::MulAdd(pulled, gain, before)), Reals(),
              &out[at]);
  }
  return is_settled;
}

void sum_series(const WholeRidge& whole, Scratch& scratch, LaneValues& out) {
  constexpr int kMostTerms = 12;
  LaneValues along = out;
  LaneValues next;
  for (int term = 1; !add_term(whole, scratch, term == 1, term == kMostTerms, along, next, out);
       ++term) {
    const Matrix& v = term == 1 ? scratch.first : scratch.change;
    for (size_t j = 0; j < v.rows(); ++j) {
      for (size_t at = 0; at < kLanes; at += kDoubles) {
        const Vec moved =
            hn::MulAdd(hn::Load(Reals(), &along[at]), load(scratch.u, j, at), load(v, j, at));
        hn::Store(hn::Mul(shrink_of(whole, scratch, j, at), moved), Reals(), &scratch.pull[j][at]);
      }
    }
    set_product(whole.inverse.all(), scratch.pull.all(), scratch.change.from());
    along = next;
  }
}

}  // namespace
}  // namespace restrap::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace restrap {

HWY_EXPORT(sum_series);

Leverages::Leverages(const WholeRidge& whole) : whole_(whole) {
  const Matrix lanes(whole.means.size(), kLanes);
  scratch_ = {lanes, lanes, lanes, lanes, lanes};
  for (size_t j = 0; j < lanes.rows(); ++j) {
    std::ranges::fill(scratch_.first[j], whole.coefficients[j]);
  }
}

void Leverages::predict(const Matrix& x, RowList rows, LaneValues& y) {
  if (rows.size() < kLanes) scratch_.z.clear();
  rows_to_columns(x.all(), rows, scratch_.z.from());
  set_product(whole_.inverse.all(), scratch_.z.all(), scratch_.u.from());
  HWY_DYNAMIC_DISPATCH(sum_series)(whole_, scratch_, y);
}

}  // namespace restrap
#endif
