#include "verb/input/reference.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <numeric>

#include "base/support/words.hpp"
#include "data/table/column_builder.hpp"
#include "restrap/internal/fail.hpp"

namespace restrap {
namespace {

// The surest come first, so that placebo is the reference for baseline.
constexpr std::array<std::string_view, 41> kWords = {
    "control",   "controls",  "ctrl",     "ctl",      "ctr",      "cont",    "reference",
    "ref",       "placebo",   "vehicle",  "sham",     "mock",     "saline",  "dmso",
    "untreated", "unexposed", "wt",       "wildtype", "wild",     "healthy", "normal",
    "none",      "never",     "baseline", "base",     "original", "old",     "before",
    "pre",       "pretest",   "main",     "master",   "standard", "absent",  "off",
    "negative",  "false",     "no",       "non",      "not",      "without"};
constexpr size_t kNegations = 4;  // the last of them, which count only as a label's first word

// Lower is surer. A whole label comes before a word in one, and "no control" is no control.
size_t rank_by_words(const std::string& label) {
  const std::vector<std::string> words = words_of(label);
  const auto place = [](const std::string& word) -> size_t {
    return std::ranges::find(kWords, word) - kWords.begin();
  };
  const auto is_negation = [](size_t at) { return at + kNegations >= kWords.size(); };
  size_t best = kWords.size();
  if (!words.empty() && is_negation(place(words[0]))) best = place(words[0]);
  const bool is_negated = best < kWords.size();
  for (size_t i = 0; i < words.size() && !is_negated; ++i) {
    if (!is_negation(place(words[i]))) best = std::min(best, place(words[i]));
  }
  return best == kWords.size() ? SIZE_MAX : best + (words.size() > 1 ? kWords.size() : 0);
}

}  // namespace

Reference find_reference(std::span<const std::string> labels, const std::string& named,
                         const std::optional<std::string>& first_level) {
  if (!named.empty()) {
    if (const auto found = find_name(labels, trimmed(named))) return {*found};
    fail("⟦ref⟧ is {}, but no group with data has that name.{} The groups are: {}.",
         in_quotes(named), did_you_mean(labels, named), listed(labels));
  }
  if (const auto found = first_level ? find_name(labels, *first_level) : std::nullopt)
    return {*found};
  std::vector<size_t> places(labels.size());
  std::iota(places.begin(), places.end(), 0);
  const auto number = [&](size_t place) { return parse_cell(labels[place]).value_or(kNaN); };
  if (std::ranges::none_of(places, [&](size_t place) { return std::isnan(number(place)); }))
    return {std::ranges::min(places, {}, number)};
  std::vector<size_t> ranks;
  for (const std::string& label : labels) ranks.push_back(rank_by_words(label));
  const size_t surest = std::ranges::min(ranks);
  std::erase_if(places, [&](size_t place) { return ranks[place] != surest; });
  const auto is_before = [&](size_t a, size_t b) {
    return is_naturally_before(labels[a], labels[b]);
  };
  return {std::ranges::min(places, is_before), places.size() > 1};
}

// A level may have a comma in it, so only a piece with an equals sign starts a new entry.
NamedReferences::NamedReferences(std::string_view text) {
  for (const std::string_view piece :
       text.empty() ? std::vector<std::string_view>() : split(text, ',')) {
    const size_t sign = piece.find('=');
    if (sign != std::string_view::npos) {
      entries_.push_back(
          {std::string(trimmed(piece.substr(0, sign))), std::string(piece.substr(sign + 1))});
    } else if (entries_.empty()) {
      entries_.push_back({"", std::string(piece)});
    } else {
      entries_.back().level += "," + std::string(piece);
    }
  }
}

std::string NamedReferences::level_of(const std::string& category,
                                      std::span<const std::string> levels) {
  if (!find_name(categories_, category)) categories_.push_back(category);
  for (Entry& entry : entries_) {
    const bool applies = entry.category.empty()
                             ? find_name(levels, trimmed(entry.level)).has_value()
                             : folded(entry.category) == folded(category);
    if (!applies) continue;
    entry.is_used = true;
    return entry.level;
  }
  return "";
}

void NamedReferences::check_all_were_used() const {
  for (const Entry& entry : entries_) {
    if (entry.is_used) continue;
    fail("⟦ref⟧ names {}, which is no {} of the model. Write COLUMN=LEVEL, once for a column. {}",
         in_quotes(entry.category.empty() ? entry.level : entry.category),
         entry.category.empty() ? "level in any category" : "category",
         categories_.empty() ? "It has no categories; factor(x) makes one of numbers."
                             : fmt::format("Its categories are: {}.", listed(categories_)));
  }
}

}  // namespace restrap
