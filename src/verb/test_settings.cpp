#include "verb/test_settings.hpp"

#include "support/fail.hpp"
#include "support/text.hpp"

namespace restrap {
namespace {

std::string first_stated(const Options& options) {
  if (options.exact || options.no_exact) return options.exact ? "--exact" : "--no-exact";
  if (!options.test_stat.empty()) return "--test-stat " + options.test_stat;
  return same_ignoring_case(options.two_sided, "absolute") ? "--two-sided absolute" : "";
}

}  // namespace

TestSettings::TestSettings(const Options& options, const Settings& settings)
    : alternative(settings.confidence.alternative),
      doubled(choice_of("two-sided", options.two_sided, {"absolute", "doubled"}) == 1),
      stat(enum_of<TestStat>("test-stat", options.test_stat, {"studentized", "raw", "rank"})),
      exactness(options.exact ? Exactness::always
                              : (options.no_exact ? Exactness::never : Exactness::if_cheap)),
      options_(options) {
  if (options.exact && options.no_exact) fail("--exact contradicts --no-exact. Give only one.");
  if (!options.two_sided.empty() && alternative != Alternative::two_sided) {
    fail("--two-sided does not apply to --alternative {}.", options.alternative);
  }
}

void TestSettings::add_to(Wishes& wishes) const {
  if (!options_.two_sided.empty()) wishes.sides = doubled ? Sides::equal_tails : Sides::symmetric;
  if (!options_.test_stat.empty()) wishes.stat = stat;
  if (!options_.method.empty())
    wishes.method =
        enum_of<OneSampleMethod>("method", options_.method, {"bootstrap", "signs", "permute"});
  wishes.exactness = exactness;
  wishes.stated = first_stated(options_);
}

}  // namespace restrap
