#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>

#include "helpers/assertions.hpp"
#include "helpers/samples.hpp"
#include "restrap/restrap.hpp"

namespace restrap::testing {
namespace {

double metric_of(const Data& data, const char* formula, Options options = {}) {
  options.interval = {"none"};
  options.resamples = 2;
  return ci(data, formula, options).results[0].estimate;
}

double auc_by_pairs(Resample columns) {
  const auto truth = columns[0];
  const auto score = columns[1];
  double wins = 0;
  double pairs = 0;
  for (size_t a = 0; a < truth.size(); ++a) {
    for (size_t b = 0; b < truth.size(); ++b) {
      if (truth[a] != 1 || truth[b] != 0) continue;
      wins += score[a] > score[b] ? 1 : (score[a] == score[b] ? 0.5 : 0);
      pairs += 1;
    }
  }
  return wins / pairs;
}

// The mean, over positive rows, of the precision at that row's score.
double precision_by_rows(Resample columns) {
  double sum = 0;
  for (size_t a = 0; a < columns[0].size(); ++a) {
    double hits = 0;
    double called = 0;
    for (size_t b = 0; b < columns[0].size(); ++b) {
      called += columns[1][b] >= columns[1][a] ? 1 : 0;
      hits += columns[1][b] >= columns[1][a] ? columns[0][b] : 0;
    }
    sum += columns[0][a] * hits / called;
  }
  return sum / sum_of(columns[0]);
}

const std::vector<std::pair<Statistic, Statistic>> kRanked = {
    {"auc(y, s)", {"by pairs", {"y", "s"}, auc_by_pairs}},
    {"average_precision(y, s)", {"by rows", {"y", "s"}, precision_by_rows}}};

TEST(Metrics, MatchTheirDefinitionsOnASmallTable) {
  const Numbers y = {1, 1, 1, 1, 0, 0, 0, 0, 0, 0};
  const Numbers called = {1, 1, 1, 0, 1, 1, 0, 0, 0, 0};
  const Numbers chance = {0.8, 0.8, 0.8, 0.4, 0.6, 0.6, 0.2, 0.2, 0.2, 0};
  const Data data = {{"y", y}, {"p", called}, {"q", chance}};
  for (const auto& [formula, expected] :
       {std::pair("accuracy(y, p)", 0.7),
        {"error(y, q > 0.5)", 0.3},
        {"precision(y, p)", 0.6},
        {"recall(y, p)", 0.75},
        {"f1(y, p)", 2.0 / 3},
        {"mcc(y, p)", 10 / std::sqrt(600.0)},
        {"brier(y, q)", 0.132},
        {"log_loss(y, q)", -(6 * std::log(0.8) + 3 * std::log(0.4)) / 10},
        {"mse(y, q)", 0.132},
        {"rmse(y, q)", std::sqrt(0.132)},
        {"mae(y, q)", 0.3},
        {"r2(y, q)", 1 - 0.132 / 0.24},
        {"auc(y, q) - auc(y, p)", (22 - 17) / 24.0}}) {
    EXPECT_TRUE(near(metric_of(data, formula), expected)) << formula;
  }
}

TEST(Metrics, RankedOnesAndTheirJackknivesMatchBruteForceWithTies) {
  for (uint64_t seed = 0; seed < 12; ++seed) {
    const Numbers y = integers(30, 2, seed);
    const Numbers score = plus(y, integers(30, 2 + 3 * seed, 100 + seed));
    for (const auto& [fast, slow] : kRanked) {
      const Record record = jackknife({{"y", y}, {"s", score}}, {fast, slow});
      EXPECT_TRUE(near(record.results[0].estimate, record.results[1].estimate));
      EXPECT_TRUE(all_near(record.results[0].replicates, record.results[1].replicates));
    }
  }
}

TEST(Metrics, RankedResamplesFollowThePlainBootstrapUnderEachDesign) {
  const Numbers y = integers(60, 2, 1);
  const Numbers score = plus(y, integers(60, 6, 2));
  const Texts clusters = runs(60, 3);
  const Data data = {{"y", y}, {"s", score}, {"g", clusters}};
  for (Options options : {Options{}, Options{.strata = {"y"}}, Options{.cluster = "g"}}) {
    options.interval = {"none"};
    options.resamples = 1500;
    options.seed = 1;
    for (const auto& [fast, slow] : kRanked) {
      const Numbers drawn = ci(data, fast, options).results[0].replicates;
      EXPECT_TRUE(same_distribution(drawn, ci(data, slow, options).results[0].replicates));
      on_each_target(
          [&, &fast = fast] { EXPECT_EQ(ci(data, fast, options).results[0].replicates, drawn); });
    }
  }
}

TEST(Metrics, TwoAucsSeeTheSameResample) {
  const Numbers y = integers(80, 2, 1);
  const Numbers score = plus(y, normal(80, 2));
  const Record record = ci({{"y", y}, {"s", score}}, "auc(y, s) + auc(y, -s)", {.seed = 1});
  EXPECT_TRUE(all_near(record.results[0].replicates, Numbers(10'000, 1)));
}

TEST(Metrics, TextLabelsAreClassesAndThePositiveOneIsNamed) {
  const Texts truth = {"control", "case", "case", "control", "case", "NA"};
  const Texts called = {"case", "case", "control", "control", "case", "case"};
  const Numbers score = {3, 4, 1, 2, 5, 9};
  const Data data = {{"y", truth}, {"p", called}, {"s", score}};
  const Record record = ci(data, "auc(y, s)", {.seed = 1});
  EXPECT_TRUE(near(record.results[0].estimate, 4.0 / 6));
  EXPECT_TRUE(mentions(to_text(record), {"positive class of 'y' is 'case'"}));
  EXPECT_TRUE(warns(record, "missing"));
  EXPECT_TRUE(near(metric_of(data, "auc(y, s)", {.positive = "control"}), 2.0 / 6));
  EXPECT_TRUE(near(metric_of(data, "recall(y, p)"), 2.0 / 3));
  EXPECT_TRUE(near(metric_of(data, "recall(y, p)", {.positive = "control"}), 0.5));
  EXPECT_TRUE(near(metric_of(data, "accuracy(y, s > 3.5)"), 0.8));
  EXPECT_EQ(metric_of(data, "count(y)"), 5);
}

TEST(Metrics, ManyClassesNeedAPositiveOneExceptForAccuracy) {
  const Numbers y = {1, 2, 3, 3, 2, 1};
  const Numbers called = {1, 3, 3, 3, 4, 1};
  const Data data = {{"y", y}, {"p", called}};
  EXPECT_TRUE(near(metric_of(data, "accuracy(y, p)"), 4.0 / 6));
  EXPECT_TRUE(near(metric_of(data, "f1(y, p)", {.positive = "3"}), 0.8));
  EXPECT_EQ(metric_of(data, "recall(1 + (y > 1), 1 + 0 * p)"), 0);
  EXPECT_REFUSED(metric_of(data, "f1(y, p)"), "3 classes", "--positive");
  EXPECT_REFUSED(metric_of(data, "f1(y, p)", {.positive = "7"}), "'7'", "1, 2, 3");
}

TEST(Metrics, RefuseArgumentsOfTheWrongKind) {
  const Numbers y = {0, 1, 1, 0};
  const Numbers score = {0.2, 0.7, 1.5, 0.4};
  const Texts words = {"a", "b", "b", "a"};
  const Texts others = {"x", "b", "z", "a"};
  const Data data = {{"y", y}, {"s", score}, {"w", words}, {"o", others}};
  EXPECT_REFUSED(metric_of(data, "auc(s, y)"), "truth comes first");
  EXPECT_REFUSED(metric_of(data, "accuracy(y, s)"), "threshold");
  EXPECT_REFUSED(metric_of(data, "log_loss(y, s)"), "1.5", "row 3");
  EXPECT_REFUSED(metric_of(data, "f1(w, o)"), "do not match");
  EXPECT_REFUSED(metric_of(data, "mean(s)", {.positive = "1"}), "--positive");
}

TEST(Metrics, ALargeSampleIsTalliedUnlessItsOrderMatters) {
  const Numbers y = integers(12'000, 2, 1);
  const Numbers noise = normal(y.size(), 2);
  const Numbers drift = autoregressive(y.size(), 0.95, 3);
  const Data data = {{"y", y}, {"e", noise}, {"d", drift}};
  const Options options{.interval = {"percentile"}, .resamples = 2000, .seed = 1};
  const Record record = ci(
      data, {"f1(y, y + e > 0.5)", "2 * sum(y * (y + e > 0.5)) / sum(y + (y + e > 0.5))"}, options);
  EXPECT_TRUE(near(record.results[0].estimate, record.results[1].estimate));
  EXPECT_EQ(record.results[0].n, y.size());
  EXPECT_TRUE(same_distribution(record.results[0].replicates, record.results[1].replicates));
  EXPECT_TRUE(record.warnings.empty());
  EXPECT_TRUE(warns(ci(data, "accuracy(y, (2 * y - 1) * (d + e) > 0)", options), "dependence"));
}

TEST(Metrics, AutoDoesNotCallAPerfectScoreCertain) {
  Numbers y(30);
  std::fill_n(y.begin(), 10, 1);
  const auto auto_interval = [&](const char* formula) {
    return ci({{"y", y}, {"p", y}}, formula, {.independent = true, .seed = 1})
        .results[0]
        .intervals[0];
  };
  const double share = std::pow(0.025, 0.1);
  EXPECT_TRUE(near(auto_interval("accuracy(y, p)").low, std::pow(0.025, 1.0 / 30)));
  EXPECT_TRUE(near(auto_interval("100 * recall(y, p)").low, 100 * share));
  EXPECT_TRUE(near(auto_interval("f1(y, p)").low, 2 * share / (1 + share)));
  const Interval auc = auto_interval("auc(y, p)");
  EXPECT_LT(auc.low, 0.9);
  EXPECT_EQ(auc.high, 1);
  EXPECT_TRUE(near(auto_interval("2 * auc(y, p) - 1").low, 2 * auc.low - 1));
}

}  // namespace
}  // namespace restrap::testing
