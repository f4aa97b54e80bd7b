#include "restrap/message.hpp"
#include "helpers/samples.hpp"

#include "helpers/assertions.hpp"
#include "restrap/restrap.hpp"

namespace restrap::testing {
namespace {

TEST(Message, EachInterfaceSpellsOptionsItsOwnWay) {
  const Error error("Use ⟦method=wild⟧ or ⟦n⟧, not '--seed' or ⟦1, 2⟧ ⟧ ⟦.");
  EXPECT_STREQ(error.what(), "Use --method wild or -n, not '--seed' or ⟦1, 2⟧ ⟧ ⟦.");
  const auto as_call = [](std::string_view option, std::string_view value) {
    return std::string(option) + "(" + std::string(value) + ")";
  };
  EXPECT_EQ(with_options_spelled(error.text(), as_call),
            "Use method(wild) or n(), not '--seed' or ⟦1, 2⟧ ⟧ ⟦.");
}

TEST(Message, ARecordHasNoPlaceholdersButInAWarningsText) {
  const Record record = ci(autoregressive(200, 0.8, 1), "mean", {});
  EXPECT_NE(record.warnings.at(0).text.find("⟦independent⟧"), std::string::npos);
  EXPECT_NE(record.warnings.at(0).message.find("--independent"), std::string::npos);
  EXPECT_EQ(to_json(record).find("⟦"), std::string::npos);
}

}  // namespace
}  // namespace restrap::testing
