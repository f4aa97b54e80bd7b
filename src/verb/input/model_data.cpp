#include "verb/input/model_data.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "base/simd/reductions.hpp"
#include "base/support/text.hpp"
#include "data/formula/row_values.hpp"
#include "data/table/features.hpp"
#include "restrap/internal/fail.hpp"
#include "verb/input/usable_rows.hpp"

namespace restrap {
namespace {

using Factor = ModelFormula::Factor;

bool is_column(const Factor& factor) { return factor.expression.kind == Syntax::Kind::name; }

// The sheet's columns, and then one for each feature.
Table sheet_with_features(const FeatureTable& loaded) {
  const Table& sheet = loaded.sheet;
  std::vector<std::string> names(sheet.names().begin(), sheet.names().end());
  std::vector<TableColumn> columns;
  for (size_t index = 0; index < names.size(); ++index) columns.push_back(sheet.column(index));
  names.insert(names.end(), loaded.features.begin(), loaded.features.end());
  for (size_t feature = 0; feature < loaded.features.size(); ++feature) {
    std::vector<double> values(loaded.samples.size());
    for (size_t row = 0; row < values.size(); ++row) values[row] = loaded.samples[row][feature];
    columns.push_back({.numbers = std::move(values), .has_number = true});
  }
  Table table(sheet.source(), std::move(names), std::move(columns), sheet.rows(), {});
  table.notes = loaded.notes;
  return table;
}

bool have_same_factors(const TermValues& a, const TermValues& b) {
  return std::ranges::is_permutation(a, b, {}, &FactorValues::name, &FactorValues::name);
}

// A category's reference level has no column, so the term without the category must stand for it.
void check_margins(std::span<const TermValues> terms) {
  for (const TermValues& term : terms) {
    for (size_t index = 0; term.size() > 1 && index < term.size(); ++index) {
      TermValues rest = term;
      rest.erase(rest.begin() + static_cast<ptrdiff_t>(index));
      const auto is_rest = [&](const TermValues& other) { return have_same_factors(other, rest); };
      if (term[index].levels.empty() || std::ranges::any_of(terms, is_rest)) continue;
      fail("An interaction with the category {} needs the term without it too. Write * for :.",
           in_quotes(term[index].name));
    }
  }
}

std::vector<size_t> levels_by_appearance(const FactorValues& factor, std::span<const Row> rows) {
  std::vector<size_t> order;
  std::vector<bool> is_seen(factor.levels.size());
  for (size_t i = 0; i < rows.size() && order.size() < is_seen.size(); ++i) {
    const auto level = static_cast<size_t>(factor.values[rows[i]]);
    if (!is_seen[level]) is_seen[order.emplace_back(level)] = true;
  }
  return order;
}

void check_category(const FactorValues& factor, size_t rows) {
  if (factor.levels.size() == 1) {
    fail("{} is {} in every row, so it can explain nothing. Leave it out.", in_quotes(factor.name),
         in_quotes(factor.levels[0]));
  }
  if (factor.levels.size() == rows) {
    fail(
        "{} has a different text in every row, so it names rows and cannot predict. Leave it "
        "out, as in 'y ~ . - {}'.",
        in_quotes(factor.name), printable(spelled(factor.name)));
  }
}

}  // namespace

ModelData::Source ModelData::load(const Data& data, std::span<const ModelFormula> formulas,
                                  Job& job) {
  Request request;
  Request of_terms;
  DesignColumns::request(job.options, request);
  for (const ModelFormula& formula : formulas) {
    if (!formula.response.expression.same_as(formulas[0].response.expression)) {
      fail("Models are compared on one response, but these have {} and {}.",
           in_quotes(formulas[0].response.name), in_quotes(formula.response.name));
    }
    request.all_either = request.all_either || formula.has_dot() || job.options.samples;
    request_classes(formula.response.expression, formula.text, request);
    for (const auto& term : formula.terms) {
      for (const Factor& factor : term) request_classes(factor.expression, formula.text, of_terms);
    }
  }
  // With a sheet, a name may also be a feature's, unless it is compared with text.
  std::ranges::copy_if(of_terms.uses, std::back_inserter(request.uses), [&](const auto& use) {
    return !job.options.samples || use.view == Request::View::labels;
  });
  if (job.record.command == "regress") TableClues::request(job.options, request);
  if (!job.options.samples) return {load_table(data, request), 0};
  const FeatureTable loaded = load_features(data, *job.options.samples, request);
  return {sheet_with_features(loaded), loaded.sheet.names().size()};
}

ModelData::ModelData(const Data& data, std::vector<ModelFormula> formulas, Job& job)
    : job_(job),
      formulas_(std::move(formulas)),
      source_(load(data, formulas_, job)),
      design_columns_(table(), job.options, job.settings) {
  job.note(table().notes);
  const Located response{&formulas_[0].response, 0};
  MissingRows missing;
  design_columns_.mark_missing(missing);
  mark_missing(response, missing);
  std::vector<LocatedTerms> located;
  for (const ModelFormula& formula : formulas_) {
    for (const auto& term : located.emplace_back(locate_terms(formula))) {
      for (const Located& factor : term) mark_missing(factor, missing);
    }
  }
  report_missing(missing, table(), formulas_.size() == 1 ? formulas_[0].text : "every model", job);
  unused_ = unused_rows(missing, table(), job.options);
  rows_ = first_rows(table().rows());
  if (unused_.any()) std::erase_if(rows_, [&](Row row) { return unused_.has(row); });
  if (rows_.empty()) fail("Every count is 0, so there is no data.");

  response_ = values_of(response, formulas_[0]);
  NamedReferences references(job.options.ref);
  std::vector<std::string> used;
  for (size_t index = 0; index < formulas_.size(); ++index) {
    std::vector<TermValues>& terms = terms_.emplace_back();
    for (const auto& factors : located[index]) {
      TermValues term;
      for (const Located& factor : factors) {
        term.push_back(values_of(factor, formulas_[index]));
        if (!term.back().levels.empty()) order_levels(factor, term.back(), references);
        if (factor.factor == nullptr) used.push_back(term.back().name);
        check_category(term.back(), job.options.counts.empty() ? rows_.size() : SIZE_MAX);
      }
      const auto is_same = [&](const TermValues& other) { return have_same_factors(other, term); };
      const bool is_repeated = factors[0].factor != nullptr && std::ranges::any_of(terms, is_same);
      if (!is_repeated) terms.push_back(std::move(term));
    }
    check_margins(terms);
  }
  references.check_all_were_used();
  clues_.emplace(table(), job.options, used);
}

// The reference comes first. Other texts keep the order in which they appear, and numbers their
// own.
void ModelData::order_levels(const Located& located, FactorValues& factor,
                             NamedReferences& named) const {
  std::vector<size_t> order(factor.levels.size());
  std::iota(order.begin(), order.end(), 0);
  if (is_text(located)) order = levels_by_appearance(factor, rows_);
  const TableColumn* column = column_of(located);
  const size_t reference = find_reference(factor.levels, named.level_of(factor.name, factor.levels),
                                          column != nullptr ? column->first_level : std::nullopt)
                               .place;
  const auto first = std::ranges::find(order, reference);
  std::rotate(order.begin(), first, first + 1);
  if (std::ranges::is_sorted(order)) return;
  std::vector<double> places(order.size());
  std::vector<std::string> levels;
  for (const size_t level : order) {
    places[level] = static_cast<double>(levels.size());
    levels.push_back(factor.levels[level]);
  }
  std::vector<double> codes(factor.values.size(), kNaN);
  for (const Row row : rows_) codes[row] = places[static_cast<size_t>(factor.values[row])];
  factor = {factor.name, std::move(codes), std::move(levels)};
}

// The dot is each column that the response, the design and the terms before it do not use.
ModelData::LocatedTerms ModelData::locate_terms(const ModelFormula& formula) const {
  Request of_response;
  request_classes(formula.response.expression, formula.text, of_response);
  Request taken = of_response;
  DesignColumns::request(job_.options, taken);
  for (const Factor& factor : formula.removed) taken.uses.push_back({factor.name});
  for (const auto& term : formula.terms) {
    if (term.size() == 1 && is_column(term[0])) taken.uses.push_back({term[0].name});
  }
  std::vector<const TableColumn*> not_free;
  for (const auto& use : taken.uses) not_free.push_back(&table().column(use.column));

  LocatedTerms located;
  bool has_had_dot = false;
  for (const auto& term : formula.terms) {
    if (!term.empty()) located.emplace_back();
    for (const Factor& factor : term) {
      located.back().push_back({&factor, 0});
      if (is_column(factor) && column_of({&factor, 0}) == column_of({&formula.response, 0})) {
        fail("The response {} cannot also be a feature.", in_quotes(factor.name));
      }
    }
    if (!term.empty() || std::exchange(has_had_dot, true)) continue;
    for (size_t column = source_.first_feature; column < table().names().size(); ++column) {
      if (std::ranges::find(not_free, &table().column(column)) != not_free.end()) continue;
      located.push_back({{nullptr, column}});
    }
  }
  return located;
}

const TableColumn* ModelData::column_of(const Located& located) const {
  if (located.factor == nullptr) return &table().column(located.column);
  return is_column(*located.factor) ? &table().column(located.factor->name) : nullptr;
}

// A column that is mostly numbers has a bad cell, which reading it as numbers reports.
bool ModelData::is_text(const Located& located) const {
  const TableColumn* column = column_of(located);
  if (column == nullptr || column->labels.codes.empty()) return false;
  if (column->is_category || !column->first_text) return column->is_category;
  if (!column->has_number || (located.factor != nullptr && located.factor->is_category))
    return true;
  const auto numbers =
      std::ranges::count_if(column->numbers, [](double x) { return !std::isnan(x); });
  const auto cells = std::ranges::count_if(column->labels.codes,
                                           [](uint32_t code) { return code != Labels::kMissing; });
  return 2 * numbers <= cells;
}

void ModelData::mark_missing(const Located& located, MissingRows& missing) const {
  if (is_text(located)) return missing.add(column_of(located)->labels);
  if (located.factor != nullptr) {
    return restrap::mark_missing(located.factor->expression, table(), missing);
  }
  const TableColumn& column = table().column(located.column);
  const std::string& name = table().names()[located.column];
  if (!column.first_text && !column.has_number) {
    fail("Column {} is empty. Leave it out, as in 'y ~ . - {}'.", in_quotes(name),
         printable(spelled(name)));
  }
  missing.add(column.first_text ? table().numbers(name) : column.numbers);
}

FactorValues ModelData::values_of(const Located& located, const ModelFormula& formula) const {
  const Factor* factor = located.factor;
  const bool is_named = factor != nullptr && !is_column(*factor);
  const auto place = is_named ? 0 : column_of(located) - &table().column(size_t{0});
  FactorValues found{is_named ? factor->name : table().names()[place], {}};
  if (!is_text(located)) {
    found.values = factor == nullptr
                       ? column_of(located)->numbers
                       : finite_values(factor->expression, formula.text, table(), unused_, job_);
    if (factor == nullptr || !factor->is_category) return found;
  }
  Classes classes = is_text(located) ? classes_of(column_of(located)->labels, unused_)
                                     : classes_of(found.values, unused_);
  return {found.name, classes.codes, std::move(classes.names)};
}

std::vector<std::string> ModelData::sample_names() const {
  return job_.options.samples ? table().column(size_t{0}).labels.levels
                              : std::vector<std::string>();
}

std::vector<std::string> ModelData::reference_notes() const {
  std::vector<std::string> notes;
  for (const TermValues& term : terms_[0]) {
    if (term.size() > 1 || term[0].levels.empty()) continue;
    notes.push_back(fmt::format("The levels of {} are measured against {}.",
                                in_quotes(term[0].name), in_quotes(term[0].levels[0])));
  }
  return notes;
}

bool ModelData::response_has_two_values() const {
  std::vector<double> seen;
  for (size_t i = 0; i < rows_.size() && seen.size() < 3; ++i) {
    const double value = response_.values[rows_[i]];
    if (std::ranges::find(seen, value) == seen.end()) seen.push_back(value);
  }
  return seen.size() == 2;
}

Response ModelData::response(std::span<const Row> rows, std::vector<std::string>* classes) const {
  Values values = response_.values;
  const std::string& positive = job_.options.positive;
  if (classes == nullptr && !positive.empty()) {
    fail("⟦positive⟧ applies to classes, but {} is taken as numbers.", in_quotes(response_name()));
  }
  if (classes != nullptr) {
    const Classes found =
        response_is_category() ? Classes{response_.levels, values} : classes_of(values, unused_);
    const bool are_whole =
        std::ranges::all_of(found.numbers, [](double x) { return x == std::floor(x); });
    if (found.names.size() > 2 && (!are_whole || 2 * found.names.size() > rows_.size() + 1)) {
      fail("{} has {} different values in {}, so it cannot be taken as classes.",
           in_quotes(response_name()), with_commas(static_cast<double>(found.names.size())),
           counted(static_cast<double>(rows_.size()), "row"));
    }
    *classes = found.names;
    values = found.codes;
    if (found.names.size() <= 2 || !positive.empty()) {
      const size_t place =
          positive_class(found, found.names.size() < 2 ? "" : positive, response_name());
      values = indicator_of(found, place);
      const std::string& name = found.names[place];
      *classes = {found.names.size() == 2 ? found.names[1 - place] : "not " + name, name};
      job_.note({positive_note(response_name(), name)});
    }
  }
  Response picked{Vector(rows.size()), classes != nullptr ? classes->size() : 0};
  std::ranges::transform(rows, picked.values.begin(), [&](Row row) { return values[row]; });
  check_spread(response_name(), largest_distance(picked.values, picked.values[0]));
  return picked;
}

Features ModelData::features(size_t formula, std::span<const Row> rows, bool every_level) const {
  return code_features(terms_[formula], rows, every_level);
}

}  // namespace restrap
