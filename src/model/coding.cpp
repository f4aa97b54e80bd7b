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

double spread_of(const Values& values, std::span<const Row> rows, double origin) {
  return largest_distance(rows.size() == values.size() ? values : values.at_rows(rows), origin);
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
  std::vector<Values> columns(1);
  Features features{{}, {"(intercept)"}, {0}};
  for (const TermValues& term : terms) {
    for (Coded& column : columns_of(term, every_level)) {
      features.names.push_back(std::move(column.name));
      features.origins.push_back(typical_of(column.values, rows));
      check_spread(features.names.back(), spread_of(column.values, rows, features.origins.back()));
      columns.push_back(std::move(column.values));
    }
  }
  Matrix& x = features.x = Matrix(rows.size(), columns.size());
  constexpr size_t kTileRows = 64;
  const size_t stride = x.stride();
  for (size_t first = 0; first < rows.size(); first += kTileRows) {
    const auto tile = rows.subspan(first, std::min(kTileRows, rows.size() - first));
    double* out = x[first].data();
    for (size_t i = 0; i < tile.size(); ++i) out[i * stride] = 1;
    for (size_t j = 1; j < columns.size(); ++j) {
      const double* values = columns[j].data();
      const double origin = features.origins[j];
      for (size_t i = 0; i < tile.size(); ++i) out[i * stride + j] = values[tile[i]] - origin;
    }
  }
  return features;
}

}  // namespace restrap
