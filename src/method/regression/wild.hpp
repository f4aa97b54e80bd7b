#pragma once

#include <cmath>

#include "base/random/generator.hpp"
#include "engine/resample.hpp"
#include "inference/p_values.hpp"
#include "model/linear/regression.hpp"

namespace restrap {

/// One weight for each unit in each draw: all the patterns, if there are no more than `most`.
class WildWeights {
 public:
  enum class Kind : uint8_t { rademacher, webb };

  WildWeights(Kind kind, size_t units, size_t most, const Key& key);

  /// How many patterns there are; infinite past 1e308.
  double patterns() const { return std::pow(values_.size(), units_); }
  double log10_patterns() const { return static_cast<double>(units_) * std::log10(values_.size()); }
  size_t draws() const { return draws_; }
  bool is_exact() const { return patterns() <= static_cast<double>(draws_); }

  Streams streams_of(size_t batch) const { return {key_, Purpose::residuals, batch}; }
  /// A row for each of the next `units`, with a draw of the batch in each lane. If all patterns are
  /// taken, those are all the units.
  void fill(size_t batch, size_t units, Streams& streams, Matrix& out,
            std::vector<uint32_t>& scratch) const;

 private:
  Vector values_;
  size_t units_;
  size_t draws_;
  Key key_;
  Matrix runs_;  ///< one random index picks a row, which has the weights of that many lanes
};

/// The wild bootstrap-t of one least-squares coefficient. A draw's estimate is linear in the null
/// value and its variance quadratic, so one pass serves every null.
class WildBootstrap {
 public:
  /// `error` is the coefficient's HC1 or CR1 standard error.
  WildBootstrap(const Regression& regression, size_t coefficient, double error,
                const WildWeights& weights, const Workers& workers);

  /// With the residuals of the fit itself.
  Replicates unrestricted() const;
  /// The t statistics with the residuals of a fit that has this value imposed.
  Vector statistics(double null) const;
  PValues test(double null) const;

 private:
  double estimate_;
  double error_;
  double unit_;
  double correction_;
  bool is_exact_;
  /// A column for each draw, as `studentize_at` takes them. At a distance d from the estimate, in
  /// units of `unit_`, they give its change and its variance.
  Matrix terms_;
};

}  // namespace restrap
