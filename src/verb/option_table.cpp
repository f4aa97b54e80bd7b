#include <algorithm>
#include <array>
#include <cmath>
#include <charconv>

#include "restrap/options.hpp"
#include "support/fail.hpp"
#include "support/text.hpp"
#include "table/column_builder.hpp"

namespace restrap {
namespace {

constexpr std::string_view kSampled = "ci jackknife";
constexpr std::string_view kResampled = "ci";

const std::vector<OptionInfo> kOptions = {
    {"by", &Options::by, kSampled, "Design", "COL", "The column that names each row's group"},
    {"strata", &Options::strata, kSampled, "Design", "COL,...",
     "Resample within each level of these columns"},
    {"cluster", &Options::cluster, kSampled, "Design", "COL",
     "Keep the rows of one subject, user or site together"},
    {"counts", &Options::counts, kSampled, "Design", "COL",
     "The column that says how many observations a row stands for"},
    {"time", &Options::time, kSampled, "Design", "COL",
     "Order the rows by these numbers or dates, and resample blocks"},
    {"block", &Options::block, kSampled, "Design", "KIND[:LENGTH]",
     "stationary, circular or moving blocks; the length is estimated if left out"},
    {"subsample", &Options::subsample, kResampled, "Design", "M",
     "Draw M units without replacement, for data with no variance"},
    {"independent", &Options::independent, kResampled, "Design", "",
     "The order of the rows means nothing: never resample blocks"},

    {"interval", &Options::interval, kResampled, "Intervals", "METHOD,...",
     "auto (default), percentile, basic, normal, t, bca, studentized, double, all or none"},
    {"level", &Options::level, kResampled, "Intervals", "LEVEL", "Confidence level (default 0.95)"},
    {"alternative", &Options::alternative, kResampled, "Intervals", "SIDE",
     "two-sided (default); less gives only an upper end, greater only a lower end"},

    {"missing", &Options::missing, "", "Input", "RULE",
     "drop (default) rows with a missing value, or error"},
    {"resamples", &Options::resamples, kResampled, "Run", "N",
     "How many resamples (default 10,000; more for a high level)", 'B'},
    {"seed", &Options::seed, "", "Run", "N", "Repeat a run exactly (default: a fresh one, printed)"},
    {"threads", &Options::threads, "", "Run", "N", "Default: all cores. It never changes the result"},
    {"device", &Options::device, "", "Run", "DEVICE", "cpu, the only one so far"},
};

void assign(std::string& value, std::string_view name, std::string_view text) {
  if (text.empty()) fail("--{} needs a value.", name);
  value = text;
}

void assign(bool& value, std::string_view /*name*/, std::string_view /*text*/) { value = true; }

void assign(std::vector<std::string>& list, std::string_view name, std::string_view text) {
  for (const std::string_view item : split(text, ',')) assign(list.emplace_back(), name, trimmed(item));
}

void assign(std::optional<double>& value, std::string_view name, std::string_view text) {
  value = parse_cell(text);
  if (!value || std::isnan(*value)) fail("--{} must be a number, not {}.", name, in_quotes(text));
}

// 1e6 is a whole number too.
void assign(std::optional<uint64_t>& value, std::string_view name, std::string_view text) {
  uint64_t whole = 0;
  const auto parsed = std::from_chars(text.data(), text.data() + text.size(), whole);
  if (parsed.ec != std::errc() || parsed.ptr != text.data() + text.size()) {
    const double number = parse_cell(text).value_or(kNaN);
    if (!(number >= 0 && number < 0x1p53 && number == std::floor(number))) {
      fail("--{} must be a whole number, 0 or more, not {}.", name, in_quotes(text));
    }
    whole = static_cast<uint64_t>(number);
  }
  value = whole;
}

}  // namespace

std::span<const OptionInfo> option_table() { return kOptions; }

bool OptionInfo::applies_to(std::string_view verb) const {
  const auto names = split(verbs, ' ');
  return verbs.empty() || std::ranges::find(names, verb) != names.end();
}

void OptionInfo::set(Options& options, std::string_view text) const {
  std::visit([&](auto field) { assign(options.*field, name, text); }, member);
}

}  // namespace restrap
