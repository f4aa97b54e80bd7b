#include "method/permutation/contrast.hpp"

#include <algorithm>
#include <cmath>

#include "method/permutation/scores.hpp"

namespace restrap {

Contrast::Contrast(bool wants_logs, bool studentized, const Evaluator& reference,
                   const Evaluator& other, double rounding)
    : studentized_(studentized) {
  const double a = reference.values()[0];
  const double b = other.values()[0];
  if (wants_logs && a != 0 && b != 0 && (a < 0) == (b < 0)) sign_ = a < 0 ? -1 : 1;
  const double size = std::abs(reference.deviations()[0]) + std::abs(other.deviations()[0]);
  rounding_ = uses_logs() ? 16 * kEpsilon : 16 * kEpsilon * size + 2 * rounding;
  if (!studentized) return;
  if (!uses_logs()) scale_ = shrinking_power(std::max(reference.errors()[0], other.errors()[0]));
  const double observed_error = error(reference, other, 0);
  unit_ = observed_error > 0 ? observed_error : kInfinity;
}

double Contrast::error(const Evaluator& reference, const Evaluator& other, size_t lane) const {
  const auto term = [&](const Evaluator& group) {
    return square(uses_logs() ? group.errors()[lane] / group.values()[lane]
                              : group.errors()[lane] * scale_);
  };
  return std::sqrt(term(reference) + term(other)) / scale_;
}

void Contrast::operator()(const Evaluator& reference, const Evaluator& other, size_t lanes,
                          LaneValues& out) const {
  apply(Op::subtract, other.deviations().data(), reference.deviations().data(), out.data(), lanes);
  for (size_t lane = 0; uses_logs() && lane < lanes; ++lane) {
    // A statistic that reaches 0, or passes it, is as far from the other as can be.
    const auto size = [&](const Evaluator& group) {
      return std::max(sign_ * group.values()[lane], 0.0);
    };
    out[lane] = sign_ * std::log(size(other) / size(reference));
  }
  for (size_t lane = 0; studentized_ && lane < lanes; ++lane) {
    if (!std::isinf(out[lane]))
      out[lane] = studentize(out[lane], error(reference, other, lane), rounding_);
  }
}

std::string contrast_name(bool studentized, bool uses_logs, bool is_of_means) {
  if (studentized && is_of_means && !uses_logs) return "Welch t";
  return std::string(studentized ? "studentized " : "") + (uses_logs ? "log ratio" : "difference");
}

}  // namespace restrap
