#include <algorithm>
#include <nlohmann/json.hpp>

#include "helpers/assertions.hpp"
#include "report/notes.hpp"
#include "report/ranking.hpp"
#include "restrap/restrap.hpp"

namespace restrap::testing {
namespace {

const std::vector<double> kValues = {3.4, 2.7, 3.9, 3.1, 2.9, 3.6, 4.6, 3.7, 5.4, 6.1, 4.3, 5.0};
const std::vector<std::string> kGroups = {"a", "a", "a", "a", "a", "a",
                                          "b", "b", "b", "b", "b", "b"};

TEST(ReportWarnings, AreMergedOnlyIfTheyDifferInNothingButTheirGroup) {
  Record record;
  record.warnings = {{"few", "mean(x) in group 'a': 6 values."},
                     {"few", "sd(x) in group 'a': 6 values."},
                     {"few", "mean(x) in group 'b': 7 values."},
                     {"few", "mean(x) in group 'c': 6 values."},
                     {"missing", "2 rows were dropped."}};
  std::vector<std::string> messages;
  for (const Warning& warning : merged_warnings(record)) messages.push_back(warning.message);
  EXPECT_EQ(messages, (std::vector<std::string>{
                          "mean(x) in groups 'a', 'c': 6 values.", "sd(x) in group 'a': 6 values.",
                          "mean(x) in group 'b': 7 values.", "2 rows were dropped."}));
}

TEST(ReportGate, SaysWhyInTextAndInTheFigure) {
  const Data data = {{"x", kValues}, {"g", kGroups}};
  for (const auto& [limit, words] :
       std::vector<std::pair<std::string, std::string>>{{"1%", "beyond the limit of 1%"},
                                                        {"50%", "which side of 50%"},
                                                        {"500%", "within the"}}) {
    Options options = {.by = "g", .ref = "a", .seed = 1};
    options.effect = "percent";
    options.fail_above = limit;
    const Record record = compare(data, "mean", options);
    EXPECT_TRUE(mentions(to_text(record), {words, "+48.", "the means differ by 0.67"}));
    EXPECT_TRUE(mentions(to_svg(record), {"Gate"}));
  }
}

TEST(ReportJackknife, OwnsUpToATieForMostInfluential) {
  EXPECT_TRUE(mentions(to_text(jackknife(kValues, "median")), {"(tied)"}));
  EXPECT_FALSE(mentions(to_text(jackknife(kValues, "mean")), {"(tied)"}));
}

TEST(ReportFeatures, GoByPAndThenByTheirStatistic) {
  Record record;
  for (const auto& [p, t] : {std::pair(kNoValue, kNoValue), {0.5, 9}, {0.01, 2}, {0.01, -3}}) {
    record.results.push_back(
        {.name = "", .test = restrap::Test{.method = "", .statistic = t, .p = p}});
  }
  const Result* const first = record.results.data();
  EXPECT_EQ(strongest_features(record, 9), (std::vector{first + 3, first + 2, first + 1, first}));
}

TEST(ReportStreams, ComeInSmallPiecesThatMakeUpTheWhole) {
  std::vector<double> values(20'000);
  for (size_t i = 0; i < values.size(); ++i) values[i] = static_cast<double>(i * i % 1009);
  const Record record = jackknife(values, "mean");
  const auto joined = [&](auto write) {
    std::string text;
    size_t longest = 0;
    write(record, [&](std::string_view piece) {
      text += piece;
      longest = std::max(longest, piece.size());
    });
    EXPECT_LT(longest, text.size() / 10);
    return text;
  };
  EXPECT_TRUE(nlohmann::json::accept(joined(write_json)));
  EXPECT_EQ(std::ranges::count(joined(write_csv), '\n'), 20'001);
  EXPECT_EQ(std::ranges::count(joined(write_replicates), '\n'), 20'001);
}

}  // namespace
}  // namespace restrap::testing
