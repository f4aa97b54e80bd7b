#pragma once

#include <string>

#include "statistic/evaluator.hpp"

namespace restrap {

std::string contrast_name(bool studentized, bool uses_logs, bool is_of_means);

/// Compares two groups' statistics, lane by lane: their difference, or their log ratio with the
/// sign of that, perhaps over its standard error.
class Contrast {
 public:
  /// The evaluators hold the observed statistics. Logs are used only if those have one sign.
  /// `rounding` is how far the data's own rounding may move one.
  Contrast(bool wants_logs, bool studentized, const Evaluator& reference, const Evaluator& other,
           double rounding);

  void operator()(const Evaluator& reference, const Evaluator& other, size_t lanes,
                  LaneValues& out) const;

  bool uses_logs() const { return sign_ != 0; }
  /// How far rounding may move the contrast.
  double rounding() const { return rounding_ / unit_; }
  std::string name(bool is_of_means) const {
    return contrast_name(studentized_, uses_logs(), is_of_means);
  }

 private:
  double error(const Evaluator& reference, const Evaluator& other, size_t lane) const;

  bool studentized_;
  double sign_ = 0;
  double scale_ = 1;  ///< keeps the squares of errors in range
  double rounding_;
  double unit_ = 1;
};

}  // namespace restrap
