#include <algorithm>
#include <cmath>
#include <cstdlib>

#include "helpers/assertions.hpp"
#include "helpers/command.hpp"
#include "helpers/samples.hpp"
#include "helpers/test_gpu.hpp"
#include "restrap/restrap.hpp"

namespace restrap::testing {
namespace {

using Verb = std::function<Record(const Options&)>;

void expect_same_test(const Test& there, const Test& here) {
  EXPECT_TRUE(all_near(Numbers{there.p, there.p_less, there.p_greater, there.p_maxt},
                       Numbers{here.p, here.p_less, here.p_greater, here.p_maxt}, 0));
  EXPECT_EQ(there.resamples, here.resamples);
}

// Returns the GPU's record.
Record expect_as_on_the_cpu(const Verb& verb, Options options, size_t room = size_t{1} << 28U) {
  options.seed = 5;
  options.resamples = options.resamples.value_or(300);
  const Record here = verb(options);
  const UsingTestGpu gpu(room);
  options.device = "cuda";
  Record there = verb(options);
  EXPECT_GT(gpu.launches(), 0U);
  for (size_t i = 0; i < here.results.size(); ++i) {
    const Result& expected = here.results[i];
    const Result& found = there.results.at(i);
    EXPECT_TRUE(all_near(found.replicates, expected.replicates, 1e-11)) << expected.name;
    if (expected.test) expect_same_test(*found.test, *expected.test);
    for (size_t j = 0; j < expected.intervals.size(); ++j) {
      EXPECT_TRUE(near(found.intervals[j].low, expected.intervals[j].low));
      EXPECT_TRUE(near(found.intervals[j].high, expected.intervals[j].high));
    }
  }
  if (here.omnibus) expect_same_test(*there.omnibus, *here.omnibus);
  return there;
}

Numbers cycle(size_t n, const Numbers& pattern) {
  Numbers values;
  for (size_t i = 0; i < n; ++i) values.push_back(pattern[i % pattern.size()]);
  return values;
}

class GpuVerbs : public ::testing::Test {
 protected:
  static constexpr size_t kRows = 240;

  Data table() const {
    return {{"x", x_},           {"y", y_},         {"tied", tied_},  {"even", even_},
            {"uneven", uneven_}, {"three", three_}, {"site", sites_}, {"pair", pairs_}};
  }
  Verb comparing(const char* formula) const {
    return [this, formula](const Options& options) { return compare(table(), formula, options); };
  }

