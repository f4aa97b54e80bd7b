#pragma once

#include <optional>
#include "model/dataset.hpp"

#include "base/support/progress.hpp"
#include "model/predictor.hpp"

namespace restrap {

/// Everything that is learnt from the training rows: which features, their scales, the penalty and
/// the fit. For classes, the linear kinds are logistic.
struct Pipeline {
  enum class Kind : uint8_t { unpenalised, ridge, lasso, centroid, neighbours };

  Kind kind = Kind::unpenalised;
  std::optional<double> penalty{};  ///< chosen by inner folds if absent
  size_t neighbours = 5;
  size_t select = 0;  ///< 0 keeps all features

  bool chooses_penalty() const { return (kind == Kind::ridge || kind == Kind::lasso) && !penalty; }
  /// Whether each category needs a column, so that none is singled out as the reference.
  bool codes_every_level() const { return kind != Kind::unpenalised; }
};

/// A pipeline with the data that it borrows.
struct Problem {
  Pipeline pipeline;
  const Features& features;
  const Response& response;
  const Grouping& grouping;
  Key key;  ///< of the inner folds
  Progress& progress;
};

Predictor predictor_for(const Problem& problem);

/// The training rows' mean or share of positives, and the whole data's most common class. The
/// training rows' own would be wrong every time in a balanced leave-one-out.
Predictor featureless_predictor(const Response& response);

}  // namespace restrap
