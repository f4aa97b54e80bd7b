#include "verb/options/settings.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <random>

#include "base/support/text.hpp"
#include "data/table/column_builder.hpp"
#include "method/bootstrap/methods.hpp"
#include "restrap/internal/fail.hpp"

namespace restrap {
namespace {

constexpr uint64_t kMostResamples = 100'000'000;
constexpr uint64_t kMostThreads = 1024;

// "ci compare test" as "ci, compare and test".
std::string in_words(std::string_view verbs) {
  std::string text = fmt::format("{}", fmt::join(split(verbs, ' '), ", "));
  if (const size_t last = text.rfind(','); last != std::string::npos) text.replace(last, 1, " and");
  return text;
}

void check_applicable(std::string_view verb, const Options& options) {
  static const Options kUnset;
  for (const OptionInfo& option : option_table()) {
    const bool is_set =
        std::visit([&](auto field) { return options.*field != kUnset.*field; }, option.member);
    if (is_set && !option.applies_to(verb)) {
      const bool means_interval = option.name == "method" && (verb == "ci" || verb == "compare");
      fail("⟦{}⟧ does not apply to {}. It is for {}.{}", option.name, verb, in_words(option.verbs),
           means_interval ? " ⟦interval⟧ chooses the kind of interval." : "");
    }
  }
  if (options.samples && verb != "features" && verb != "cv") {
    fail("⟦samples⟧ does not apply to {}. It is for features and cv.", verb);
  }
}

Confidence confidence_of(const Options& options) {
  const double level = options.level.value_or(0.95);
  if (!(level > 0.5 && level < 1)) {
    const double meant =
        level > 50 && level < 100 ? level / 100 : (level > 0 && level < 0.5 ? 1 - level : 0.95);
    fail("⟦level⟧ is {}, but it must be above 0.5 and below 1, such as {:.6g}.", level, meant);
  }
  return {level, enum_of<Alternative>("alternative", options.alternative,
                                      {"two-sided", "less", "greater"})};
}

std::vector<std::string> intervals_of(std::string_view verb, const Options& options) {
  std::vector<std::string> known = {"auto"};
  for (const Method& method : interval_methods()) known.emplace_back(method.name);
  known.emplace_back("inversion");
  std::vector<std::string> all = known;
  if (verb == "ci") all.pop_back();
  if (options.subsample) all = {"auto", "studentized"};
  if (options.bayesian) all = {"auto", "percentile"};
  known.insert(known.end(), {"all", "none"});

  std::vector<std::string> chosen;
  for (const std::string& text : options.interval) {
    const std::string& name = known[choice_of("interval", text, known)];
    if (name == "all" || name == "none") {
      if (options.interval.size() > 1) fail("⟦interval={}⟧ cannot be listed with others.", name);
      return name == "all" ? all : chosen;
    }
    if (std::ranges::find(all, name) == all.end()) {
      if (options.bayesian)
        fail("⟦interval={}⟧ does not apply to ⟦bayesian⟧. Use auto or percentile.", name);
      if (!options.subsample)
        fail("⟦interval=inversion⟧ inverts a test, which {} does not do.", verb);
      fail(
          "⟦interval={}⟧ does not apply to subsamples, which vary more than the whole sample. Use "
          "auto or studentized.",
          name);
    }
    if (std::ranges::find(chosen, name) == chosen.end()) chosen.push_back(name);
  }
  if (chosen.empty()) chosen.emplace_back("auto");
  return chosen;
}

size_t resamples_of(const Options& options, const Confidence& confidence) {
  const double needed = std::ceil(250 / confidence.tail() * (1 - 1e-9));
  if (!options.resamples && needed > kMostResamples) {
    fail("⟦level={}⟧ would need {} resamples; the limit is {}.", confidence.level,
         with_commas(needed), with_commas(kMostResamples));
  }
  const uint64_t count = options.resamples.value_or(static_cast<uint64_t>(std::max(1e4, needed)));
  if (count < 2 || count > kMostResamples) {
    fail("⟦resamples⟧ is {}, but it must be from 2 to {}.", count, with_commas(kMostResamples));
  }
  return count;
}

void read_blocks(const Options& options, Settings& settings) {
  if (options.block.empty() && options.time.empty()) return;
  if (options.independent) fail("⟦independent⟧ contradicts ⟦block⟧ and ⟦time⟧. Give only one.");
  if (!options.counts.empty()) {
    fail("⟦counts⟧ cannot be combined with ⟦block⟧ or ⟦time⟧: counted rows have no order.");
  }
  settings.block_kind_is_stated = !options.block.empty();
  const size_t colon = options.block.find(':');
  Blocks& blocks = settings.scheme.blocks.emplace(
      Blocks{enum_of<Blocks::Kind>("block", options.block.substr(0, colon), kBlockKinds), 1});
  if (colon == std::string::npos) return;
  const std::string text = options.block.substr(colon + 1);
  const double length = parse_cell(text).value_or(kNaN);
  const bool is_mean = blocks.kind == Blocks::Kind::stationary;
  if (!(length >= 1) || (!is_mean && length != std::floor(length))) {
    fail("The block length is {}, but it must be a {}number, 1 or more.", in_quotes(text),
         is_mean ? "" : "whole ");
  }
  blocks.length = length;
  settings.block_length_is_stated = true;
}

std::string first_stated(const Options& options) {
  if (options.exact || options.no_exact) return options.exact ? "⟦exact⟧" : "⟦no-exact⟧";
  if (!options.test_stat.empty()) return fmt::format("⟦test-stat={}⟧", options.test_stat);
  return same_ignoring_case(options.two_sided, "absolute") ? "⟦two-sided=absolute⟧" : "";
}

}  // namespace

Settings settings_of(std::string_view verb, const Options& options) {
  check_applicable(verb, options);
  const Confidence confidence = confidence_of(options);
  Settings settings{
      .confidence = confidence,
      .intervals = intervals_of(verb, options),
      .wants_all = options.interval.size() == 1 && same_ignoring_case(options.interval[0], "all"),
      .always_resamples = verb != "compare" && verb != "test" && verb != "simulate",
      .resamples = resamples_of(options, confidence),
      .seed = options.seed ? *options.seed : std::random_device()(),
      .seed_is_stated = options.seed.has_value(),
      .keeps_replicates = options.keep_replicates && verb != "simulate",
      .drops_missing = choice_of("missing", options.missing, {"drop", "error"}) == 0,
      .wants_gpu = choice_of("device", options.device, {"cpu", "cuda"}) == 1};
  if (options.threads && (*options.threads < 1 || *options.threads > kMostThreads)) {
    fail("⟦threads⟧ is {}, but it must be from 1 to {}.", *options.threads, kMostThreads);
  }
  settings.threads = options.threads.value_or(0);
  if (options.subsample == 0) fail("⟦subsample⟧ is 0, but it must be at least 2.");
  settings.scheme.subsample = options.subsample.value_or(0);
  if (settings.wants_gpu && verb != "ci" && verb != "compare" && verb != "test" &&
      verb != "features")
    fail("⟦device=cuda⟧ has no route for {}. It is for ci, compare, test and features.", verb);
  read_blocks(options, settings);
  if (options.bayesian) settings.scheme.weights = "dirichlet";
  if (options.bayesian && (settings.scheme.blocks || options.subsample || !options.method.empty() ||
                           !options.wild.empty()))
    fail(
        "⟦bayesian⟧ is a way to resample, so it cannot be combined with ⟦block⟧, ⟦time⟧, "
        "⟦subsample⟧, ⟦method⟧ or ⟦wild⟧.");
  return settings;
}

TestSettings test_settings_of(const Options& options, const Settings& settings) {
  TestSettings test{
      settings.confidence.alternative,
      choice_of("two-sided", options.two_sided, {"absolute", "doubled"}) == 1,
      enum_of<TestStat>("test-stat", options.test_stat, {"studentized", "raw", "rank"})};
  if (options.exact && options.no_exact) fail("⟦exact⟧ contradicts ⟦no-exact⟧. Give only one.");
  if (!options.two_sided.empty() && test.alternative != Alternative::two_sided)
    fail("⟦two-sided⟧ does not apply to ⟦alternative={}⟧.", options.alternative);
  TestWishes& wishes = test.wishes;
  if (!options.two_sided.empty())
    wishes.sides = test.doubled ? Sides::equal_tails : Sides::symmetric;
  if (!options.test_stat.empty()) wishes.stat = test.stat;
  if (options.exact || options.no_exact)
    wishes.exactness = options.exact ? Exactness::always : Exactness::never;
  if (!options.method.empty())
    wishes.method =
        enum_of<OneSampleMethod>("method", options.method, {"bootstrap", "signs", "permute"});
  wishes.stated = first_stated(options);
  return test;
}

}  // namespace restrap
