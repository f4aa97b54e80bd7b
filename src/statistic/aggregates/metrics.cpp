#include <algorithm>
#include <cmath>

#include "statistic/leaves/ranked_leaf.hpp"
#include "statistic/metric.hpp"

namespace restrap {
namespace {

template <double (*kRule)(double truth, double prediction)>
Values of_rows(const Values& truth, const Values& prediction) {
  std::vector<double> values(truth.size());
  for (size_t row = 0; row < values.size(); ++row) values[row] = kRule(truth[row], prediction[row]);
  return values;
}

Values truths(const Values& truth, const Values& /*prediction*/) { return truth; }
Values predictions(const Values& /*truth*/, const Values& prediction) { return prediction; }

double is_right(double truth, double prediction) { return truth == prediction ? 1 : 0; }
double is_wrong(double truth, double prediction) { return truth == prediction ? 0 : 1; }
double both_positive(double truth, double prediction) { return truth * prediction; }
double either_positive(double truth, double prediction) { return std::max(truth, prediction); }
double squared_error(double truth, double prediction) { return square(truth - prediction); }
double absolute_error(double truth, double prediction) { return std::abs(truth - prediction); }

// A chance is kept a rounding error away from 0 and 1, as scikit-learn keeps it.
double surprise(double truth, double chance) {
  return -std::log(std::clamp(truth == 1 ? chance : 1 - chance, kEpsilon, 1 - kEpsilon));
}

// Losses are not centred, so that a mean of zeros is exactly 0.
Term total_of(Part& part, const Variable& column) {
  return part.sum({column.scaled()}) / column.scaled().divisor;
}

Term mean_loss(Part& part, const Arguments& of) { return total_of(part, of.x) / part.count(); }
Term root_mean_loss(Part& part, const Arguments& of) { return sqrt(mean_loss(part, of)); }
Term share_of(Part& part, const Arguments& of) {
  return total_of(part, of.x) / total_of(part, of.y);
}

Term dice_of(Part& part, const Arguments& of) {
  return 2.0 * total_of(part, of.x) / (total_of(part, of.x) + total_of(part, of.y));
}

Term explained(Part& part, const Arguments& of) {
  const Term variance = aggregates::var(part, {of.y, of.y, 0});
  return 1.0 - total_of(part, of.x) / (variance * (part.count() - 1.0));
}

template <RankScore kScore>
Term ranked(Part& part, const Arguments& of) {
  return part.add(std::make_unique<RankedLeaf>(kScore, of.x.values(), of.y.ranking()));
}

}  // namespace

std::span<const Metric> metrics() {
  using enum Metric::Takes;
  using enum Metric::Form;
  constexpr Metric::Column kHits = of_rows<both_positive>;
  constexpr Metric::Column kSquares = of_rows<squared_error>;
  // clang-format off
  static const std::vector<Metric> all = {
      {"auc", "auc(truth, score)", scores, ranks,
       {truths, predictions}, ranked<RankScore::auc>, false, 0, 1},
      {"average_precision", "average_precision(truth, score)", scores, ranks,
       {truths, predictions}, ranked<RankScore::average_precision>, false, 0, 1},
      {"accuracy", "accuracy(truth, predicted)", classes, mean,
       {of_rows<is_right>}, mean_loss, false, 0, 1},
      {"error", "error(truth, predicted)", classes, mean,
       {of_rows<is_wrong>}, mean_loss, true, 0, 1},
      {"precision", "precision(truth, predicted)", decisions, share,
       {kHits, predictions}, share_of, false, 0, 1},
      {"recall", "recall(truth, predicted)", decisions, share,
       {kHits, truths}, share_of, false, 0, 1},
      {"f1", "f1(truth, predicted)", decisions, dice,
       {kHits, of_rows<either_positive>}, dice_of, false, 0, 1},
      {"mcc", "mcc(truth, predicted)", decisions, other,
       {truths, predictions}, aggregates::cor, false, -1, 1},
      {"brier", "brier(truth, chance)", probabilities, mean,
       {kSquares}, mean_loss, true, 0, 1},
      {"log_loss", "log_loss(truth, chance)", probabilities, mean,
       {of_rows<surprise>}, mean_loss, true, 0, kInfinity},
      {"mse", "mse(truth, predicted)", numbers, mean,
       {kSquares}, mean_loss, true, 0, kInfinity},
      {"rmse", "rmse(truth, predicted)", numbers, root_mean,
       {kSquares}, root_mean_loss, true, 0, kInfinity},
      {"mae", "mae(truth, predicted)", numbers, mean,
       {of_rows<absolute_error>}, mean_loss, true, 0, kInfinity},
      {"r2", "r2(truth, predicted)", numbers, other,
       {kSquares, truths}, explained, false, -kInfinity, 1},
  };
  // clang-format on
  return all;
}

}  // namespace restrap
