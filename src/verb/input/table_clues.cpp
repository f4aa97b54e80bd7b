#include "verb/input/table_clues.hpp"

#include <algorithm>
#include <cmath>
#include <map>

#include "base/support/words.hpp"
#include "data/table/times.hpp"

namespace restrap {
namespace {

bool is_unit_noun(std::string_view word) {
  return is_one_of(
      word,
      {"subject",    "subj",    "patient",   "participant", "person",  "individual", "volunteer",
       "respondent", "donor",   "child",     "infant",      "mother",  "student",    "pupil",
       "worker",     "rater",   "user",      "customer",    "visitor", "account",    "mouse",
       "rat",        "animal",  "chick",     "dog",         "rabbit",  "pig",        "cow",
       "sheep",      "horse",   "monkey",    "bird",        "fish",    "litter",     "cage",
       "tank",       "nest",    "herd",      "plant",       "tree",    "plot",       "site",
       "farm",       "village", "household", "family",      "school",  "classroom",  "hospital",
       "clinic",     "centre",  "center",    "firm",        "company", "store",      "cluster"});
}

bool is_time_word(std::string_view word) {
  return is_one_of(word, {"time",   "t",       "date",  "datetime", "timestamp", "ts",     "year",
                          "yr",     "quarter", "month", "week",     "day",       "hour",   "minute",
                          "second", "period",  "epoch", "step",     "tick",      "elapsed"});
}

}  // namespace

// The last word says what a column holds: patient_age is no patient, nor is visits_per_patient.
bool names_unit(std::string_view name) {
  std::vector<std::string> words = words_of(name);
  if (words.empty()) return false;
  const auto is_id = [](std::string_view word) {
    return word.ends_with("id") &&
           (word == "id" || word == "uuid" || word == "uid" || word == "guid" ||
            is_unit_noun(word.substr(0, word.size() - 2)));
  };
  if (is_id(words.front()) || is_id(words.back())) return true;
  if (words.size() > 1 &&
      is_one_of(words.back(), {"no", "nr", "num", "number", "code", "name", "key"}))
    words.pop_back();
  const auto is_of_a_count = [](std::string_view word) {
    return is_one_of(word, {"per", "of", "n", "is", "has", "new"});
  };
  return is_unit_noun(words.back()) && std::ranges::none_of(words, is_of_a_count);
}

// A reaction time or a year of birth is a measure.
bool names_time(std::string_view name) {
  const std::vector<std::string> words = words_of(name);
  return std::ranges::any_of(words, is_time_word) &&
         std::ranges::all_of(words, [](const auto& word) {
           return is_time_word(word) ||
                  is_one_of(word, {"stamp", "of",    "at",     "in",       "s",      "sec",
                                   "ms",    "us",    "ns",     "min",      "h",      "utc",
                                   "unix",  "start", "end",    "index",    "number", "no",
                                   "point", "event", "sample", "calendar", "fiscal", "wall"});
         });
}

bool counts_rows(const TableColumn& column) {
  return !column.numbers.empty() &&
         std::ranges::adjacent_find(
             column.numbers, [](double a, double b) { return b != a + 1; }) == column.numbers.end();
}

void TableClues::request(const Options& options, Request& request) {
  const bool states_design = options.independent || !options.cluster.empty() ||
                             !options.counts.empty() || !options.time.empty() ||
                             !options.block.empty();
  if (!states_design) request.keeps_whole = names_unit;
}

TableClues::TableClues(const Table& table, const Options& options,
                       std::span<const std::string> used)
    : table_(table), options_(options) {
  for (const OtherColumn& column : table.others()) {
    if (!find_name(used, column.name)) unused_.push_back(&column);
  }
}

ListingOf TableClues::listing() const {
  if (options_.independent) return {};
  return [this] { return listing_.get([this] { return find_listing(); }); };
}

const Labels* TableClues::labels_at_hand(const OtherColumn& column) const {
  const std::vector<uint32_t>& codes = column.head().labels.codes;
  size_t changes = 0;
  for (size_t row = 1; row < codes.size(); ++row) changes += codes[row] != codes[row - 1] ? 1 : 0;
  return codes.size() == table_.rows() || 2 * changes < codes.size() ? column.whole() : nullptr;
}

// Of the first rows: within each group, the times mostly differ, and all but a few go one way.
bool TableClues::is_in_order_of(std::span<const double> times) const {
  std::vector<std::string> grouping = options_.strata;
  if (!options_.by.empty()) grouping.push_back(options_.by);
  std::map<std::vector<uint32_t>, double> latest;
  double rises = 0;
  double falls = 0;
  double steps = 0;
  for (size_t row = 0; row < std::min(times.size(), OtherColumn::kHeadRows); ++row) {
    if (std::isnan(times[row])) continue;
    std::vector<uint32_t> group;
    for (const std::string& column : grouping) group.push_back(table_.labels(column).codes[row]);
    const auto [entry, is_first] = latest.try_emplace(std::move(group), times[row]);
    steps += is_first ? 0 : 1;
    rises += times[row] > entry->second ? 1 : 0;
    falls += times[row] < entry->second ? 1 : 0;
    entry->second = times[row];
  }
  return 2 * std::max(rises, falls) > steps && std::min(rises, falls) <= steps / 200;
}

Listing TableClues::find_listing() const {
  const auto is_clock = [&](std::string_view name, const TableColumn& column) {
    if (const auto times = times_in(column)) return is_in_order_of(*times);
    return (column.is_dated || names_time(name)) && is_in_order_of(column.numbers);
  };
  const auto is_other_clock = [&](const OtherColumn* other) {
    return is_clock(other->name, other->head());
  };
  if (std::ranges::any_of(unused_, is_other_clock)) return Listing::dated;
  // A column that is used can date the rows too, unless it is all that is measured.
  const auto names = table_.names();
  size_t measures = 0;
  size_t clocks = 0;
  size_t counters = 0;
  for (size_t index = 0; index < names.size(); ++index) {
    const auto other = std::ranges::find(unused_, names[index], &OtherColumn::name);
    if (other != unused_.end()) {
      counters += counts_rows((*other)->head()) ? 1 : 0;
    } else if (const Values& numbers = table_.column(index).numbers; !numbers.empty()) {
      ++(names_time(names[index]) && is_in_order_of(numbers) ? clocks : measures);
    }
  }
  if (clocks > 0 && measures > 0) return Listing::dated;
  return table_.is_file() && names.size() <= 1 + std::min<size_t>(counters, 1) ? Listing::bare
                                                                               : Listing::table;
}

}  // namespace restrap
