#include "verb/input/reference.hpp"

#include <algorithm>

#include "helpers/assertions.hpp"
#include "helpers/textbook.hpp"
#include "restrap/restrap.hpp"

namespace restrap::testing {
namespace {

TEST(Reference, DoesNotDependOnTheOrderOfTheLabels) {
  for (const Texts& wanted_first : std::vector<Texts>{{"Control", "drug", "a"},
                                                      {"placebo", "baseline"},
                                                      {"old", "new"},
                                                      {"WT_1", "KO_1"},
                                                      {"no drug", "drug"},
                                                      {"non-smoker", "heavy"},
                                                      {"control", "no control"},
                                                      {"FALSE", "TRUE"},
                                                      {"-1", "0.5", "-0.5"},
                                                      {"5", "10"},
                                                      {"arm2", "arm10"},
                                                      {"0.25 mg", "0.5 mg"},
                                                      {"east", "north", "Nothing"}}) {
    Texts labels = wanted_first;
    std::ranges::sort(labels);
    do {
      EXPECT_EQ(labels[find_reference(labels, "").place], wanted_first[0]);
    } while (std::ranges::next_permutation(labels).found);
  }
}

TEST(Reference, ANameComesFirstAndThenAnOrderedCategorysFirstLevel) {
  const Texts labels = {"control", "low", "high"};
  EXPECT_EQ(find_reference(labels, "", "low").place, 1U);
  EXPECT_EQ(find_reference(labels, "HIGH", "low").place, 2U);
  EXPECT_EQ(find_reference(labels, "", "absent").place, 0U);
}

TEST(Reference, TheFirstColumnOrFileIsIt) {
  const Numbers x = {1, 10, 2, 20, 6, 60};
  EXPECT_EQ(compare({{"z", x}, {"control", affine(x, 1, 2)}}, {}, {.columns = {"z", "control"}})
                .results[0]
                .estimate,
            2);
}

TEST(Reference, AGateRefusesToGuess) {
  const Numbers x = {1, 2, 3, 4, 11, 12, 13, 14};
  const auto gate_for = [&](const char* first, const char* second, const char* named) {
    Texts g(4, first);
    g.resize(8, second);
    return compare({{"x", x}, {"g", g}}, {}, {.by = "g", .ref = named, .fail_above = "5%"})
        .results[0]
        .gate->outcome;
  };
  EXPECT_REFUSED(gate_for("9f3c2ab", "1be77d0", ""), "--ref", "9f3c2ab");
  EXPECT_EQ(gate_for("9f3c2ab", "1be77d0", "9f3c2ab"), Gate::Outcome::tripped);
  EXPECT_EQ(gate_for("new", "old", ""), Gate::Outcome::passed);
}

TEST(Reference, OfAModelsCategories) {
  const Texts arm = {"drug", "placebo", "drug", "placebo", "drug", "placebo", "drug", "placebo"};
  const Numbers dose = {2, 2, 1, 1, 2, 2, 1, 1};
  const Numbers y = plus(Numbers{5, 0, 5, 0, 5, 0, 5, 0}, affine(dose, 3, 0));
  const auto slopes = [&](const char* named) {
    const Record record = regress({{"y", y}, {"arm", arm}, {"dose", dose}},
                                  "y ~ arm + factor(dose)", {.ref = named, .resamples = 64});
    return Numbers{record.results[1].estimate, record.results[2].estimate};
  };
  EXPECT_TRUE(all_near(slopes(""), Numbers{5, 3}));
  EXPECT_TRUE(all_near(slopes("arm=drug"), Numbers{-5, 3}));
  EXPECT_TRUE(all_near(slopes("dose=2, arm=drug"), Numbers{-5, -3}));
  EXPECT_REFUSED(slopes("sex=f"), "sex", "arm, dose");
  EXPECT_REFUSED(slopes("arm=durg"), "durg", "drug");
}

}  // namespace
}  // namespace restrap::testing
