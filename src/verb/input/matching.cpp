#include "verb/input/matching.hpp"

#include <algorithm>
#include <unordered_map>
#include <unordered_set>
#include <utility>

#include "base/support/text.hpp"
#include "restrap/internal/fail.hpp"

namespace restrap {
namespace {

const std::string& label_at(const Side& side, const Labels& labels, size_t row) {
  return labels.levels[labels.codes[side.group.layout.table_row(row)]];
}

const std::string& label_at(const Side& side, const std::string& column, size_t row) {
  return label_at(side, side.study->table().labels(column), row);
}

constexpr Row kNoRow = UINT32_MAX;

// For each of the reference's rows, the row of `side` with the same id, or kNoRow.
std::vector<Row> partners_in(const Side& side, const Side& reference, const std::string& column) {
  const Labels& labels = side.study->table().labels(column);
  std::vector<Row> row_of(labels.levels.size(), kNoRow);
  for (Row row = 0; row < side.group.layout.design.rows; ++row) {
    const Row place = side.group.layout.table_row(row);
    if (std::exchange(row_of[labels.codes[place]], row) == kNoRow) continue;
    fail(
        "Id {} appears twice in group {}, again in {}, but a pair has one row in each group. "
        "Average the repeats, or use ⟦cluster={}⟧ in place of ⟦paired⟧.",
        in_quotes(label_at(side, column, row)), in_quotes(side.label),
        side.study->table().place(place), printable(column));
  }
  const Labels& wanted = reference.study->table().labels(column);
  if (&wanted != &labels) {  // two tables number their ids differently
    std::unordered_map<std::string_view, Row> by_text(row_of.size());
    for (size_t code = 0; code < row_of.size(); ++code) by_text[labels.levels[code]] = row_of[code];
    row_of.clear();
    for (const std::string& id : wanted.levels)
      row_of.push_back(by_text.try_emplace(id, kNoRow).first->second);
  }
  std::vector<Row> partners(reference.group.layout.design.rows);
  for (Row row = 0; row < partners.size(); ++row)
    partners[row] = row_of[wanted.codes[reference.group.layout.table_row(row)]];
  return partners;
}

Sample at_rows(const Side& side, std::span<const Row> rows, const Design& design) {
  Sample sample{{}, design};
  for (const Values& column : side.group.columns) sample.columns.push_back(column.at_rows(rows));
  return sample;
}

// The reference's rows give the pairs their strata, clusters and order.
Matched match_pairs(const Side& reference, const Side& other, const Options& options,
                    bool drops_missing, Warnings& warnings) {
  const std::string& id = options.paired;
  const std::vector<Row> own = partners_in(reference, reference, id);
  const std::vector<Row> partners = partners_in(other, reference, id);
  std::vector<Row> kept;
  std::vector<Row> row_at(reference.study->table().rows());
  std::vector<std::string> shared_columns = options.strata;
  if (!options.cluster.empty()) shared_columns.push_back(options.cluster);
  for (const Row row : own) {
    if (partners[row] == kNoRow) continue;
    for (const std::string& column : shared_columns) {
      if (label_at(reference, column, row) == label_at(other, column, partners[row])) continue;
      fail(
          "The two rows of pair {} differ in {}, but a pair must lie in one stratum and one "
          "cluster.",
          in_quotes(label_at(reference, id, row)), in_quotes(column));
    }
    kept.push_back(reference.group.layout.table_row(row));
    row_at[kept.back()] = row;
  }
  const std::string both =
      fmt::format("{} and {}", in_quotes(reference.label), in_quotes(other.label));
  if (kept.empty())
    fail("No id in column {} is in both {}, so there are no pairs.", in_quotes(id), both);
  if (const size_t alone = own.size() + other.group.layout.design.rows - 2 * kept.size()) {
    const std::string what =
        fmt::format("{} of {} had no partner with the same {}",
                    counted(static_cast<double>(alone), "row"), both, in_quotes(id));
    if (!drops_missing) fail("{}, and ⟦missing⟧ is error.", what);
    warnings.push_back(
        {"missing", what + ", and so could not be used. Check the ids for typing slips."});
  }

  const Layout layout = reference.design->arrange(std::move(kept));
  std::array<std::vector<Row>, 2> rows;
  for (const Row place : layout.rows) {
    rows[0].push_back(row_at[place]);
    rows[1].push_back(partners[row_at[place]]);
  }
  Comparison comparison{GroupLayout::paired,
                        {{at_rows(reference, rows[0], layout.design), {}},
                         {at_rows(other, rows[1], layout.design), {}}},
                        {}};
  Sample& shared = comparison.shared.emplace(comparison.arms[0].sample);
  for (const Values& column : comparison.arms[1].sample.columns) shared.columns.push_back(column);
  return {std::move(comparison), {layout.rows}};
}

bool share_a_cluster(const Side& reference, const Side& other) {
  std::unordered_set<std::string_view> seen;
  for (const Range rows : reference.group.layout.design.clusters)
    seen.insert(label_at(reference, *reference.design->clusters(), rows.begin));
  return std::ranges::any_of(other.group.layout.design.clusters, [&](Range rows) {
    return seen.contains(label_at(other, *other.design->clusters(), rows.begin));
  });
}

Sample joint_sample(const Side& reference, const Side& other) {
  const Sample both = with_masks(reference.group.sample(), other.group.sample());
  std::vector<Row> rows = reference.group.layout.rows;
  rows.insert(rows.end(), other.group.layout.rows.begin(), other.group.layout.rows.end());
  std::vector<Row> place_of(reference.study->table().rows());
  for (Row place = 0; place < rows.size(); ++place) place_of[rows[place]] = place;
  std::ranges::sort(rows);
  Layout layout = reference.design->arrange(std::move(rows));
  for (Row& row : layout.rows) row = place_of[row];
  Sample joint{{}, layout.design};
  for (const Values& column : both.columns) joint.columns.push_back(layout.pick(column));
  return joint;
}

// The side without the strata that the other arm lacks.
Side within(const Side& side, const Arm& own, const Arm& other, size_t& dropped) {
  const Design& design = own.sample.design;
  const std::unordered_set<uint32_t> shared(other.strata.begin(), other.strata.end());
  std::vector<bool> keeps(design.rows, true);
  for (size_t stratum = 0; stratum < own.strata.size(); ++stratum) {
    if (shared.contains(own.strata[stratum])) continue;
    const Range rows = design.rows_of(design.strata[stratum]);
    std::fill_n(keeps.begin() + static_cast<ptrdiff_t>(rows.begin), rows.size(), false);
    ++dropped;
  }
  if (std::ranges::find(keeps, true) == keeps.end()) {
    fail(
        "No stratum holds both {} and the group that it is compared with, so nothing can be "
        "compared "
        "within strata. Use strata that have more than one group.",
        in_quotes(side.label));
  }
  Side kept = side;
  kept.group = rearranged(side.group, *side.design, keeps);
  return kept;
}

}  // namespace

Layout Matched::layout_of_part(size_t part, const Plan& plan) const {
  Layout layout{rows[part], Design(plan.parts()[part].design().rows)};
  if (layout.rows.size() < layout.design.rows && !layout.rows.empty())
    layout.rows.insert(layout.rows.end(), rows[1].begin(), rows[1].end());
  return layout;
}

Arm StratumNumbers::arm_of(const Side& side) {
  Arm arm{side.group.sample(), {}};
  const Design& design = arm.sample.design;
  for (const Range stratum : design.strata) {
    std::vector<std::string_view> labels;
    for (const Labels* column : side.design->strata())
      labels.push_back(label_at(side, *column, design.rows_of(stratum.begin).begin));
    arm.strata.push_back(numbers_.try_emplace(labels, numbers_.size()).first->second);
  }
  return arm;
}

Matched match(const Side& reference, const Side& other, Job& job) {
  const Options& options = job.options;
  if (!options.paired.empty())
    return match_pairs(reference, other, options, job.settings.drops_missing, job.record.warnings);
  StratumNumbers numbers;
  Comparison comparison{GroupLayout::independent,
                        {numbers.arm_of(reference), numbers.arm_of(other)}};
  const auto& arms = comparison.arms;
  const bool is_within_strata = !reference.definition->traits().depends_on_size();
  const auto is_shared = [&](uint32_t number) { return number < arms[0].strata.size(); };
  if (is_within_strata && (arms[0].strata.size() != arms[1].strata.size() ||
                           !std::ranges::all_of(arms[1].strata, is_shared))) {
    size_t dropped = 0;
    const Side first = within(reference, arms[0], arms[1], dropped);
    const Side second = within(other, arms[1], arms[0], dropped);
    const double rows = arms[0].sample.design.size() + arms[1].sample.design.size() -
                        first.group.layout.design.size() - second.group.layout.design.size();
    job.record.warnings.push_back(
        {"missing",
         fmt::format(
             "Left out {} in {} that {} either {} or {}, since nothing there can be "
             "compared.",
             counted(rows, "row"), dropped == 1 ? "1 stratum" : fmt::format("{} strata", dropped),
             dropped == 1 ? "lacks" : "lack", in_quotes(reference.label), in_quotes(other.label))});
    return match(first, second, job);
  }
  if (reference.design->clusters() != nullptr && share_a_cluster(reference, other)) {
    if (reference.study != other.study) {
      job.note(
          {"Clusters with the same label in the two tables are taken to be different ones. If they "
           "are the same, put the rows in one table and use ⟦by⟧."});
    } else {
      job.note(
          {"Some clusters have rows in both groups, so each is resampled whole, across the groups. "
           "If "
           "those are different clusters, give them different labels."});
      comparison.grouping = GroupLayout::joint;
      comparison.shared = joint_sample(reference, other);
    }
  }
  if (is_within_strata) comparison.standardise();
  if (!comparison.weights.empty()) {
    job.note(
        {"The groups have different shares of the strata, so both are weighted to the same "
         "shares. The effect, and each group's value, are those within strata."});
  }
  return {std::move(comparison), {reference.group.layout.rows, other.group.layout.rows}};
}

std::vector<Arm> complete_blocks(std::span<const Side> sides, const std::string& id_column) {
  std::vector<std::vector<Row>> partners;
  for (const Side& side : sides) partners.push_back(partners_in(side, sides[0], id_column));
  std::vector<std::vector<Row>> rows(sides.size());
  for (size_t row = 0; row < partners[0].size(); ++row) {
    if (std::ranges::any_of(partners, [&](const auto& of) { return of[row] == kNoRow; })) continue;
    for (size_t side = 0; side < sides.size(); ++side) rows[side].push_back(partners[side][row]);
  }
  if (rows[0].size() < 2) return {};
  Design design(rows[0].size());
  design.strata.clear();
  std::vector<uint32_t> numbers;
  for (uint32_t block = 0; block < design.rows; ++block) {
    design.strata.push_back({block, block + 1});
    numbers.push_back(block);
  }
  std::vector<Arm> arms;
  for (size_t side = 0; side < sides.size(); ++side)
    arms.push_back({at_rows(sides[side], rows[side], design), numbers});
  return arms;
}

}  // namespace restrap
