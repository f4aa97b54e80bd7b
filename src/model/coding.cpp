#include "model/coding.hpp"

#include <algorithm>

#include "kernel/reductions.hpp"
#include "support/fail.hpp"
#include "support/text.hpp"

namespace restrap {
namespace {

struct Coded {
  std::string name;
  Values values;
};

std::vector<Coded> columns_of(const FactorValues& factor, bool every_level) {
  if (factor.levels.empty()) return {{factor.name, factor.values}};
  std::vector<Coded> columns;
  for (size_t level = every_level ? 0 : 1; level < factor.levels.size(); ++level) {
    Vector marks(factor.values.size());
    for (size_t row = 0; row < marks.size(); ++row) {
      marks[row] = factor.values[row] == static_cast<double>(level) ? 1 : 0;
    }
    columns.push_back({fmt::format("{}[{}]", factor.name, factor.levels[level]), std::move(marks)});
  }
  return columns;
}

std::vector<Coded> columns_of(std::span<const FactorValues> term, bool every_level) {
  std::vector<Coded> firsts = columns_of(term[0], every_level);
  if (term.size() == 1) return firsts;
  std::vector<Coded> products;
  for (const Coded& rest : columns_of(term.subspan(1), every_level)) {
    for (const Coded& first : firsts) {
      Vector values(first.values.size());
      std::ranges::transform(first.values, rest.values, values.begin(), std::multiplies());
      products.push_back({first.name + ":" + rest.name, std::move(values)});
    }
  }
  return products;
}

void check_size(std::span<const TermValues> terms, size_t rows) {
  constexpr double kMostCells = 1e9;
  double columns = 1;
  for (const TermValues& term : terms) {
    double width = 1;
    for (const FactorValues& factor : term) {
      width *= static_cast<double>(std::max<size_t>(1, factor.levels.size()));
    }
    columns += width;
  }
  if (columns * static_cast<double>(rows) <= kMostCells) return;
  fail(
      "The model has {} and {}, and the limit is a billion cells. Look for a text column with "
      "very many values.",
      counted(static_cast<double>(rows), "row"), counted(columns, "column"));
}

}  // namespace

void check_spread(std::string_view name, double spread) {
  if (spread == 0 || (spread >= 1e-100 && spread <= 1e100)) return;
  fail("{} varies by {:.2g}, but a model needs from 1e-100 to 1e100. Use other units.",
       in_quotes(name), spread);
}

double typical_of(std::span<const double> values, std::span<const Row> rows) {
  std::array<double, 7> picked{};
  for (size_t i = 0; i < picked.size(); ++i) {
    picked[i] = values[rows[(2 * i + 1) * rows.size() / (2 * picked.size())]];
  }
  std::ranges::sort(picked);
  return picked[picked.size() / 2];
}

Features code_features(std::span<const TermValues> terms, std::span<const Row> rows,
                       bool every_level) {
  check_size(terms, rows.size());
  const bool is_in_order = rows.back() + 1 == rows.size() &&
                           std::ranges::adjacent_find(rows, std::greater_equal()) == rows.end();
  std::vector<Values> columns = {Vector(rows.size(), 1)};
  Features features{{}, {"(intercept)"}, {0}};
  for (const TermValues& term : terms) {
    for (Coded& column : columns_of(term, every_level)) {
      const double origin = typical_of(column.values, rows);
      const bool is_whole = is_in_order && column.values.size() == rows.size();
      columns.push_back(is_whole ? std::move(column.values) : column.values.at_rows(rows));
      check_spread(column.name, largest_distance(columns.back(), origin));
      features.names.push_back(std::move(column.name));
      features.origins.push_back(origin);
    }
  }
  Matrix& x = features.x = Matrix(rows.size(), columns.size());
  constexpr size_t kTileRows = 64;
  std::vector<const double*> lines(columns.size());
  for (size_t first = 0; first < rows.size(); first += kTileRows) {
    for (size_t j = 0; j < lines.size(); ++j) lines[j] = columns[j].data() + first;
    lines_to_columns(lines, features.origins.data(), std::min(kTileRows, rows.size() - first),
                     x[first].data(), x.stride());
  }
  return features;
}

}  // namespace restrap
