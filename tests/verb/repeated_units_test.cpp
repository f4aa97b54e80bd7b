#include <cmath>

#include "helpers/assertions.hpp"
#include "helpers/textbook.hpp"
#include "restrap/restrap.hpp"
#include "verb/input/table_clues.hpp"

namespace restrap::testing {
namespace {

// Twelve mice of five rows each, and six in each group.
const Numbers kMouse = repeated(sequence(12), Numbers(12, 5));
const Numbers kGroup = repeated({0, 1}, {30, 30});
const Numbers kX = plus(normal(60, 1), repeated(affine(normal(12, 2), 2, 0), Numbers(12, 5)));

Record compared(const char* name, const Numbers& unit, Options options = {}) {
  options.by = "g";
  options.seed = 1;
  return compare({{"x", kX}, {"g", kGroup}, {name, unit}}, "mean(x)", options);
}

bool has_clusters(const Record& record) {
  return record.results[0].design.find("cluster") != std::string::npos;
}

TEST(RepeatedUnits, AreKnownByTheLastWordOfTheirName) {
  for (const char* name :
       {"id", "Subject", "userID", "patientid", "mouse_no", "ID_sample", "home school"})
    EXPECT_TRUE(names_unit(name)) << name;
  for (const char* name :
       {"patient_age", "visits_per_user", "n_child", "valid", "plants", "dose", ""})
    EXPECT_FALSE(names_unit(name)) << name;
}

TEST(RepeatedUnits, WithinTheGroupsAreResampledAsIfTheyHadBeenNamed) {
  const Record found = compared("mouse", kMouse);
  const Result stated = compared("mouse", kMouse, {.cluster = "mouse"}).results[0];
  EXPECT_EQ(found.results[0].test->p, stated.test->p);
  EXPECT_EQ(found.results[0].replicates, stated.replicates);
  EXPECT_TRUE(mentions(found.notes.at(0), {"--cluster mouse", "--independent"}));
  const Record vouched = compared("mouse", kMouse, {.independent = true});
  EXPECT_FALSE(has_clusters(vouched) || warns(vouched, "dependence"));
}

TEST(RepeatedUnits, ARowWithNoLabelIsKept) {
  Numbers mouse = kMouse;
  mouse[0] = mouse[1] = std::nan("");
  const Result result = compared("mouse", mouse).results[0];
  EXPECT_EQ(result.n, 60U);
  EXPECT_TRUE(mentions(result.design, {"8 clusters"}));
}

TEST(RepeatedUnits, TheOutermostAreResampled) {
  const Numbers cage = repeated(sequence(6), Numbers(6, 10));
  const Record record = compare({{"x", kX}, {"g", kGroup}, {"mouse", kMouse}, {"cage", cage}},
                                "mean(x)", {.by = "g"});
  EXPECT_TRUE(mentions(record.results[0].design, {"3 clusters"}));
}

TEST(RepeatedUnits, OtherLayoutsAndVerbsOnlyWarn) {
  const auto expect_warning = [](const Record& record, const char* option) {
    EXPECT_FALSE(has_clusters(record));
    EXPECT_TRUE(mentions(warns(record, "dependence").message(), {option}));
  };
  expect_warning(compared("mouse", repeated(sequence(4), Numbers(4, 15))), "--cluster mouse");
  expect_warning(compared("mouse", integers(60, 8, 3)), "--cluster mouse");
  expect_warning(compared("mouse", plus(sequence(60), affine(kGroup, -30, 0))), "--paired mouse");
  expect_warning(compared("tray", kMouse), "--cluster tray");
  expect_warning(ci({{"x", kX}, {"mouse", kMouse}}, "mean(x)"), "--cluster mouse");
}

TEST(RepeatedUnits, IdsThatDoNotRepeatOrOnlyNameTheGroupsSayNothing) {
  for (const Numbers& id : {sequence(60), kGroup}) {
    const Record record =
        compare({{"x", normal(60, 1)}, {"g", kGroup}, {"id", id}}, "mean(x)", {.by = "g"});
    EXPECT_FALSE(has_clusters(record) || warns(record, "dependence"));
  }
}

TEST(RepeatedUnits, AreFoundWhenTheyFirstRepeatFarDownATable) {
  const Numbers x = normal(4000, 1);
  Numbers users = sequence(4000);
  const Options options{.resamples = 100};
  EXPECT_FALSE(warns(ci({{"x", x}, {"user", users}}, "mean(x)", options), "dependence"));
  std::copy_n(users.begin(), 2000, users.begin() + 2000);
  EXPECT_TRUE(warns(ci({{"x", x}, {"user", users}}, "mean(x)", options), "dependence"));
}

TEST(RepeatedUnits, RegressResamplesSixOrMoreThatItDoesNotUse) {
  const Numbers few = repeated(sequence(5), Numbers(5, 12));
  const Numbers z = normal(60, 5);
  EXPECT_TRUE(has_clusters(regress({{"x", kX}, {"z", z}, {"mouse", kMouse}}, "x ~ z")));
  EXPECT_FALSE(has_clusters(regress({{"x", kX}, {"z", z}, {"mouse", few}}, "x ~ z")));
  EXPECT_FALSE(
      has_clusters(regress({{"x", kX}, {"z", z}, {"mouse", kMouse}}, "x ~ z + factor(mouse)")));
  EXPECT_FALSE(has_clusters(regress({{"x", kX}, {"z", z}, {"mouse", kMouse}}, "x ~ .")));
}

}  // namespace
}  // namespace restrap::testing
