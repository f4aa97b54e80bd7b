#include "verb/validator/splittings.hpp"

#include <algorithm>
#include <cmath>

#include "base/support/text.hpp"
#include "data/table/column_builder.hpp"
#include "design/folds/given_folds.hpp"
#include "restrap/internal/fail.hpp"

namespace restrap {
namespace {

using SplitKind = Splitting::Kind;

void check_design_options(const Options& options) {
  if (options.gap && options.time.empty()) fail("⟦gap⟧ applies only with ⟦time⟧.");
  if (options.no_shuffle && !options.strata.empty()) {
    fail("⟦no-shuffle⟧ cuts the folds in order, so it cannot share out ⟦strata⟧.");
  }
  if (options.time.empty()) return;
  if (!options.cluster.empty()) {
    fail(
        "⟦time⟧ and ⟦cluster⟧ ask different things of cv: later times, or new subjects. Give one. "
        "Rows with the same time always stay together.");
  }
  if (!options.strata.empty() || options.no_shuffle) {
    fail("⟦time⟧ already sets the folds, so ⟦strata⟧ and ⟦no-shuffle⟧ do not apply.");
  }
}

Grouping grouping_of(const ModelData& data, const Options& options) {
  check_design_options(options);
  Grouping grouping{.is_time = !options.time.empty(), .gap = options.gap.value_or(0)};
  const DesignColumns& columns = data.design_columns();
  if (columns.is_plain()) return grouping;

  const Layout layout = columns.arrange(data.rows());
  std::vector<Row> place(data.table().rows());
  for (Row index = 0; index < data.rows().size(); ++index) place[data.rows()[index]] = index;
  grouping.units.resize(data.rows().size());
  grouping.strata.resize(data.rows().size());
  Row time = 0;
  for (Row stratum = 0; stratum < layout.design.strata.size(); ++stratum) {
    const Range units = layout.design.strata[stratum];
    for (size_t unit = units.begin; unit < units.end; ++unit) {
      if (grouping.is_time && unit > 0) {
        time += columns.times()[layout.rows[unit]] > columns.times()[layout.rows[unit - 1]] ? 1 : 0;
      }
      for (const Row row : layout.design.rows_of(unit).of(std::span(layout.rows))) {
        grouping.units[place[row]] = grouping.is_time ? time : unit;
        grouping.strata[place[row]] = stratum;
      }
    }
  }
  return grouping;
}

size_t fold_count_of(const std::string& text) {
  const double count = parse_cell(text).value_or(kNaN);
  if (!(count >= 2 && count < 1e15) || count != std::floor(count)) {
    fail("⟦folds⟧ cannot be {}. Give a whole number, 2 or more, or loo, oob or .632+.",
         in_quotes(text));
  }
  return static_cast<size_t>(count);
}

Splitting forward_splitting(const std::string& text, size_t times, size_t gap) {
  const size_t most = most_forward_folds(times, gap);
  if (!text.empty() && !parse_cell(text)) {
    fail("⟦folds={}⟧ would train on the future. With ⟦time⟧, give a number of folds.",
         printable(text));
  }
  const size_t count = text.empty() ? std::clamp<size_t>(most, 2, 5) : fold_count_of(text);
  if (count > most) {
    fail("{} folds in time{} need at least {} different times, but the data has {}.", count,
         gap > 0 ? fmt::format(" with a gap of {}", gap) : "", count + gap + 1, times);
  }
  return {SplitKind::forward, count, 1};
}

Splitting splitting_of(const std::string& text, const Splittings& of, const Options& options) {
  const size_t units = of.units.size();
  if (of.grouping.is_time) return forward_splitting(text, units, of.grouping.gap);
  const bool is_blended = text == ".632+" || text == "632+" || text == "0.632+";
  if (is_blended || same_ignoring_case(text, "oob")) {
    check_design(Design(units), "the data");
    if (!of.grouping.strata.empty() && *std::ranges::max_element(of.grouping.strata) + 1 == units) {
      fail("Each stratum has one {}, so no resample would leave any out.", of.unit_noun);
    }
    return {is_blended ? SplitKind::blended : SplitKind::out_of_bag, 1,
            validation_resamples(options)};
  }
  size_t count = units;
  if (!same_ignoring_case(text, "loo")) {
    count = text.empty() ? std::min<size_t>(10, units) : fold_count_of(text);
  }
  if (count > units) {
    fail("⟦folds⟧ is {}, but the data has only {}, so a fold would be empty. Use fewer, or loo.",
         count, counted(static_cast<double>(units), of.unit_noun));
  }
  if (count == units) return {SplitKind::each_unit, count, 1};
  if (options.no_shuffle) return {SplitKind::contiguous, count, 1};
  return {SplitKind::shuffled, count, options.repeats.value_or(1)};
}

Splitting given_splitting(std::span<const Split> given, const ModelData& data, const Splittings& of,
                          const Options& options) {
  if (!options.folds.empty() || options.repeats || options.no_shuffle || !options.time.empty() ||
      !options.strata.empty()) {
    fail("The splits are given, so ⟦repeats⟧, ⟦no-shuffle⟧, ⟦time⟧ and ⟦strata⟧ do not apply.");
  }
  constexpr Row kUnused = UINT32_MAX;
  std::vector<Row> places(data.table().rows(), kUnused);
  for (Row place = 0; place < data.rows().size(); ++place) places[data.rows()[place]] = place;
  std::vector<Split> splits(given.begin(), given.end());
  for (size_t index = 0; index < splits.size(); ++index) {
    auto& [train, test] = splits[index];
    for (std::vector<Row>* rows : {&train, &test}) {
      for (Row& row : *rows) {
        if (row >= places.size()) fail("Split {} has a row that the data has not.", index + 1);
        row = places[row];
      }
      std::erase(*rows, kUnused);
      if (rows->empty())
        fail("Split {} has no usable rows to train on, or none to test.", index + 1);
    }
    std::vector<bool> is_trained(of.units.size());
    for (const Row row : train) is_trained[of.grouping.unit_of(row)] = true;
    if (std::ranges::any_of(test, [&](Row row) { return is_trained[of.grouping.unit_of(row)]; })) {
      fail("Split {} trains and tests on the same {}, which would flatter the model.", index + 1,
           of.unit_noun);
    }
  }
  auto rounds = std::make_shared<const std::vector<Round>>(
      given_rounds(std::move(splits), data.rows().size()));
  return {SplitKind::given, rounds->front().folds.size(), rounds->size(), rounds};
}

void check_round_options(const Splittings& splittings, const Options& options) {
  const auto has = [&](auto is_kind) { return std::ranges::any_of(splittings.all, is_kind); };
  if (options.repeats == 0) fail("⟦repeats⟧ is 0, but it must be at least 1.");
  if (options.repeats > 1 &&
      !has([](const Splitting& s) { return s.kind == SplitKind::shuffled; })) {
    fail("⟦repeats⟧ applies only to shuffled folds of several {}s; {} is the same every time.",
         splittings.unit_noun, splittings.name_of(splittings.all[0]));
  }
  if (options.no_shuffle && has(&Splitting::is_bootstrap)) {
    fail("⟦no-shuffle⟧ does not apply to bootstrap resamples.");
  }
  if (options.resamples && !options.nested && !has(&Splitting::is_bootstrap)) {
    fail(
        "⟦resamples⟧ applies to cv only with ⟦folds=oob⟧ or .632+, or with ⟦nested⟧. For more "
        "shuffles of the folds, use ⟦repeats⟧.");
  }
  constexpr double kMostPredictions = 2e8;
  for (const Splitting& splitting : splittings.all) {
    const double predictions = static_cast<double>(splitting.rounds) *
                               static_cast<double>(splittings.units.rows.size() + 100);
    if (predictions <= kMostPredictions) continue;
    fail("{} passes over {} would keep too many predictions; the limit is about {}.",
         with_commas(static_cast<double>(splitting.rounds)), splittings.design,
         with_commas(kMostPredictions));
  }
}

std::string joined_by_and(std::span<const std::string> parts) {
  if (parts.size() == 1) return parts[0];
  return listed(parts.first(parts.size() - 1)) + " and " + parts.back();
}

}  // namespace

Splittings::Splittings(const ModelData& data, const Options& options, std::span<const Split> given)
    : grouping(grouping_of(data, options)),
      units(first_rows(data.rows().size()), grouping),
      unit_noun(grouping.is_time ? "time" : (options.cluster.empty() ? "row" : "cluster")),
      design(counted(static_cast<double>(units.rows.size()), options.samples ? "sample" : "row")) {
  if (unit_noun != "row") {
    design += (grouping.is_time ? " at " : " in ") +
              counted(static_cast<double>(units.size()), unit_noun);
  }
  if (units.size() < 2)
    fail("Cross-validation needs at least 2 {}s, but the data has 1.", unit_noun);
  if (!given.empty()) all.push_back(given_splitting(given, data, *this, options));
  for (const std::string& text :
       options.folds.empty() ? std::vector<std::string>(given.empty() ? 1 : 0) : options.folds) {
    const Splitting next = splitting_of(text, *this, options);
    const auto is_same = [&](const Splitting& s) {
      return s.kind == next.kind && s.folds == next.folds;
    };
    if (std::ranges::none_of(all, is_same)) all.push_back(next);
  }
  check_round_options(*this, options);
}

std::string Splittings::name_of(const Splitting& splitting) const {
  if (splitting.is_bootstrap())
    return splitting.kind == SplitKind::blended ? ".632+" : "out-of-bag";
  if (splitting.kind == SplitKind::given) {
    return splitting.folds > 1 ? fmt::format("given {}-fold", splitting.folds) : "given hold-out";
  }
  if (splitting.kind == SplitKind::each_unit) {
    return unit_noun == "row" ? "leave-one-out" : "leave-one-cluster-out";
  }
  return fmt::format("{}{}-fold", grouping.is_time ? "forward " : "", splitting.folds);
}

std::string Splittings::describe(bool has_classes) const {
  std::vector<std::string> ways;
  std::vector<std::string> of_folds;
  for (const Splitting& splitting : all) {
    std::string name = name_of(splitting);
    if (splitting.is_bootstrap()) {
      ways.push_back(fmt::format("the {} estimate from {} resamples of the {}s", name,
                                 with_commas(static_cast<double>(splitting.rounds)), unit_noun));
      continue;
    }
    if (splitting.kind == SplitKind::contiguous) name.insert(0, "unshuffled ");
    if (splitting.kind == SplitKind::shuffled && has_classes) name.insert(0, "stratified ");
    if (splitting.rounds > 1) name = fmt::format("{} repeats of {}", splitting.rounds, name);
    of_folds.push_back(std::move(name));
  }
  if (!of_folds.empty()) {
    std::string text = joined_by_and(of_folds) + " cross-validation";
    if (unit_noun == "cluster") text += " of whole clusters";
    if (grouping.gap > 0)
      text += " with a gap of " + counted(static_cast<double>(grouping.gap), "time");
    ways.insert(ways.begin(), std::move(text));
  }
  return joined_by_and(ways);
}

size_t validation_resamples(const Options& options) { return options.resamples.value_or(200); }

}  // namespace restrap
