#pragma once

#include <span>
#include <string>
#include <vector>
#include "data/response.hpp"

#include "base/linalg/algebra.hpp"
#include "restrap/error.hpp"

namespace restrap {

/// A model's columns: 1 for the intercept, and then each feature less its origin.
struct Features {
  Matrix x;
  std::vector<std::string> names;
  Vector origins;  ///< typical values, which keep sums of products precise
  /// The columns of each category that is a term by itself. They hold 0 or 1, with origins of 0.
  std::vector<Range> categories{};

  /// Whether each column is one of those.
  std::vector<bool> indicators() const;
};

/// Why a model has no fit, and the columns that are to blame.
struct Unfit {
  enum class Cause : uint8_t { collinear, separated };

  Cause cause;
  std::vector<size_t> columns;
};

/// The same for the user, or any other way in which some rows allow no fit.
class NoFit : public Error {
 public:
  using Error::Error;
};

/// Throws NoFit. `where` names the rows, and `remedy` is another way out, or empty.
[[noreturn]] void refuse(const Unfit& unfit, std::span<const std::string> names,
                         std::string_view where, std::string_view remedy);

}  // namespace restrap
