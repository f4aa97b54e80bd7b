#pragma once

#include <span>
#include <string>
#include <string_view>

#include "inference/p_values.hpp"
#include "method/bootstrap/bootstrap.hpp"

namespace restrap {

/// An interval, with what the record says of it.
struct Choice {
  std::string method;
  std::string reason;
  Limits limits;
  /// The test that the interval inverts, if that is exact, for a null value.
  std::function<PValues(double)> exact_test{};
};

/// A textbook interval method, on the design as stated.
struct Method {
  std::string_view name;
  Limits (*limits)(Resampled&);
  bool needs_errors = false;
  double passes = 0;  ///< its work beyond the bootstrap itself, as a multiple of that
};

std::span<const Method> interval_methods();
/// Null if there is none of that name.
const Method* find_method(std::string_view name);

Limits bca_method(Resampled& bootstrap);
Limits studentized_method(Resampled& bootstrap, const Scale& scale,
                          Sides sides = Sides::equal_tails);

/// Student's interval on this scale, with this standard error of the estimate.
Limits t_method_on(Bootstrap& bootstrap, const Scale& scale, double error);
/// Student's interval on this scale, with the jackknife's standard error.
Limits jackknife_t_method(Bootstrap& bootstrap, const Scale& scale);

}  // namespace restrap
