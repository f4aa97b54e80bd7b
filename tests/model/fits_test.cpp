// Each model and shortcut against a plain refit on the same folds.
#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>

#include "base/linalg/products.hpp"
#include "helpers/assertions.hpp"
#include "helpers/plain_fits.hpp"
#include "model/linear/lasso.hpp"
#include "model/preparation.hpp"
#include "restrap/restrap.hpp"

namespace restrap::testing {
namespace {

Numbers above_zero(Numbers values) {
  for (double& value : values) value = value > 0 ? 1 : 0;
  return values;
}

void expect_plain_refit(const Columns& x, const Numbers& y, bool logistic, double ridge,
                        const std::vector<std::string>& folds, double tolerance = 1e-9) {
  const auto table = table_of(x, {{"y", y}});
  Options options{.folds = folds, .metric = {"mse"}, .seed = 1};
  if (folds.back() == "oob") options.resamples = 4;
  const Record plain = cv(table, "y", {plain_learner(x, logistic, ridge)}, options);
  if (ridge > 0) std::tie(options.model, options.penalty) = std::pair(Texts{"ridge"}, ridge);
  const Record fast = cv(table, {"y ~ ."}, options);
  EXPECT_TRUE(all_near(held_out_predictions(fast), held_out_predictions(plain), tolerance))
      << ridge;
  const double training = plain.results[0].validation->training;
  EXPECT_TRUE(near(fast.results[0].validation->training, training, 1000 * tolerance));
}

TEST(ModelFits, LeastSquaresAndRidgeEqualARefitThatScalesEachFold) {
  for (const size_t rows : {20, 150}) {
    Columns x = normal_columns(rows, 4, rows);
    x[1] = affine(x[1], 1e4, 1e7);
    x[2] = lognormal(rows, 5);
    const Numbers y = plus(plus(x[0], x[2]), normal(rows, 3));
    for (const double ridge : {0.0, 0.01, 3.0, 500.0})
      expect_plain_refit(x, y, false, ridge, {"5", "loo", "oob"});
  }
}

TEST(ModelFits, IllConditionedDesignsEqualARefit) {
  for (const double ridge : {0.0, 1e-4}) {
    expect_plain_refit(longley_features(), longley_response(), false, ridge, {"4", "loo"}, 1e-10);
  }
  Columns powers(7, sequence(40));
  for (size_t j = 0; j < powers.size(); ++j) {
    for (double& value : powers[j]) value = std::pow(1 + value / 40, j + 1);
  }
  expect_plain_refit(powers, normal(40, 1), false, 0, {"5", "loo"}, 1e-6);
}

TEST(ModelFits, AnOutlierInTheTestFoldLeavesNoTraceInTheFit) {
  Columns x = normal_columns(30, 2, 1);
  const Numbers y = plus(x[0], normal(30, 2));
  x[1][7] = 1e9;
  expect_plain_refit(x, y, false, 0, {"5", "loo"});
  expect_plain_refit(x, y, false, 2, {"5", "loo"});
}

TEST(ModelFits, LogisticEqualsARefit) {
  Columns x = normal_columns(90, 3, 1);
  const Numbers y = above_zero(plus(x[0], normal(90, 2)));
  x[1] = affine(x[1], 300, 5000);
  for (const double ridge : {0.0, 4.0})
    expect_plain_refit(x, y, true, ridge, {"3", "20", "oob"}, 1e-8);
  expect_plain_refit(x, y, true, 0, {"loo"}, 1e-8);
}

TEST(ModelFits, RidgeWithMoreFeaturesThanRowsEqualsARefit) {
  const Columns x = normal_columns(15, 24, 1);
  expect_plain_refit(x, plus(x[0], x[1]), false, 2, {"3"});
  expect_plain_refit(x, above_zero(x[0]), true, 2, {"3"}, 1e-8);
}

// The slope of the loss is the penalty where a coefficient is not 0, and no more where it is.
void expect_lasso_optimum(const Matrix& x, const Response& y, const Numbers& at, double penalty) {
  Numbers misses = times(x, at);
  for (size_t row = 0; row < misses.size(); ++row) {
    const double fitted = y.classes > 0 ? 1 / (1 + std::exp(-misses[row])) : misses[row];
    misses[row] = (y.values[row] - fitted) / static_cast<double>(misses.size());
  }
  const Numbers slopes = times(misses, x);
  EXPECT_NEAR(slopes[0], 0, 1e-9);
  for (size_t j = 1; j < at.size(); ++j) {
    if (at[j] != 0) {
      EXPECT_NEAR(slopes[j], std::copysign(penalty, at[j]), 1e-9);
    }
    EXPECT_LE(std::abs(slopes[j]), penalty + 1e-9);
  }
}

TEST(ModelFits, TheLassoMeetsItsOptimalityConditions) {
  for (const size_t width : {6, 200}) {
    const Columns columns = normal_columns(40, width, width);
    Matrix raw(40, width + 2);
    for (size_t row = 0; row < 40; ++row) {
      raw[row][0] = 1;
      for (size_t j = 0; j <= width; ++j)
        raw[row][j + 1] = columns[j % width][row] + columns[1][row];
    }
    const Matrix x = prepare(raw, first_rows(40), {}).train;
    const Numbers y = plus(plus(columns[0], columns[2]), normal(40, 9));
    for (const Response& response : {Response{y, 0}, Response{above_zero(y), 2}}) {
      Progress progress;
      const Numbers penalties = {5, 0.1, 0.004};
      const auto path =
          width < 40 && response.classes == 0
              ? lasso_path(cross_products(x, RowList::all_of(x), {y}), penalties, progress)
              : lasso_path(x, response, penalties, progress);
      for (size_t step = 0; step < path.size(); ++step)
        expect_lasso_optimum(x, response, path[step], penalties[step]);
    }
  }
}

// Selecting every feature changes nothing but the route: each inner fold is then scaled and fitted
// row by row, and no fold is taken away from the whole.
TEST(ModelFits, CrossProductsChooseAndFitAsTheRowsDo) {
  const Columns x = normal_columns(120, 3, 1);
  const Numbers y = plus(x[0], affine(normal(120, 2), 2, 50));
  const Numbers day = sequence(120);
  Texts site = runs(120, 4);
  site[7] = "island";
  const auto table = table_of(x, {{"y", y}, {"site", site}, {"day", day}});
  for (Options options :
       {Options{.model = {"ridge"}}, Options{.model = {"lasso"}, .folds = {"3"}},
        Options{.time = "day", .model = {"ridge"}}, Options{.model = {"lasso"}, .penalty = 0.1},
        Options{.model = {"ridge"}, .folds = {"5", "loo"}, .penalty = 0.5}}) {
    options.seed = 1;
    const Numbers direct = held_out_predictions(cv(table, {"y ~ . - day"}, options));
    options.select = 3 + 31;
    EXPECT_TRUE(all_near(direct, held_out_predictions(cv(table, {"y ~ . - day"}, options))));
  }
}

TEST(ModelFits, ManyLevelsEqualARefitOfTheirIndicators) {
  Columns x = normal_columns(400, 1, 1);
  const Numbers y = plus(x[0], normal(400, 2));
  const Texts site = runs(400, 10);
  const Data data = {{"y", y}, {"x", x[0]}, {"site", site}};
  const Record fast = cv(data, Texts{"y ~ ."}, Options{.seed = 1});
  const Record whole = regress(data, "y ~ .", {.method = "jackknife"});
  for (size_t first = 10; first < 400; first += 10) {
    std::fill_n(&x.emplace_back(400)[first], 10, 1);
  }
  const Record plain = cv(data, "y", {plain_learner(x)}, Options{.seed = 1});
  EXPECT_TRUE(all_near(held_out_predictions(fast), held_out_predictions(plain)));
  Numbers estimates;
  for (const Result& result : whole.results) estimates.push_back(result.estimate);
  EXPECT_TRUE(all_near(estimates, plain_fit(x, all_rows(400), y)));
}

TEST(ModelFits, AChosenPenaltyFindsSparseSignalAndIgnoresNoise) {
  const Columns x = normal_columns(60, 150, 1);
  const auto r2_of = [&](const Numbers& y, const char* model) {
    const Options options{.model = {model}, .folds = {"4"}, .metric = {"r2"}, .seed = 1};
    return cv(table_of(x, {{"y", y}}), {"y ~ ."}, options).results[0].estimate;
  };
  EXPECT_GT(r2_of(plus(affine(x[5], 4, 0), normal(60, 2)), "lasso"), 0.85);
  for (const char* model : {"lasso", "ridge"}) EXPECT_NEAR(r2_of(normal(60, 3), model), -0.1, 0.2);
}

TEST(ModelFits, NeighboursThatTieShareTheirVote) {
  const Numbers x = {0, 1, 2, 3, 10};
  const Numbers y = {1, 2, 7, 10, 50};
  const Record record = cv({{"x", x}, {"y", y}}, {"y ~ x"}, {.model = {"knn:1"}, .folds = {"loo"}});
  EXPECT_TRUE(all_near(held_out_predictions(record), Numbers{2, 4, 6, 7, 10}));
}

TEST(ModelFits, CentroidsUseTheFeaturesAsGivenAndNeighboursScaleThem) {
  const Numbers y = integers(60, 2, 1);
  const Columns x = {plus(affine(y, 20, 0), normal(60, 2)), affine(normal(60, 3), 1e5, 0)};
  const Record record = cv(table_of(x, {{"y", y}}), {"y ~ ."},
                           {.model = {"centroid", "knn:3"}, .metric = {"accuracy"}, .seed = 1});
  EXPECT_LT(record.results[0].estimate, 0.7);
  EXPECT_EQ(record.results[1].estimate, 1);
}

TEST(ModelFits, ProductsOfEveryShapeAreRightOnEveryTarget) {
  const auto filled = [](size_t rows, size_t columns) {
    Matrix made(rows, columns);
    for (size_t row = 0; row < rows; ++row)
      std::ranges::copy(integers(columns, 9, row + rows), made[row].begin());
    return made;
  };
  for (const auto& [rows, depth, columns] :
       {std::array<size_t, 3>{1, 1, 1}, {13, 300, 5}, {8, 7, 59}}) {
    const Matrix a = filled(rows, depth);
    const Matrix b = filled(depth, columns);
    Matrix expected(rows, columns);
    for (size_t cell = 0; cell < rows * columns; ++cell) {
      for (size_t k = 0; k < depth; ++k)
        expected[cell / columns][cell % columns] += a[cell / columns][k] * b[k][cell % columns];
    }
    on_each_target([&] {
      EXPECT_TRUE(std::ranges::equal(product(a.all(), b).cells(), expected.cells()));
      EXPECT_TRUE(std::ranges::equal(times(a, transposed(b)[0]), transposed(expected)[0]));
    });
  }
}

}  // namespace
}  // namespace restrap::testing
