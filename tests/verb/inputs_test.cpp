// Verbs on data that a double, or a plain reading, would get wrong.
#include <fmt/format.h>

#include <cmath>

#include "helpers/assertions.hpp"
#include "io/reading.hpp"
#include "restrap/restrap.hpp"

namespace restrap::testing {
namespace {

TEST(LongWholeNumbers, AreExactWithinARow) {
  const TempFolder folder;
  const File file = {folder.write("stamps.csv",
                                  "start,end\n"
                                  "1700000000000000001,1700000000000000091\n"
                                  "-9007199254740993,-9007199254740992\n"
                                  "18446744073709551617,18446744073709551619\n"
                                  "3,7\n")};
  for (const auto& [formula, expected] : {std::pair("sum(end - start)", 97),
                                          {"sum(-start + 1 + end)", 101},
                                          {"sum(end > start)", 4},
                                          {"sum(start == 1700000000000000001)", 1},
                                          {"sum(start == 1700000000000000002)", 0}}) {
    const Record record = ci(file, formula, {.interval = {"none"}});
    EXPECT_EQ(record.results[0].estimate, expected) << formula;
    EXPECT_FALSE(warns(record, "rounded")) << formula;
  }
  EXPECT_TRUE(warns(ci(file, "mean(end) - mean(start)", {.interval = {"none"}}), "rounded"));
  EXPECT_TRUE(warns(ci(file, "mean(end / 9 - start / 9)", {.interval = {"none"}}), "rounded"));
  EXPECT_REFUSED(compare(file, {}, {.columns = {"start", "end"}}), "'start'", "rounded");
}

// The five whole pairs all rise, so 2 of the 32 flips are as extreme.
TEST(PairedByRow, MatchesTheColumnsSideBySide) {
  const Numbers before = {10, 30, kNaN, 70, 90, 110};
  const Numbers after = {11, 32, 51, 73, 92, 112};
  const Record record = compare({{"before", before}, {"after", after}}, {},
                                {.columns = {"before", "after"}, .paired = "row"});
  EXPECT_TRUE(near(record.results[0].estimate, 2));
  EXPECT_EQ(record.results[0].test->p, 2.0 / 32);
  EXPECT_TRUE(warns(record, "missing"));
}

// Each stratum is the reference's successes and failures, and then the other group's.
restrap::Test proportions(const Numbers& counts, Options options = {}) {
  Numbers x;
  Numbers g;
  Numbers strata;
  for (size_t cell = 0; cell < counts.size(); ++cell) {
    x.push_back(cell % 2 == 0 ? 1 : 0);
    g.push_back(cell % 4 < 2 ? 0 : 1);
    strata.push_back(std::floor(static_cast<double>(cell) / 4));
  }
  options.by = "g";
  options.counts = "k";
  options.resamples = 64;
  if (counts.size() > 4) options.strata = {"s"};
  return *compare({{"x", x}, {"g", g}, {"k", counts}, {"s", strata}}, "mean(x)", options)
              .results[0]
              .test;
}

// From scipy.stats.fisher_exact, and from sums over convolutions of scipy.stats.hypergeom.
TEST(TwoProportions, SumTheTablesThatAreNoMoreProbable) {
  EXPECT_TRUE(near(proportions({10, 190, 8, 12}).p, 2.72540760110287e-05));
  EXPECT_TRUE(near(proportions({0, 10, 12, 28}).p, 0.09204526857161618));
  EXPECT_TRUE(near(proportions({0, 10, 12, 28}, {.two_sided = "doubled"}).p, 0.09204068429155478));
  EXPECT_TRUE(near(proportions({1, 9, 12, 28, 0, 4, 5, 20}).p, 0.16614412736556627));
}

// The first two are from listing the chances by their ratios in extended precision. In the last two
// the count is normal to ten digits, with a variance of a quarter of a cell in each stratum.
TEST(TwoProportions, TakeAnyCountsUpToTheLimit) {
  const restrap::Test wide = proportions({1e9, 9e9, 300'060'000, 2.7e9});
  EXPECT_TRUE(near(wide.p, 0.003949532685522583, 1e-6));
  EXPECT_TRUE(near(wide.p_greater, 0.001974877134056979, 1e-6));
  const restrap::Test layered = proportions({1e5, 9e6, 1'012'000, 9e7, 3e4, 1e6, 61'000, 2e6});
  EXPECT_TRUE(near(layered.p, 2.4026517074642997e-05, 1e-5));
  EXPECT_TRUE(near(proportions({20, 1e14, 40, 1e14, 2, 1e13, 9, 3e13}).p, 0.010617832091020745));
  const double d = 5e6;
  EXPECT_TRUE(near(proportions({1e13 - d, 1e13 + d, 1e13, 1e13}).p,
                   std::erfc(d / 2 / std::sqrt(2 * 2.5e12)), 1e-5));
  const Numbers two = {1e14 - d, 1e14 + d, 1e14, 1e14, 1e14 - d, 1e14 + d, 1e14, 1e14};
  EXPECT_TRUE(near(proportions(two).p, std::erfc(d / std::sqrt(2 * 5e13)), 1e-5));
}

// Three samples and then three more, each a multiple of the same three features.
Record screen_at_depths(const Numbers& depths, const std::string& normalise, double first = 100) {
  const Texts names = {"a", "b", "c", "d", "e", "f"};
  const Numbers groups = {0, 0, 0, 1, 1, 1};
  const Texts genes = {"rises", "steady", "rare"};
  std::vector<Numbers> samples;
  for (size_t sample = 0; sample < names.size(); ++sample) {
    const double depth = depths[sample];
    samples.push_back({depth * (sample < 3 ? 100 : first), depth * 1000, depth * 10});
  }
  std::vector<Column> matrix = {{"gene", genes}};
  for (size_t i = 0; i < names.size(); ++i) matrix.emplace_back(names[i], samples[i]);
  return features(
      matrix,
      {.by = "g", .samples = Data{{"sample", names}, {"g", groups}}, .normalise = normalise});
}

TEST(RawCounts, OfUnequalDepthAreRefusedUntilAnOptionDecides) {
  EXPECT_REFUSED(screen_at_depths({1, 2, 1, 2, 1, 2}, ""), "--normalise counts", "1,110 to 2,220");
  EXPECT_REFUSED(screen_at_depths({100, 101, 102, 110, 111, 112}, ""), "between the groups");
  EXPECT_TRUE(near(screen_at_depths({100, 111, 102, 110, 101, 105}, "").results[2].estimate, 10));
  EXPECT_TRUE(near(screen_at_depths({1, 1, 1, 2, 2, 2}, "none").results[1].estimate, 1000));
  EXPECT_NO_THROW(screen_at_depths({0.25, 0.25, 0.25, 2, 2, 2}, ""));
  EXPECT_REFUSED(screen_at_depths({1, 1, 1, 1, 1, -1}, "counts"), "0 or more");
  EXPECT_REFUSED(screen_at_depths({1, 1, 1, 1, 1, 0}, "counts"), "no count above 0");
}

// The depths' geometric mean is 4, and the median ignores the feature that rises.
TEST(RawCounts, AreDividedByTheMedianOfRatios) {
  const Record record = screen_at_depths({1, 2, 4, 4, 8, 16}, "counts", 800);
  EXPECT_TRUE(near(record.results[0].estimate, std::log2(3201.0 / 401)));
  for (const size_t steady : {1, 2}) {
    EXPECT_NEAR(record.results[steady].estimate, 0, 1e-12);
    EXPECT_EQ(record.results[steady].test->p, 1);
  }
}

// The fit alone takes many products of matrices, before any resample can notice.
TEST(Cancelling, ReachesAModelsFirstFit) {
  Numbers y;
  Texts levels;
  for (int row = 0; row < 1000; ++row) {
    y.push_back(row % 7);
    levels.push_back(fmt::format("level {}", row % 200));
  }
  std::stop_source stop;
  stop.request_stop();
  // Were the fit to finish, the repeated column would be refused.
  EXPECT_THROW(
      regress({{"y", y}, {"g", levels}, {"h", levels}}, "y ~ g + h", {.stop = stop.get_token()}),
      Cancelled);
}

}  // namespace
}  // namespace restrap::testing
