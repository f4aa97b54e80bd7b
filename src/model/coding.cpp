#include "model/coding.hpp"

#include <algorithm>

#include "base/simd/reductions.hpp"
#include "base/support/text.hpp"
#include "restrap/internal/fail.hpp"

namespace restrap {
namespace {

struct Coded {
  std::string name;
  Values values;
};

std::string level_name(const FactorValues& factor, size_t level) {
  return fmt::format("{}[{}]", factor.name, factor.levels[level]);
}

std::vector<Coded> columns_of(const FactorValues& factor, bool every_level) {
  if (factor.levels.empty()) return {{factor.name, factor.values}};
  std::vector<Coded> columns;
  for (size_t level = every_level ? 0 : 1; level < factor.levels.size(); ++level) {
    Vector marks(factor.values.size());
    for (size_t row = 0; row < marks.size(); ++row) {
      marks[row] = factor.values[row] == static_cast<double>(level) ? 1 : 0;
    }
    columns.push_back({level_name(factor, level), std::move(marks)});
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

// Columns of numbers that stand side by side, from column `first` on.
struct NumberRun {
  size_t first;
  std::vector<Values> columns{};
};

// A strip of rows at a time, whose spread is measured while it is in the cache.
void write_numbers(const NumberRun& run, Features& features) {
  constexpr size_t kTileRows = 64;
  constexpr size_t kStripRows = 16 * kTileRows;
  const double* origins = &features.origins[run.first];
  Vector spreads(run.columns.size());
  std::vector<const double*> lines(run.columns.size());
  in_tiles({0, features.x.rows()}, kStripRows, [&](Range strip) {
    for (size_t j = 0; j < lines.size(); ++j) {
      const auto values = strip.of(std::span<const double>(run.columns[j]));
      spreads[j] = std::max(spreads[j], largest_distance(values, origins[j]));
    }
    in_tiles(strip, kTileRows, [&](Range tile) {
      for (size_t j = 0; j < lines.size(); ++j) lines[j] = run.columns[j].data() + tile.begin;
      lines_to_columns(lines, origins, tile.size(), features.x.from(tile.begin, run.first));
    });
  });
  for (size_t j = 0; j < lines.size(); ++j) check_spread(features.names[run.first + j], spreads[j]);
}

}  // namespace

void check_spread(std::string_view name, double spread) {
  if (spread == 0 || (spread >= 1e-100 && spread <= 1e100)) return;
  fail("{} varies by {:.2g}, but a model needs from 1e-100 to 1e100. Use other units.",
       in_quotes(name), spread);
}

double typical_of(std::span<const double> values, RowList rows) {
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
  const size_t first_level = every_level ? 0 : 1;
  Features features{{}, {"(intercept)"}, {0}};
  std::vector<NumberRun> runs = {{0, {Vector(rows.size(), 1)}}};
  std::vector<const FactorValues*> categories;
  for (const TermValues& term : terms) {
    if (term.size() == 1 && !term[0].levels.empty()) {
      const size_t first = features.names.size();
      for (size_t level = first_level; level < term[0].levels.size(); ++level) {
        features.names.push_back(level_name(term[0], level));
      }
      features.origins.resize(features.names.size());
      features.categories.push_back({first, features.names.size()});
      categories.push_back(term.data());
      runs.push_back({features.names.size()});
      continue;
    }
    for (Coded& column : columns_of(term, every_level)) {
      features.names.push_back(std::move(column.name));
      features.origins.push_back(typical_of(column.values, rows));
      const bool is_whole = is_in_order && column.values.size() == rows.size();
      runs.back().columns.push_back(is_whole ? std::move(column.values)
                                             : column.values.at_rows(rows));
    }
  }
  features.x = Matrix(rows.size(), features.names.size());
  for (const NumberRun& run : runs) {
    if (!run.columns.empty()) write_numbers(run, features);
  }
  for (size_t index = 0; index < categories.size(); ++index) {
    for (size_t i = 0; i < rows.size(); ++i) {
      const auto level = static_cast<size_t>(categories[index]->values[rows[i]]);
      if (level < first_level) continue;
      features.x[i][features.categories[index].begin + level - first_level] = 1;
    }
  }
  return features;
}

}  // namespace restrap
