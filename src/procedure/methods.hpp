#pragma once

#include <span>
#include <string_view>

#include "procedure/bootstrap.hpp"

namespace restrap {

/// A textbook interval method, on the design as stated.
struct Method {
  std::string_view name;
  Limits (*limits)(Bootstrap&);
  bool needs_errors = false;
  double passes = 0;  ///< its work beyond the bootstrap itself, as a multiple of that
};

std::span<const Method> interval_methods();

Limits bca_method(Bootstrap& bootstrap);
Limits studentized_method(Bootstrap& bootstrap, const Scale& scale);
Limits t_method(Bootstrap& bootstrap);
/// Student's interval on this scale, with the jackknife's standard error.
Limits jackknife_t_method(Bootstrap& bootstrap, const Scale& scale);

/// The degrees of freedom of the analytic standard error, by Welch and Satterthwaite's rule.
double degrees_of_freedom(Bootstrap& bootstrap);

}  // namespace restrap
