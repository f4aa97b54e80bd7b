#pragma once

#include <string>
#include <vector>

#include "data/formula/syntax.hpp"

namespace restrap {

/// A model such as `log(y) ~ . - id + a*b + I(x^2) + factor(dose)`. It always has an intercept.
struct ModelFormula {
  struct Factor {
    Syntax expression;
    std::string name;
    bool is_category = false;  ///< even if it holds numbers
  };
  /// The product of its factors. With none, it stands for the dot.
  using Product = std::vector<Factor>;

  explicit ModelFormula(std::string formula);

  bool has_dot() const;

  std::string text;
  Factor response;
  std::vector<Product> terms;
  std::vector<Factor> removed;  ///< columns that the dot leaves out
};

}  // namespace restrap