  const Numbers x_ = exponential(kRows, 1);
  const Numbers y_ = normal(kRows, 2);
  const Numbers tied_ = affine(integers(kRows, 5, 3), 0.1, 0);
  const Numbers even_ = cycle(kRows, {0, 1});
  const Numbers uneven_ = cycle(kRows, {0, 1, 1});
  const Numbers three_ = cycle(kRows, {0, 1, 2, 2});
  const Texts sites_ = runs(kRows, 36);
  const Texts pairs_ = runs(kRows, 2);
};

TEST_F(GpuVerbs, IntervalsAreTheCpus) {
  const Verb verb = [&](const Options& options) {
    return ci(table(), {"mean(y)", "cor(x, y)"}, options);
  };
  expect_as_on_the_cpu(verb, {.interval = {"auto", "bca", "percentile"}});
  expect_as_on_the_cpu(verb, {.by = "site", .cluster = "pair", .interval = {"studentized"}});
}

TEST_F(GpuVerbs, PermutationTestsGiveEqualPValues) {
  expect_as_on_the_cpu(comparing("mean(x)"), {.by = "even"});
  expect_as_on_the_cpu(comparing("mean(x)"), {.by = "uneven", .strata = {"site"}});
  expect_as_on_the_cpu(comparing("mean(x)"), {.by = "even", .paired = "pair"});
  expect_as_on_the_cpu(comparing("mean(x)"), {.by = "three"});
  expect_as_on_the_cpu(comparing("mean(x)"), {.by = "site", .interval = {"none"}});
  expect_as_on_the_cpu(comparing("cor(x, y)"), {.by = "uneven"});
  expect_as_on_the_cpu(comparing("sd(x)"), {.by = "uneven", .effect = "ratio"});
  expect_as_on_the_cpu(comparing("mean(tied)"), {.by = "even", .no_exact = true});
  expect_as_on_the_cpu(comparing("mean(tied)"), {.by = "uneven", .no_exact = true});
  expect_as_on_the_cpu(
      comparing("median(x)"),
      {.by = "uneven", .interval = {"none"}, .test_stat = "rank", .no_exact = true});
  expect_as_on_the_cpu([&](const Options& options) { return test(table(), "mean(y)", options); },
                       {.method = "signs"});
}

TEST_F(GpuVerbs, PermutationsGoThroughInWindowsAndSlabs) {
  expect_as_on_the_cpu(comparing("mean(x)"), {.by = "uneven", .resamples = 3000}, 80'000);
  const Numbers x = normal(17'000, 1);
  const Numbers groups = cycle(x.size(), {0, 1, 1});
  expect_as_on_the_cpu(
      [&](const Options& options) {
        return compare({{"x", x}, {"g", groups}}, "mean(x)", options);
      },
      {.by = "g", .interval = {"none"}, .resamples = 130}, 1'200'000);
}

TEST_F(GpuVerbs, ExactTestsAgreeAndAShortcutIsNoted) {
  const Numbers x = normal(12, 1);
  const auto split = [&](const Numbers& pattern) {
    return [&x, groups = cycle(12, pattern)](const Options& options) {
      return compare({{"x", x}, {"g", groups}}, "mean(x)", options);
    };
  };
  const Record visited =
      expect_as_on_the_cpu(split({0, 1, 1}), {.by = "g", .interval = {"none"}, .exact = true});
  EXPECT_TRUE(visited.results[0].test->exact);
  EXPECT_TRUE(visited.notes.empty());
  for (const char* formula : {"mean(uneven)", "mean(three + uneven)"}) {
    const Record record = expect_as_on_the_cpu(comparing(formula), {.by = "even"});
    ASSERT_FALSE(record.notes.empty());
    EXPECT_TRUE(mentions(record.notes.back(), {"CPU", "exact test"}));
  }
}

TEST_F(GpuVerbs, FewDistinctRowsStayOneMultinomialAndAreNoted) {
  const Numbers groups = cycle(8000, {0, 1});
  Numbers x = normal(groups.size(), 1);
  for (size_t row = 0; row < x.size(); row += 2) x[row] = x[row] > 0 ? 1 : 0;
  const Record record = expect_as_on_the_cpu(
      [&](const Options& options) {
        return compare({{"x", x}, {"g", groups}}, "mean(x)", options);
      },
      {.by = "g", .resamples = 100});
  ASSERT_FALSE(record.notes.empty());
  EXPECT_TRUE(mentions(record.notes.back(), {"CPU", "few distinct rows"}));
}

// Every fourth feature differs between the groups, and the last few have missing cells.
Verb screening(size_t count, const Numbers& groups) {
  return [=](Options options) {
    const Texts samples = runs(groups.size(), 1);
    const Texts genes = runs(count, 1);
    std::vector<Numbers> columns;
    std::vector<Column> matrix = {{"gene", genes}};
    for (size_t sample = 0; sample < groups.size(); ++sample) {
      columns.push_back(
          plus(integers(count, 9, sample), cycle(count, {3 * groups[sample], 0, 0, 0})));
      if (sample % 5 == 0) columns.back()[count - 1 - sample % 3] = std::nan("");
      matrix.emplace_back(samples[sample], columns.back());
    }
    const Texts ids = runs(groups.size(), 2);
    options.by = "class";
    options.samples = Data{{"sample", samples}, {"class", groups}, {"id", ids}};
    return features(matrix, options);
  };
}

TEST_F(GpuVerbs, FeaturesGiveEqualPValues) {
  for (const Numbers& pattern : {Numbers{0, 1}, Numbers{0, 1, 1}, Numbers{0, 1, 2}}) {
    for (const char* stat : {"studentized", "rank"})
      expect_as_on_the_cpu(screening(43, cycle(60, pattern)), {.test_stat = stat});
  }
  for (const char* side : {"less", "greater"})
    expect_as_on_the_cpu(screening(43, cycle(60, {0, 1})), {.paired = "id", .alternative = side});
  expect_as_on_the_cpu(screening(43, cycle(9, {0, 1})), {.exact = true});
}

TEST_F(GpuVerbs, AMatrixLargerThanTheGpuGoesThroughInSlabs) {
  expect_as_on_the_cpu(screening(200, cycle(40, {0, 1})), {.resamples = 700}, 30'000);
}

TEST_F(GpuVerbs, WorkWithNoRouteIsRefused) {
  const UsingTestGpu gpu;
  const Numbers counts = cycle(kRows, {1, 2});
  EXPECT_REFUSED(ci(x_, "median", {.device = "cuda"}), "--device cuda", "quantiles");
  EXPECT_REFUSED(ci(x_, "mean", {.block = "circular", .device = "cuda"}), "blocks");
  EXPECT_REFUSED(
      ci({{"x", autoregressive(500, 0.8, 1)}, {"t", sequence(500)}}, "mean(x)", {.device = "cuda"}),
      "--independent");
  EXPECT_REFUSED(ci(x_, "mean", {.subsample = 20, .device = "cuda"}), "subsamples");
  EXPECT_REFUSED(ci({{"x", x_}, {"n", counts}}, "mean(x)", {.counts = "n", .device = "cuda"}),
                 "--counts");
  EXPECT_REFUSED(ci(x_, "mean", {.interval = {"double"}, .resamples = 64, .device = "cuda"}),
                 "double");
  EXPECT_REFUSED(
      test(table(), "cor(x, y)", {.interval = {"none"}, .method = "permute", .device = "cuda"}),
      "permutation test");
  EXPECT_REFUSED(jackknife(x_, "mean", {.device = "cuda"}), "jackknife");
  EXPECT_REFUSED(regress(table(), "y ~ x", {.device = "cuda"}), "regress");
}

TEST_F(GpuVerbs, AStopEndsTheRunBetweenLaunches) {
  std::stop_source source;
  double reported = 0;
  const UsingTestGpu gpu(100'000);
  const auto stop = [&](double share) {
    reported = share;
    if (share > 0) source.request_stop();
  };
  EXPECT_THROW(
      ci(x_, "mean",
         {.resamples = 20'000'000, .device = "cuda", .progress = stop, .stop = source.get_token()}),
      Cancelled);
  EXPECT_GT(gpu.launches(), 0U);
  EXPECT_TRUE(reported > 0 && reported < 1);
}

TEST(GpuAbsent, IsAClearError) {
  ASSERT_EQ(setenv("CUDA_VISIBLE_DEVICES", "", 1), 0);
  const Outcome outcome = run_command({"ci", "-", "--device", "cuda"}, "x\n1\n2\n4\n");
  unsetenv("CUDA_VISIBLE_DEVICES");
  EXPECT_EQ(outcome.status, 2);
  EXPECT_EQ(outcome.out, "");
  EXPECT_TRUE(mentions(outcome.err, {"--device cuda"}));
}

}  // namespace
}  // namespace restrap::testing
