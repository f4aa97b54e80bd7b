// The folds descend from the whole data's fit.
#include <cmath>
#include <memory>

#include "base/linalg/row_passes.hpp"
#include "model/fits.hpp"
#include "model/linear/least_squares.hpp"
#include "model/logistic/logistic_folds.hpp"
#include "model/preparation.hpp"

namespace restrap {
namespace {

// Indicators are not centred, so that they stay mostly zeros. That moves only the intercept.
Matrix scaled_rows(const Features& features) {
  Scaling scaling(features.x, RowList::all_of(features.x));
  for (const Range category : features.categories) {
    std::ranges::fill(category.of(scaling.centres[0]), 0);
  }
  return scaling.applied(features.x, RowList::all_of(features.x));
}

struct WholeFit {
  explicit WholeFit(const Problem& of)
      : problem(of),
        penalty(of.pipeline.penalty.value_or(0)),
        rows(signed_rows(scaled_rows(of.features), of.response.values)),
        fit(fit_logistic(rows, {}, penalty, Vector(rows.columns()))),
        folds(rows, fit.coefficients) {
    if (penalty > 0) spreads.emplace(of.features.x);
  }

  // On the whole data's scale, a fold's penalties go with its variances.
  std::optional<Vector> penalties_without(RowList held) const {
    if (!spreads) return Vector();
    const auto rest = spreads->without(held);
    if (!rest) return std::nullopt;
    Vector penalties(rows.columns());
    for (size_t j = 1; j < penalties.size(); ++j) {
      const double variance = spreads->variance(j);
      penalties[j] = penalty * (variance > 0 ? rest->variance(j) / variance : 1);
    }
    return penalties;
  }

  void predict(const Vector& coefficients, RowList test, Predicted out) const {
    row_products(rows, test, padded_row(coefficients).data(), out.scores);
    for (size_t i = 0; i < test.size(); ++i) out.scores[i] *= rows[test[i]][0];
    to_chances(out.scores);
    out.decide();
  }

  void descend(const Round& round, Range some, Predictions& out, std::span<uint8_t> done) const {
    std::vector<LogisticFolds::Fold> asked;
    std::vector<size_t> places;
    for (size_t fold = some.begin; fold < some.end; ++fold) {
      auto penalties = penalties_without(round.test(fold));
      if (!penalties) continue;
      asked.push_back({round.test(fold), std::move(*penalties)});
      places.push_back(fold);
    }
    const std::vector<Vector> fits = folds.fit(asked, done.size(), problem.progress);
    for (size_t i = 0; i < fits.size(); ++i) {
      if (fits[i].empty()) continue;
      predict(fits[i], asked[i].held, part_of(out, round.folds[places[i]]));
      done[places[i]] = 1;
    }
  }

  // Without a penalty, the features' scales play no part, so the whole data's serve any rows.
  bool refit(RowList train, RowList test, Predicted out) const {
    Matrix own(train.size(), rows.columns());
    copy_rows(rows, train, own.from());
    const LogisticFit found = fit_logistic(own, {}, 0, fit.coefficients);
    const bool is_precise =
        found.curvature && std::ranges::min(diagonal_of(found.curvature->upper())) >
                               std::sqrt(kWellConditioned * static_cast<double>(train.size()));
    if (is_precise) predict(found.coefficients, test, out);
    return is_precise;
  }

  Problem problem;
  double penalty;
  Matrix rows;
  LogisticFit fit;
  LogisticFolds folds;
  std::optional<ColumnVariances> spreads;
};

}  // namespace

Predictor::Shortcut logistic_shortcut(const Problem& problem) {
  const auto whole = std::make_shared<const WholeFit>(problem);
  if (!whole->fit.curvature) return {};
  return [whole](const Round& round, const Loop& loop, Predictions& out, std::span<uint8_t> done) {
    if (round.training == Round::Training::all) {
      whole->predict(whole->fit.coefficients, round.held, part_of(out, round.folds[0]));
      done[0] = 1;
    } else if (round.training == Round::Training::rest) {
      loop(done.size(), LogisticFolds::kAtOnce,
           [&](Range folds) { whole->descend(round, folds, out, done); });
    } else if (whole->penalty == 0) {
      loop(done.size(), 1, [&](Range folds) {
        whole->problem.progress.poll();
        const size_t fold = folds.begin;
        const Predicted place = part_of(out, round.folds[fold]);
        done[fold] = whole->refit(round.train(fold), round.test(fold), place) ? 1 : 0;
      });
    }
  };
}

}  // namespace restrap
