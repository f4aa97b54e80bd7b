#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>

#include "base/support/text.hpp"
#include "data/table/column_builder.hpp"
#include "restrap/internal/fail.hpp"
#include "restrap/options.hpp"
#include "verb/options/model_options.hpp"

namespace restrap {
namespace {

constexpr std::string_view kGrouped = "ci compare test jackknife features";
constexpr std::string_view kEstimating = "ci compare test simulate";
constexpr std::string_view kTesting = "compare test features";

const std::vector<OptionInfo> kDesignOptions = {
    {"by", &Options::by, kGrouped, "Design", "COL", "The column that names each row's group"},
    {"columns", &Options::columns, "compare", "Design", "COL,...",
     "One group in each of these columns, which may differ in length"},
    {"ref", &Options::ref, "compare features regress", "Design", "LEVEL",
     "The reference group (default: one named like a control); for a model, COL=LEVEL,..."},
    {"paired", &Options::paired, "compare features", "Design", "ID",
     "The column that matches a row with its partner in the other group; row pairs --columns"},
    {"strata", &Options::strata, "ci compare test jackknife features regress cv", "Design",
     "COL,...", "Resample within each level of these columns"},
    {"cluster", &Options::cluster, "ci compare test jackknife regress cv", "Design", "COL",
     "Keep the rows of one subject, user or site together"},
    {"counts", &Options::counts, "ci compare test jackknife regress", "Design", "COL",
     "The column that says how many observations a row stands for"},
    {"time", &Options::time, "ci compare test jackknife regress cv", "Design", "COL",
     "The numbers or dates that order a series"},
    {"block", &Options::block, "ci compare test jackknife regress simulate", "Design",
     "KIND[:LENGTH]", "stationary, circular or moving blocks; the length is estimated if left out"},
    {"subsample", &Options::subsample, kEstimating, "Design", "M",
     "Draw M units without replacement, for data with no variance"},
    {"bayesian", &Options::bayesian, "ci compare test regress simulate", "Design", "",
     "The Bayesian bootstrap: Dirichlet weights in place of draws"},
    {"independent", &Options::independent, "ci compare test regress simulate", "Design", "",
     "The rows are independent: look for no series and no repeated subjects"},
};

const std::vector<OptionInfo> kInferenceOptions = {
    {"interval", &Options::interval, "ci compare test regress simulate", "Intervals", "METHOD,...",
     "auto (default), percentile, basic, normal, t, bca, studentized, double, all or none; "
     "inversion where there is a permutation test"},
    {"level", &Options::level, "ci compare test regress cv simulate", "Intervals", "LEVEL",
     "Confidence level (default 0.95)"},
    {"alternative", &Options::alternative, "ci compare test features regress simulate", "Intervals",
     "SIDE", "two-sided (default); less gives only an upper end, greater only a lower end"},
    {"effect", &Options::effect, "compare simulate", "Tests", "EFFECT",
     "difference (default), ratio, percent, hedges-g or cliffs-delta"},
    {"null", &Options::null, "compare test", "Tests", "VALUE",
     "The value to test against (default 0; 1 for --effect ratio, 0.5 for auc)"},
    {"method", &Options::method, "test regress", "Tests", "METHOD",
     "test: bootstrap, signs or permute. regress: pairs, residual, wild or jackknife"},
    {"test-stat", &Options::test_stat, "compare test features simulate", "Tests", "STAT",
     "studentized (default), raw or rank"},
    {"two-sided", &Options::two_sided, kTesting, "Tests", "RULE",
     "absolute compares |T| (default for permutations); doubled is twice the smaller tail"},
    {"exact", &Options::exact, kTesting, "Tests", "", "Count every arrangement, or refuse"},
    {"no-exact", &Options::no_exact, kTesting, "Tests", "", "Always draw random arrangements"},
    {"fail-above", &Options::fail_above, "compare", "Gate", "LIMIT",
     "Exit 1 if the interval lies wholly above this, 3 if it cannot tell; 2% is of the reference"},
    {"fail-below", &Options::fail_below, "compare", "Gate", "LIMIT", "The same for a lower limit"},
};

const std::vector<OptionInfo> kSimulationOptions = {
    {"dist", &Options::dist, "simulate", "Simulation", "NAME[:X]",
     "normal (default), exponential, lognormal[:SD], uniform, pareto[:INDEX], t[:DF], "
     "bernoulli[:P], ar1[:PHI] or pairs[:RHO[:MARGIN]]"},
    {"n", &Options::n, "simulate", "Simulation", "N[,N]",
     "Rows in a data set; two sizes for two groups", 'n'},
    {"datasets", &Options::datasets, "simulate", "Simulation", "N", "How many (default 1,000)"},
    {"shift", &Options::shift, "simulate", "Simulation", "X",
     "Compare two groups, the second moved by X; 0 gives the size of the test"},
    {"spread", &Options::spread, "simulate", "Simulation", "X",
     "Stretch the second group X times about its centre"},
    {"cluster-size", &Options::cluster_size, "simulate", "Simulation", "N",
     "Rows come in clusters of N, which are resampled whole"},
    {"icc", &Options::icc, "simulate", "Simulation", "X",
     "The correlation within a cluster (default 0.3)"},
};

const std::vector<OptionInfo> kRunOptions = {
    {"missing", &Options::missing, "", "Input", "RULE",
     "drop (default) rows with a missing value, or error"},
    {"normalise", &Options::normalise, "features", "Input", "HOW",
     "counts puts raw counts of unequal depth on one log scale; none takes them as they are"},
    {"resamples", &Options::resamples, "ci compare test features regress cv simulate", "Run", "N",
     "How many resamples (default 10,000; more for a high level)", 'B'},
    {"seed", &Options::seed, "", "Run", "N",
     "Repeat a run exactly (default: a fresh one, printed)"},
    {"threads", &Options::threads, "", "Run", "N",
     "Default: all cores, or a container's share. It never changes the result"},
    {"device", &Options::device, "", "Run", "DEVICE",
     "cpu (default), or cuda for sums and features; cuda has never been run on a GPU"},
};

void assign(std::string& value, std::string_view name, std::string_view text) {
  if (text.empty()) fail("⟦{}⟧ needs a value.", name);
  value = text;
}

void assign(bool& value, std::string_view /*name*/, std::string_view /*text*/) { value = true; }

void assign(std::vector<std::string>& list, std::string_view name, std::string_view text) {
  for (const std::string_view item : split(text, ','))
    assign(list.emplace_back(), name, trimmed(item));
}

void assign(std::optional<double>& value, std::string_view name, std::string_view text) {
  value = parse_cell(text);
  if (value && !std::isnan(*value)) return;
  fail("⟦{}⟧ must be a number, not {}.{}", name, in_quotes(text),
       text.ends_with('%') ? " Write a share, such as 0.95 for 95%." : "");
}

// "10,000" and "10_000" as "10000".
std::string ungrouped(std::string_view text) {
  std::string digits(text);
  for (size_t end = digits.size(); end > 4 && (digits[end - 4] == ',' || digits[end - 4] == '_');
       end -= 4)
    digits.erase(end - 4, 1);
  return digits;
}

// 1e6 is a whole number too.
void assign(std::optional<uint64_t>& value, std::string_view name, std::string_view given) {
  const std::string text = ungrouped(given);
  uint64_t whole = 0;
  const auto parsed = std::from_chars(text.data(), text.data() + text.size(), whole);
  if (parsed.ec != std::errc() || parsed.ptr != text.data() + text.size()) {
    const double number = parse_cell(text).value_or(kNaN);
    if (!(number >= 0 && number < 0x1p53 && number == std::floor(number))) {
      fail("⟦{}⟧ must be a whole number, 0 or more, not {}.", name, in_quotes(given));
    }
    whole = static_cast<uint64_t>(number);
  }
  value = whole;
}

}  // namespace

std::span<const OptionInfo> option_table() {
  static const std::vector<OptionInfo> all = [] {
    std::vector<OptionInfo> joined;
    for (const auto& some :
         {kDesignOptions, model_options(), kSimulationOptions, kInferenceOptions, kRunOptions}) {
      joined.insert(joined.end(), some.begin(), some.end());
    }
    return joined;
  }();
  return all;
}

bool OptionInfo::applies_to(std::string_view verb) const {
  const auto names = split(verbs, ' ');
  return verbs.empty() || std::ranges::find(names, verb) != names.end();
}

void OptionInfo::set(Options& options, std::string_view text) const {
  std::visit([&](auto field) { assign(options.*field, name, text); }, member);
}

}  // namespace restrap
