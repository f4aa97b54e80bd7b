// The order of the rows changes the answer only in a series.
#include <fmt/format.h>

#include <algorithm>

#include "helpers/assertions.hpp"
#include "helpers/command.hpp"
#include "helpers/textbook.hpp"
#include "restrap/restrap.hpp"

namespace restrap::testing {
namespace {

const Options kSeeded = {.seed = 1};
const Numbers kSeries = autoregressive(600, 0.8, 1);

bool uses_blocks(const Record& record) {
  return record.results.back().design.find("blocks") != std::string::npos;
}
std::string notes_of(const Record& record) {
  return fmt::format("{}", fmt::join(record.notes, "\n"));
}

Record of_file(const std::string& header, const Numbers& x,
               const std::function<std::string(size_t)>& before) {
  std::string text = header + "\n";
  for (size_t row = 0; row < x.size(); ++row) text += fmt::format("{}{}\n", before(row), x[row]);
  const TempFolder folder;
  return ci(File{folder.write("data.csv", text)}, "mean(x)", kSeeded);
}

TEST(RowOrder, DependentRowsAreASeriesIfTheyAreDatedOrAllThatAFileHolds) {
  const auto none = [](size_t) { return std::string(); };
  const auto number = [](size_t row) { return fmt::format("{},", row + 1); };
  const auto date = [](size_t row) {
    return fmt::format("{}-{:02}-01,", 1950 + row / 12, row % 12 + 1);
  };
  EXPECT_TRUE(uses_blocks(of_file("x", kSeries, none)));
  EXPECT_TRUE(uses_blocks(of_file("run,x", kSeries, number)));
  EXPECT_TRUE(uses_blocks(of_file("when,x", kSeries, date)));
  EXPECT_TRUE(uses_blocks(
      ci({{"x", kSeries}, {"Year", affine(sequence(600), -1, 0)}}, "mean(x)", kSeeded)));
  EXPECT_TRUE(uses_blocks(ci({{"x", kSeries}, {"t", sequence(600)}}, "slope(x, t)", kSeeded)));

  EXPECT_FALSE(uses_blocks(of_file("x", normal(600, 1), none)));
  EXPECT_FALSE(
      uses_blocks(of_file("a,b,x", kSeries, [&](size_t row) { return number(row) + "u,"; })));
  EXPECT_FALSE(
      uses_blocks(ci({{"x", kSeries}, {"reaction_time", sequence(600)}}, "mean(x)", kSeeded)));
  EXPECT_FALSE(uses_blocks(
      ci({{"x", kSeries}, {"year", repeated(sequence(6), Numbers(6, 100))}}, "mean(x)", kSeeded)));
}

TEST(RowOrder, ValuesThatAreNearlySortedOrInRunsAreNoSeries) {
  Numbers sorted = normal(200, 1);
  std::ranges::sort(sorted);
  std::rotate(sorted.begin(), sorted.begin() + 60, sorted.end());
  for (const Numbers& x : {sorted, repeated({1, 0, 1, 0}, {30, 50, 20, 60})}) {
    const Record record = of_file("x", x, [](size_t) { return std::string(); });
    EXPECT_FALSE(uses_blocks(record) || warns(record, "dependence"));
  }
}

TEST(RowOrder, AVectorGetsTheAnswerOfItsShuffledRowsAndAWarningWithTheOther) {
  const Record record = ci(kSeries, "mean", kSeeded);
  const Interval blocked =
      ci(kSeries, "mean", {.block = "circular", .seed = 1}).results[0].intervals[0];
  ASSERT_EQ(record.results[0].intervals.size(), 1U);
  EXPECT_EQ(record.results[0].intervals[0].low,
            ci(kSeries, "mean", {.independent = true, .seed = 1}).results[0].intervals[0].low);
  EXPECT_TRUE(mentions(warns(record, "dependence").message(),
                       {"--block circular", fmt::format("{:.3g}", blocked.low)}));
}

TEST(RowOrder, ASeriesHasOneIntervalAndTheOtherInItsNote) {
  const Numbers t = sequence(600);
  const Record record = ci({{"x", kSeries}, {"t", t}}, "mean(x)", kSeeded);
  const Interval plain =
      ci(kSeries, "mean", {.independent = true, .seed = 1}).results[0].intervals[0];
  EXPECT_EQ(record.results[0].intervals.size(), 1U);
  EXPECT_TRUE(warns(record, "dependence"));
  EXPECT_TRUE(mentions(notes_of(record), {"--independent", fmt::format("{:.3g}", plain.high)}));
}

TEST(RowOrder, ANoteNamesTheColumnThatATableIsSortedBy) {
  for (const auto& [size, levels, option] : {std::tuple(50, 3, "--strata kind"),
                                             {10, 30, "--cluster kind"},
                                             {700, 4, "--strata kind"}}) {
    const size_t rows = static_cast<size_t>(size) * levels;
    const Numbers x =
        plus(normal(rows, 1), repeated(affine(normal(levels, 2), 3, 0), Numbers(levels, size)));
    const Record record = ci({{"other", normal(rows, 3)}, {"x", x}, {"kind", runs(rows, size)}},
                             {"mean(x)", "median(x)"}, kSeeded);
    EXPECT_FALSE(uses_blocks(record) || warns(record, "dependence"));
    ASSERT_EQ(record.notes.size(), 1U);
    EXPECT_TRUE(mentions(record.notes[0], {option, "would give"}));
  }
}

TEST(RowOrder, ShufflingATableChangesNothingBeyondMonteCarloError) {
  const Numbers kind = repeated(sequence(4), Numbers(4, 40));
  const Numbers g = integers(160, 2, 2);
  const Numbers x = plus(normal(160, 1), plus(kind, affine(g, 0.4, 0)));
  Picks order(160);
  for (size_t row = 0; row < 160; ++row) order[row] = row * 67 % 160;
  const auto answers = [](const Data& data) {
    const Options by = {.by = "g", .resamples = 20'000, .seed = 1};
    return std::vector{
        ci(data, "mean(x)", kSeeded).results[0], compare(data, "mean(x)", by).results[0],
        compare(data, "sd(x)", by).results[0], test(data, "cor(x, g)", kSeeded).results[0],
        regress(data, "x ~ g", kSeeded).results[1]};
  };
  const auto sorted = answers({{"x", x}, {"g", g}, {"kind", kind}});
  const auto shuffled =
      answers({{"x", picked(x, order)}, {"g", picked(g, order)}, {"kind", picked(kind, order)}});
  for (size_t i = 0; i < sorted.size(); ++i) {
    const Interval& a = sorted[i].intervals[0];
    const Interval& b = shuffled[i].intervals[0];
    EXPECT_EQ(a.method, b.method);
    EXPECT_NEAR(a.low, b.low, 6 * a.low_error) << i;
    EXPECT_NEAR(a.high, b.high, 6 * a.high_error) << i;
  }
}

TEST(RowOrder, UnderADriftAGateDecidesOnlyWhatBothReadingsAgreeOn) {
  using enum Gate::Outcome;
  const Numbers drift = plus(affine(normal(400, 1), 0.05, 10), affine(sequence(400), 0.003, 0));
  const Numbers t = sequence(400);
  for (const char* formula : {"mean(x)", "median(x)"}) {
    for (const char* clock : {"t", "other"}) {
      const auto outcome = [&](double factor, bool independent = false) {
        const Options options = {.independent = independent,
                                 .effect = "percent",
                                 .fail_above = "5%",
                                 .resamples = 1000,
                                 .seed = 1};
        return compare_tables({{"x", drift}, {clock, t}},
                              {{"x", affine(drift, factor, 0)}, {clock, t}}, formula, options)
            .results[0]
            .gate->outcome;
      };
      EXPECT_EQ(outcome(10), tripped);
      EXPECT_EQ(outcome(0.5), passed);
      EXPECT_EQ(outcome(1.065), undecided);
      EXPECT_EQ(outcome(1.065, true), tripped);
    }
  }
}

}  // namespace
}  // namespace restrap::testing
