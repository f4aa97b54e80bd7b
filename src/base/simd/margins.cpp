#include "base/simd/margins.hpp"

#include <algorithm>
#include <array>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "base/simd/margins.cpp"
#include <hwy/foreach_target.h>
// These must follow the one above.
#include <hwy/contrib/math/math-inl.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace restrap::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;
using Reals = hn::ScalableTag<double>;

// Replaces each margin m with rule(m, exp(-|m|)).
template <class Rule>
HWY_INLINE void map_margins(std::span<double> margins, Rule rule) {
  const auto step = [&](double* at) HWY_ATTR {
    const auto margin = hn::LoadU(Reals(), at);
    const auto size = hn::Min(hn::Abs(margin), hn::Set(Reals(), 700));
    hn::StoreU(rule(margin, hn::Exp(Reals(), hn::Neg(size))), Reals(), at);
  };
  std::array<double, HWY_MAX_BYTES / sizeof(double)> last{};
  const size_t whole = margins.size() / last.size() * last.size();
  for (size_t at = 0; at < whole; at += last.size()) step(&margins[at]);
  const auto rest = margins.subspan(whole);
  if (rest.empty()) return;
  std::copy(rest.begin(), rest.end(), last.begin());
  step(last.data());
  std::copy_n(last.begin(), rest.size(), rest.begin());
}

void to_miss_chances(std::span<double> margins) {
  map_margins(margins, [](auto margin, auto odds) HWY_ATTR {
    const auto one = hn::Set(Reals(), 1);
    const auto is_right = hn::Gt(margin, hn::Zero(Reals()));
    return hn::Div(hn::IfThenElse(is_right, odds, one), hn::Add(one, odds));
  });
}

// A strip at a time, so that the second loop finds it in the cache.
void to_pulls(std::span<double> margins, std::span<const double> weights,
              double* HWY_RESTRICT curvatures) {
  constexpr size_t kStrip = 512;
  for (size_t first = 0; first < margins.size(); first += kStrip) {
    const size_t end = std::min(margins.size(), first + kStrip);
    to_miss_chances(margins.subspan(first, end - first));
    for (size_t at = first; at < end; ++at) {
      const double miss = margins[at];
      margins[at] = weights.empty() ? miss : miss * weights[at];
      curvatures[at] = margins[at] * (1 - miss);
    }
  }
}

void add_tile_derivatives(const Matrix& tile, std::span<const double> coefficients,
                          const double* weights, Matrix& sums) {
  constexpr size_t kRows = 64;
  constexpr size_t kParts = Matrix::kPadding;
  constexpr size_t kDoubles = HWY_MAX_BYTES / sizeof(double);
  const size_t k = coefficients.size();
  const double* columns = tile.data();
  const auto load = [](const double* from) HWY_ATTR { return hn::Load(Reals(), from); };
  alignas(64) std::array<double, kRows> residuals;
  alignas(64) std::array<double, kRows> curvatures;
  for (size_t at = 0; at < kRows; at += kDoubles) {
    auto margin = hn::Zero(Reals());
    for (size_t j = 0; j < k; ++j) {
      margin =
          hn::MulAdd(hn::Set(Reals(), coefficients[j]), load(columns + j * kRows + at), margin);
    }
    hn::Store(margin, Reals(), &residuals[at]);
  }
  to_pulls(residuals, {weights, kRows}, curvatures.data());
  const auto add_dot = [&](const double* a, const double* b, double* out) HWY_ATTR {
    for (size_t part = 0; part < kParts; part += kDoubles) {
      auto sum = load(out + part);
      for (size_t at = part; at < kRows; at += kParts)
        sum = hn::MulAdd(load(a + at), load(b + at), sum);
      hn::Store(sum, Reals(), out + part);
    }
  };
  double* second = sums[k].data();
  for (size_t a = 0; a < k; ++a) {
    add_dot(residuals.data(), columns + a * kRows, sums[a].data());
    alignas(64) std::array<double, kRows> bent;
    for (size_t at = 0; at < kRows; ++at) bent[at] = curvatures[at] * columns[a * kRows + at];
    for (size_t b = 0; b <= a; ++b, second += kParts)
      add_dot(bent.data(), columns + b * kRows, second);
  }
}

void to_log_losses(std::span<double> margins) {
  map_margins(margins, [](auto margin, auto odds) HWY_ATTR {
    return hn::Sub(hn::Log1p(Reals(), odds), hn::Min(margin, hn::Zero(Reals())));
  });
}

}  // namespace
}  // namespace restrap::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace restrap {

HWY_EXPORT(to_miss_chances);
HWY_EXPORT(to_pulls);
HWY_EXPORT(add_tile_derivatives);
HWY_EXPORT(to_log_losses);

void to_miss_chances(std::span<double> margins) { HWY_DYNAMIC_DISPATCH(to_miss_chances)(margins); }

void to_pulls(std::span<double> margins, std::span<const double> weights,
              std::span<double> curvatures) {
  HWY_DYNAMIC_DISPATCH(to_pulls)(margins, weights, curvatures.data());
}

void add_tile_derivatives(const Matrix& tile, std::span<const double> coefficients,
                          const double* weights, Matrix& sums) {
  HWY_DYNAMIC_DISPATCH(add_tile_derivatives)(tile, coefficients, weights, sums);
}

void to_log_losses(std::span<double> margins) { HWY_DYNAMIC_DISPATCH(to_log_losses)(margins); }

}  // namespace restrap
#endif
