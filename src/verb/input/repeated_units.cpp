#include "verb/input/repeated_units.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <unordered_set>

#include "base/random/probability.hpp"
#include "base/support/text.hpp"

namespace restrap {
namespace {

bool holds_measurements(const TableColumn& column) {
  return !column.first_text && std::ranges::any_of(column.numbers, [](double number) {
    return std::abs(number - std::floor(number)) > 0;
  });
}

size_t count_shared_texts(const Labels& first, const Labels& second) {
  const std::unordered_set<std::string_view> known(first.levels.begin(), first.levels.end());
  return std::ranges::count_if(second.levels,
                               [&](const auto& level) { return known.contains(level); });
}

void warn_of_units(const std::string& column, const Nesting& nesting, Job& job) {
  const std::string name = printable(column);
  const std::string advice =
      nesting.repeats
          ? fmt::format("If rows with the same {0} are of one unit, add ⟦cluster={0}⟧", name)
          : fmt::format("If each {0} is the same one in every group, add ⟦paired={0}⟧", name);
  job.record.warnings.push_back(
      {"dependence",
       fmt::format("The values of {} repeat, but the rows were taken to be independent, so the "
                   "result may be far off. {}; if not, ⟦independent⟧.",
                   in_quotes(column), advice)});
}

// The chance of so large an F between the levels of each group, or 1 if a level is in two groups or
// most have one row.
double chance_of_likeness(const Labels& labels, std::span<const GroupRows> groups,
                          std::span<const Values> values) {
  struct Level {
    size_t group;
    double rows = 0;
    double sum = 0;
  };
  std::map<uint32_t, Level> levels;
  double rows = 0;
  double squares = 0;
  double of_groups = 0;
  for (size_t group = 0; group < groups.size(); ++group) {
    Level whole{group};
    for (size_t row = 0; row < values[group].size(); ++row) {
      const Row place = groups[group].layout.table_row(row);
      if (place >= labels.codes.size() || labels.codes[place] == Labels::kMissing) continue;
      Level& level = levels.try_emplace(labels.codes[place], Level{group}).first->second;
      if (level.group != group) return 1;
      const double value = values[group][row] - values[group][0];
      for (Level* each : {&level, &whole}) *each = {group, each->rows + 1, each->sum + value};
      squares += square(value);
    }
    if (whole.rows == 0) return 1;
    rows += whole.rows;
    of_groups += square(whole.sum) / whole.rows;
  }
  double of_levels = 0;
  for (const auto& [code, level] : levels) of_levels += square(level.sum) / level.rows;
  const auto count = static_cast<double>(levels.size());
  const double df = count - static_cast<double>(groups.size());
  const double explained = (of_levels - of_groups) / (squares - of_groups);
  // A column that is the response under another name explains all of it.
  if (df < 1 || rows < 2 * count || !(explained > 0 && explained < 1 - 1e-9)) return 1;
  return beta_tail(explained, df / 2, (rows - count) / 2);
}

}  // namespace

const Labels* labels_of(const TableClues& clues, std::string_view column) {
  const auto unused = clues.unused();
  const auto found = std::ranges::find(unused, column, &OtherColumn::name);
  return found != unused.end() ? (*found)->whole() : nullptr;
}

// A row with no label is a unit of its own. The mean size of a row's unit bounds the design effect.
Nesting::Nesting(std::span<const GroupRows> groups, std::string_view column) {
  struct Seen {
    uint32_t group = UINT32_MAX;
    uint32_t rows = 0;
  };
  std::vector<Seen> seen;
  const Labels* labels = nullptr;
  double rows = 0;
  double squares = 0;
  for (uint32_t group = 0; group < groups.size(); ++group) {
    if (group == 0 || &groups[group].clues != &groups[group - 1].clues) {
      const Labels* own = labels_of(groups[group].clues, column);
      if (own == nullptr) return;
      if (labels != nullptr) shared += count_shared_texts(*labels, *own);
      labels = own;
      seen.assign(labels->levels.size(), {});
    }
    const Layout& layout = groups[group].layout;
    const size_t before = units;
    for (size_t row = 0; row < layout.design.rows; ++row) {
      const uint32_t code = labels->codes[layout.table_row(row)];
      Seen alone;
      Seen& unit = code == Labels::kMissing ? alone : seen[code];
      if (unit.group != group) {
        shared += unit.rows > 0 ? 1 : 0;
        unit = {group, 0};
        ++units;
      }
      squares += 2.0 * unit.rows++ + 1;
    }
    rows += static_cast<double>(layout.design.rows);
    fewest = std::min(fewest, units - before);
  }
  repeats = squares >= 1.1 * rows;
}

// Of nested units, only the outermost are resampled.
std::optional<std::string> settle_repeated_units(std::span<const GroupRows> groups, UnitRule rule,
                                                 Job& job) {
  const Options& options = job.options;
  if (!options.paired.empty() || options.subsample) return std::nullopt;
  std::vector<std::pair<std::string, Nesting>> found;
  for (const OtherColumn* column : groups[0].clues.unused()) {
    if (!names_unit(column->name) || holds_measurements(column->head())) continue;
    if (&groups.back().clues == &groups[0].clues && column->is_surely_distinct()) continue;
    const Nesting nesting(groups, column->name);
    const bool pairs_groups = rule.compares_groups && 10 * nesting.shared >= nesting.units;
    // A column that only names the groups again, or the whole study, has no units to speak of.
    if (nesting.units > groups.size() && (nesting.repeats || pairs_groups))
      found.emplace_back(column->name, nesting);
  }
  std::ranges::stable_sort(found, {}, [](const auto& each) { return each.second.units; });
  for (const auto& [column, nesting] : found) {
    if (nesting.shared > 0 || nesting.fewest < rule.fewest_to_resample || !options.strata.empty())
      continue;
    job.note(
        {fmt::format("The values of {} repeat, so the rows of each were resampled together, as "
                     "with ⟦cluster={}⟧. If they are independent all the same, add ⟦independent⟧.",
                     in_quotes(column), printable(column))});
    return column;
  }
  if (!found.empty()) warn_of_units(found.back().first, found.back().second, job);
  return std::nullopt;
}

void warn_of_nested_column(std::span<const GroupRows> groups, std::span<const Values> values,
                           Job& job) {
  const TableClues& clues = groups[0].clues;
  if (&groups.back().clues != &clues || !job.options.paired.empty()) return;
  const OtherColumn* likeliest = nullptr;
  double least = 0.001;
  for (const OtherColumn* column : clues.unused()) {
    if (names_unit(column->name) || holds_measurements(column->head())) continue;
    const Labels* all = clues.labels_at_hand(*column);
    const double chance =
        chance_of_likeness(all != nullptr ? *all : column->head().labels, groups, values);
    if (chance < least) std::tie(likeliest, least) = std::pair(column, chance);
  }
  if (likeliest == nullptr) return;
  job.record.warnings.push_back(
      {"dependence", fmt::format("Each level of {} lies in one group, and its rows are alike, but "
                                 "they were taken to be independent. If its levels are a sample of "
                                 "many, add ⟦cluster={}⟧; if not, ⟦independent⟧.",
                                 in_quotes(likeliest->name), printable(likeliest->name))});
}

}  // namespace restrap
