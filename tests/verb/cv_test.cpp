#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>
#include <set>

#include "helpers/assertions.hpp"
#include "helpers/command.hpp"
#include "helpers/plain_fits.hpp"
#include "restrap/restrap.hpp"

namespace restrap::testing {
namespace {

Numbers alternating(size_t n) {
  Numbers values(n);
  for (size_t i = 1; i < n; i += 2) values[i] = 1;
  return values;
}

std::vector<Split> splits_of(const Data& data, const char* response, const Options& options) {
  const Splits made = splits(data, response, options);
  std::vector<Split> all;
  for (size_t index = 0; index < made.size; ++index) all.push_back(made.at(index));
  return all;
}

const Learner kTrainingMean = {
    "mean", Learner::Predicts::numbers, [](const Fold& fold) {
      return Predictions{Numbers(fold.test.size(), mean_of(fold.response))};
    }};

TEST(CvFolds, ShareOutEachClassAndAreNeverEmpty) {
  Texts classes(23, "a");
  std::fill_n(classes.begin(), 9, "b");
  std::fill_n(classes.begin(), 2, "rare");
  std::multiset<uint32_t> tested;
  for (const Split& split :
       splits_of({{"c", classes}}, "c", {.folds = {"7"}, .repeats = 3, .seed = 1})) {
    EXPECT_EQ(split.train.size() + split.test.size(), 23);
    EXPECT_TRUE(split.test.size() == 3 || split.test.size() == 4);
    EXPECT_EQ(std::ranges::count_if(split.test, [&](uint32_t row) { return classes[row] == "a"; }),
              2);
    EXPECT_EQ(std::ranges::count_if(split.test, [&](uint32_t row) { return classes[row] == "b"; }),
              1);
    tested.insert(split.test.begin(), split.test.end());
  }
  for (uint32_t row = 0; row < 23; ++row) EXPECT_EQ(tested.count(row), 3);
}

TEST(CvFolds, UnshuffledOnesAreRunsAndSkipMissingRows) {
  const Numbers y = {1, 2, NAN, 3, 4, 5, 6, 7};
  const auto all = splits_of({{"y", y}}, "y", {.folds = {"3"}, .no_shuffle = true});
  EXPECT_EQ(all[0].test, (std::vector<uint32_t>{0, 1, 3}));
  EXPECT_EQ(all[2].test, (std::vector<uint32_t>{6, 7}));
}

TEST(CvFolds, KeepAClusterOnOneSide) {
  const Numbers subject = integers(60, 9, 1);
  for (const char* folds : {"4", "loo", "oob"}) {
    for (const Split& split :
         splits_of({{"s", subject}}, "", {.cluster = "s", .folds = {folds}, .seed = 1})) {
      std::set<double> trained;
      for (const uint32_t row : split.train) trained.insert(subject[row]);
      ASSERT_FALSE(split.test.empty());
      for (const uint32_t row : split.test) ASSERT_FALSE(trained.contains(subject[row]));
    }
  }
}

TEST(CvFolds, InTimeTrainOnlyOnThePastBeforeTheGap) {
  const Numbers day = integers(200, 24, 1);
  const auto all = splits_of({{"day", day}}, "", {.time = "day", .gap = 2});
  ASSERT_EQ(all.size(), 5);
  for (size_t fold = 0; fold < all.size(); ++fold) {
    const auto by_day = [&](uint32_t row) { return day[row]; };
    const double first = day[std::ranges::min(all[fold].test, {}, by_day)];
    EXPECT_EQ(first, 4 + 4 * fold);
    EXPECT_EQ(day[std::ranges::max(all[fold].train, {}, by_day)], first - 3);
    EXPECT_EQ(all[fold].train.size(),
              std::ranges::count_if(day, [&](double d) { return d < first - 2; }));
  }
}

TEST(CvLeaks, SelectionAmongTwentyThousandNoiseFeaturesIsAtChance) {
  const Columns samples = normal_columns(20'000, 100, 1);
  const Numbers classes = alternating(100);
  Texts names;
  for (const Column& column : table_of(samples, {})) names.push_back(column.name);
  const Record record = cv(table_of(samples, {}), {"class ~ ."},
                           {.model = {"centroid"},
                            .folds = {"5"},
                            .select = 50,
                            .metric = {"accuracy"},
                            .samples = Data{{"sample", names}, {"class", classes}},
                            .seed = 1});
  EXPECT_NEAR(record.results[0].estimate, 0.5, 0.15);
  EXPECT_GT(record.results[0].validation->training, 0.95);
}

// Rows of a subject are copies, so inner folds that split them would choose almost no penalty.
TEST(CvLeaks, InnerFoldsKeepClustersWhole) {
  const auto copied = [](const Numbers& values) {
    Numbers copies;
    for (const double value : values) copies.insert(copies.end(), 4, value);
    return copies;
  };
  Columns x = normal_columns(30, 22, 1);
  std::ranges::transform(x, x.begin(), copied);
  const Numbers y = copied(normal(30, 2));
  const Texts subject = runs(120, 4);
  const Record record = cv(table_of(x, {{"y", y}, {"s", subject}}), {"y ~ ."},
                           {.cluster = "s", .model = {"ridge"}, .metric = {"r2"}, .seed = 1});
  EXPECT_GT(record.results[0].estimate, -0.5);
  EXPECT_LT(record.results[0].estimate, 0.2);
}

TEST(CvLeaks, ATestRowsResponseNeverReachesItsPrediction) {
  const Columns x = normal_columns(30, 8, 1);
  Numbers y = plus(x[0], normal(30, 2));
  for (const char* model : {"linear", "ridge", "lasso", "knn"}) {
    const auto first_fold = [&] {
      const Options options{
          .model = {model}, .folds = {"3"}, .no_shuffle = true, .select = 4, .seed = 1};
      const Numbers all = cv(table_of(x, {{"y", y}}), {"y ~ ."}, options).held_out->runs[0].values;
      return Numbers(all.begin(), all.begin() + 10);
    };
    const Numbers before = first_fold();
    y[3] += 100;
    EXPECT_EQ(first_fold(), before) << model;
  }
}

TEST(CvScores, LeaveOneOutHasItsClosedFormAndNoInterval) {
  const Numbers y = normal(12, 1);
  const Result result = cv({{"y", y}}, {"y ~ 1"}, {.folds = {"loo"}, .metric = {"mse"}}).results[0];
  EXPECT_TRUE(near(result.estimate, variance_of(y) * 12 / 11));
  EXPECT_TRUE(near(result.validation->baseline, result.estimate));
  EXPECT_TRUE(near(result.validation->training, variance_of(y) * 11 / 12));
  EXPECT_TRUE(near(result.validation->folds[4], std::pow((y[4] - mean_of(y)) * 12 / 11, 2)));
  EXPECT_TRUE(result.intervals.empty() && std::isnan(result.se));
}

TEST(CvScores, LeaveOneOutAucRanksEachPairByOneFit) {
  const Numbers y = alternating(20);
  const Columns x = {plus(y, normal(20, 1))};
  const Texts subject = runs(20, 2);
  const auto table = table_of(x, {{"y", y}, {"s", subject}});
  Options options{.folds = {"loo"}, .metric = {"auc"}};
  EXPECT_EQ(cv(table, {"y ~ 1"}, options).results[0].estimate, 0.5);
  // Every fit has a rising slope, so the pairs rank as the feature does.
  const double of_feature = jackknife(table, "auc(y, x0)").results[0].estimate;
  EXPECT_TRUE(near(cv(table, {"y ~ x0"}, options).results[0].estimate, of_feature));
  options.cluster = "s";
  EXPECT_EQ(cv(table, {"y ~ 1"}, options).results[0].estimate, 0.5);
}

TEST(CvScores, TheCorrectedIntervalAndTestFollowNadeauAndBengio) {
  const Columns x = normal_columns(50, 2, 1);
  const Numbers y = plus(x[0], normal(50, 2));
  const Record record = cv(table_of(x, {{"y", y}}), {"y ~ x0", "y ~ x1"},
                           {.folds = {"5"}, .repeats = 4, .metric = {"mse"}, .seed = 1});
  ASSERT_EQ(record.results.size(), 3);
  const double inflation = std::sqrt(1.0 / 20 + 1.0 / 4);
  const Result& first = record.results[0];
  const double margin = 2.093024054408 * sd_of(first.validation->folds) * inflation;
  EXPECT_TRUE(near(first.interval("corrected").high, mean_of(first.validation->folds) + margin));
  const Numbers gaps =
      plus(record.results[1].validation->folds, affine(first.validation->folds, -1, 0));
  EXPECT_TRUE(near(record.results[2].test->statistic, mean_of(gaps) / (sd_of(gaps) * inflation)));
  EXPECT_TRUE(mentions(to_text(record), {"approximate", "y ~ x1 minus y ~ x0"}));
}

TEST(CvScores, EachFoldHasTheValueOfTheMetricsFormula) {
  const Numbers x = normal(5000, 1);
  const Numbers y = plus(affine(x, 1, 1e6), normal(5000, 2));
  for (const char* formula : {"y ~ x", "y > 1e6 ~ x"}) {
    const Texts metrics =
        formula[2] == '~' ? Texts{"r2", "rmse", "mae"} : Texts{"f1", "mcc", "auc"};
    const Record record = cv({{"x", x}, {"y", y}}, {formula},
                             {.folds = {"2"}, .no_shuffle = true, .metric = metrics});
    const HeldOut::Run& run = record.held_out->runs[0];
    for (const Result& result : record.results) {
      const auto value_from = [&](size_t first) {
        const Numbers& judged = result.name == "auc" ? run.scores : run.values;
        const Numbers truth(&record.held_out->truth[first], record.held_out->truth.data() + 5000);
        const Numbers predicted(&judged[first], judged.data() + 5000);
        return jackknife({{"t", truth}, {"p", predicted}}, result.name + "(t, p)")
            .results[0]
            .estimate;
      };
      EXPECT_TRUE(near(result.estimate, value_from(0))) << result.name;
      EXPECT_TRUE(near(result.validation->folds[1], value_from(2500))) << result.name;
    }
  }
}

TEST(CvScores, TheIntervalOfR2IsThatOfTheSquaredError) {
  const Numbers x = normal(30, 1);
  const Numbers y = plus(x, normal(30, 2));
  const Record record = cv({{"x", x}, {"y", y}}, {"y ~ x"}, {.repeats = 10, .seed = 1});
  const double spread = variance_of(y) * 29 / 30;
  const Interval of_error = record.results[0].interval("corrected");
  EXPECT_TRUE(near(record.results[1].interval("corrected").low, 1 - of_error.high / spread));
  EXPECT_TRUE(near(record.results[1].interval("corrected").high, 1 - of_error.low / spread));
}

// The mean's squared error on new rows is the variance of the data, whose own error is known.
TEST(CvScores, TheNestedIntervalOfAMeanIsThatOfAVariance) {
  const Numbers y = normal(400, 1);
  Numbers squares = affine(y, 1, -mean_of(y));
  for (double& value : squares) value *= value;
  const Interval nested = cv({{"y", y}}, {"y ~ 1"}, {.nested = true, .resamples = 4000, .seed = 1})
                              .results[0]
                              .interval("nested");
  EXPECT_TRUE(near((nested.low + nested.high) / 2, variance_of(y), 0.005));
  EXPECT_TRUE(near(nested.high - nested.low, 2 * 1.96 * sd_of(squares) / 20, 0.15));
}

// Efron and Tibshirani's example: the nearest neighbour of pure noise is right in training.
TEST(CvScores, The632PlusEstimateIsNotFooledByAModelThatMemorises) {
  const Numbers y = alternating(200);
  const Numbers x = normal(200, 1);
  const Record record = cv({{"x", x}, {"y", y}}, {"y ~ x"},
                           {.model = {"knn:1"},
                            .folds = {"oob", ".632+"},
                            .metric = {"error", "accuracy"},
                            .resamples = 30,
                            .seed = 1});
  const double out = record.results[0].estimate;
  const double rate = std::min(out, 0.5) / 0.5;
  EXPECT_NEAR(out, 0.5, 0.1);
  EXPECT_TRUE(near(record.results[2].estimate,
                   0.632 * out + std::min(out, 0.5) * 0.368 * 0.632 * rate / (1 - 0.368 * rate)));
  EXPECT_TRUE(near(record.results[3].estimate, 1 - record.results[2].estimate));
}

TEST(CvScores, ThePermutationTestIsUniformUnderTheNullAndFindsSignal) {
  const Numbers y = alternating(24);
  const auto p_of = [&](const Columns& x, uint64_t permutations) {
    return cv(table_of(x, {{"y", y}}), {"y ~ ."},
              {.model = {"centroid"},
               .folds = {"3"},
               .select = 2,
               .metric = {"auc"},
               .permutations = permutations,
               .seed = 1})
        .results[0]
        .test->p;
  };
  Numbers null;
  for (uint64_t seed = 0; seed < 100; ++seed) null.push_back(p_of(normal_columns(24, 20, seed), 4));
  EXPECT_TRUE(follows(null, Numbers{0.2, 0.4, 0.6, 0.8, 1}));
  EXPECT_EQ(p_of({plus(affine(y, 5, 0), normal(24, 1)), normal(24, 2)}, 99), 0.01);
}

TEST(CvScores, ASeedGivesTheSameBytesOnAnyThreadsAndTarget) {
  const Columns x = normal_columns(120, 9, 1);
  const Numbers y = plus(x[0], normal(120, 2));
  for (const char* formula : {"y ~ .", "y > 0 ~ ."}) {
    const auto run = [&](uint64_t threads) {
      return to_json(cv(table_of(x, {{"y", y}}), {formula},
                        {.model = {"ridge", "knn"},
                         .folds = {"5", "loo"},
                         .repeats = 2,
                         .penalty = 2,
                         .seed = 1,
                         .threads = threads}));
    };
    const std::string expected = run(1);
    on_each_target([&] { EXPECT_EQ(run(3), expected); }, Targets::fused);
  }
}

TEST(CvRefusals, NameTheColumnsThatAllowNoFit) {
  const Numbers a = normal(30, 1);
  const Numbers b = normal(30, 2);
  const Numbers sum = plus(a, b);
  const Numbers y = normal(30, 3);
  Texts site(30, "north");
  site[4] = "outpost";
  const Data data = {{"y", y}, {"a", a}, {"b", b}, {"sum", sum}, {"site", site}};
  EXPECT_REFUSED(cv(data, {"y ~ a + b + sum"}), "collinear", "a, b, sum");
  EXPECT_REFUSED(cv(data, {"y ~ a + site"}), "site[outpost]", "never varies");
  EXPECT_REFUSED(cv(data, {"a > 0 ~ a + y"}), "separate", "a");
  EXPECT_REFUSED(cv(data, {"site ~ a"}, {.model = {"ridge"}}), "one class");
  EXPECT_TRUE(std::isfinite(cv(data, {"y ~ ."}, {.model = {"ridge"}}).results[0].estimate));
}

TEST(CvRefusals, OfOptionsThatDoNotApply) {
  const Numbers y = normal(20, 1);
  const Numbers x = normal(20, 2);
  const auto run = [&](const Options& options) { cv({{"y", y}, {"x", x}}, {"y ~ x"}, options); };
  EXPECT_REFUSED(run({.folds = {"21"}}), "21", "20 rows");
  EXPECT_REFUSED(run({.folds = {"1"}}), "2 or more");
  EXPECT_REFUSED(run({.folds = {"loo"}, .repeats = 2}), "--repeats");
  EXPECT_REFUSED(run({.gap = 1}), "--time");
  EXPECT_REFUSED(run({.time = "x", .folds = {"oob"}}), "future");
  EXPECT_REFUSED(run({.time = "x", .gap = 19}), "gap of 19");
  EXPECT_REFUSED(run({.time = "x", .permutations = 9}), "--permutations");
  EXPECT_REFUSED(run({.penalty = 1}), "--penalty");
  EXPECT_REFUSED(run({.select = 2}), "1 feature");
  EXPECT_REFUSED(run({.resamples = 100}), "--resamples");
  EXPECT_REFUSED(run({.level = 0.9}), "--level");
  EXPECT_REFUSED(run({.metric = {"r2"}, .nested = true}), "--nested", "r2");
  EXPECT_REFUSED(run({.metric = {"auc"}}), "classes");
  EXPECT_REFUSED(run({.model = {"knn:19"}}), "knn:19", "18");
}

TEST(CvLearners, AreJudgedOnTheSplitsAndCheckedForWhatTheyReturn) {
  const Numbers y = normal(20, 1);
  const Options options{.folds = {"4"}, .metric = {"mae"}, .seed = 5};
  const Numbers scores = cv({{"y", y}}, "y", {kTrainingMean}, options).results[0].validation->folds;
  const Split split = splits({{"y", y}}, "y", {.folds = {"4"}, .seed = 5}).at(2);
  double mean = 0;
  double miss = 0;
  for (const uint32_t row : split.train) mean += y[row] / 15;
  for (const uint32_t row : split.test) miss += std::abs(y[row] - mean) / 5;
  EXPECT_TRUE(near(scores[2], miss));
  const Learner silent = {"silent", Learner::Predicts::numbers,
                          [](const Fold&) { return Predictions(); }};
  EXPECT_REFUSED(cv({{"y", y}}, "y", {silent}, options), "'silent'", "5 test rows");
}

TEST(CvCommand, SavesFoldsAndPredictionsByRowOfTheFile) {
  const TempFolder folder;
  const Outcome outcome =
      run_command({"cv", "-", "-f", "c ~ x", "--model", "knn:1", "--folds", "2", "--no-shuffle",
                   "--format", "csv", "--save-folds", folder.path("folds.csv"),
                   "--save-predictions", folder.path("predictions.csv")},
                  "x,c\n1,no\n9,yes\n,no\n2,no\n3,yes\n");
  ASSERT_EQ(outcome.status, 0) << outcome.err;
  EXPECT_TRUE(mentions(outcome.out, {"accuracy,c ~ x,knn:1,,2-fold,2,1,4,0.75,1,0.5,"}));
  EXPECT_EQ(read_file(folder.path("folds.csv")),
            "row,scheme,repeat,fold\n1,2-fold,1,1\n2,2-fold,1,1\n4,2-fold,1,2\n5,2-fold,1,2\n");
  EXPECT_TRUE(mentions(read_file(folder.path("predictions.csv")),
                       {"\n5,2-fold,1,2,c ~ x,knn:1,yes,no,0\n"}));
}

}  // namespace
}  // namespace restrap::testing
