#include "model/preparation.hpp"

#include <cmath>

#include "base/linalg/factorisations.hpp"
#include "base/linalg/row_passes.hpp"
#include "model/linear/least_squares.hpp"

namespace restrap {
namespace {

// The products of the scaled features between any of `rows` and its first `known`.
Matrix products_of_rows(const Matrix& x, const Scaling& scaling, std::span<const Row> rows,
                        size_t known) {
  constexpr size_t kTileColumns = 64;
  Matrix tile(rows.size(), kTileColumns);
  Matrix flipped(kTileColumns, known);
  Matrix products(rows.size(), known);
  in_tiles({0, x.columns()}, kTileColumns, [&](Range columns) {
    Strided part = x.slice(0, x.rows(), columns.begin);
    part.columns = columns.size();
    rescale_rows(part, rows, &scaling.centres[0][columns.begin], &scaling.factors[0][columns.begin],
                 tile.from());
    part = {tile.data(), known, columns.size(), tile.stride(), 1};
    rows_to_columns(part, {0, known}, flipped.from());
    add_product(part, flipped.all(), products.from(), Shape::lower);
    part.data += known * tile.stride();
    part.rows = rows.size() - known;
    add_product(part, flipped.all(), products.from(known));
  });
  mirror(products);
  return products;
}

Matrix with_intercept(Matrix x) {
  for (size_t row = 0; row < x.rows(); ++row) x[row][0] = 1;
  return x;
}

}  // namespace

ColumnVariances::ColumnVariances(const Matrix& x, RowList rows)
    : ColumnVariances(x, rows, x[rows[0]].data()) {}

ColumnVariances::ColumnVariances(const Matrix& x)
    : ColumnVariances(x, RowList::all_of(x), nullptr) {}

ColumnVariances::ColumnVariances(const Matrix& x, RowList rows, const double* origin)
    : x_(&x), origin_(origin), rows_(static_cast<double>(rows.size())), sums_(2, x.columns()) {
  add_column_sums(x, rows, origin, {}, sums_);
}

std::optional<ColumnVariances> ColumnVariances::without(RowList held) const {
  ColumnVariances rest(*x_, held, origin_);
  rest.rows_ = rows_ - rest.rows_;
  std::ranges::transform(sums_.cells(2), rest.sums_.cells(), rest.sums_.data(), std::minus());
  for (size_t j = 1; j < sums_.columns(); ++j) {
    if (rest.variance(j) * rest.rows_ < kWellConditioned * sums_[1][j]) return std::nullopt;
  }
  return rest;
}

Scaling::Scaling(const Matrix& x, RowList rows) : centres(1, x.columns()), factors(centres) {
  const ColumnVariances spreads(x, rows);
  factors[0][0] = 1;
  for (size_t j = 1; j < x.columns(); ++j) {
    centres[0][j] = spreads.mean(j);
    const double variance = spreads.variance(j);
    factors[0][j] = variance > 0 ? 1 / std::sqrt(variance) : 0;
  }
}

Matrix Scaling::applied(const Matrix& x, RowList rows) const {
  Matrix scaled(rows.size(), x.columns());
  rescale_rows(x.all(), rows, centres.data(), factors.data(), scaled.from());
  return scaled;
}

Vector explained_shares(const Matrix& x, std::span<const Row> train, Response trained) {
  const auto n = static_cast<double>(train.size());
  const double* origin = x[train[0]].data();
  Matrix all(3, x.columns());
  Vector shares(x.columns());
  if (trained.classes == 0) {
    trained.centre();
    add_column_sums(x, train, origin, trained.values, all);
    std::ranges::transform(all[2], shares.begin(), square);
  }
  std::vector<std::vector<Row>> groups(trained.classes);
  for (size_t i = 0; !groups.empty() && i < train.size(); ++i) {
    groups[static_cast<size_t>(trained.values[i])].push_back(train[i]);
  }
  std::erase_if(groups, [](const auto& rows) { return rows.empty(); });
  std::vector own(groups.size(), all);
  for (size_t group = 0; group < groups.size(); ++group) {
    add_column_sums(x, groups[group], origin, {}, own[group]);
    add_times(all, 1, own[group]);
  }
  for (size_t group = 0; group < groups.size(); ++group) {
    const auto size = static_cast<double>(groups[group].size());
    for (size_t j = 0; j < shares.size(); ++j) {
      shares[j] += square(own[group][0][j] - size / n * all[0][j]) / size;
    }
  }
  for (size_t j = 0; j < shares.size(); ++j) {
    const double whole = all[1][j] - square(all[0][j]) / n;
    shares[j] = whole > 0 ? shares[j] / whole : -1;
  }
  return shares;
}

Features select_features(const Features& all, const Response& response, std::span<const Row> train,
                         size_t count) {
  Vector shares = explained_shares(all.x, train, response.at(train));
  shares[0] = kInfinity;
  std::vector<Row> order = first_rows(shares.size());
  std::partial_sort(
      order.begin(), order.begin() + static_cast<ptrdiff_t>(count + 1), order.end(),
      [&](Row a, Row b) { return shares[a] != shares[b] ? shares[a] > shares[b] : a < b; });
  order.resize(count + 1);
  std::ranges::sort(order);
  Features kept{Matrix(all.x.rows(), order.size()), {}, {}};
  for (const Row column : order) {
    kept.names.push_back(all.names[column]);
    kept.origins.push_back(all.origins[column]);
  }
  for (size_t row = 0; row < kept.x.rows(); ++row) {
    for (size_t j = 0; j < order.size(); ++j) kept.x[row][j] = all.x[row][order[j]];
  }
  return kept;
}

Prepared prepare(const Matrix& x, std::span<const Row> train, std::span<const Row> test) {
  const Scaling scaling(x, train);
  return {scaling.applied(x, train), scaling.applied(x, test)};
}

// The training rows' principal components, from their products with each other.
Prepared narrowed(const Matrix& x, std::span<const Row> train, std::span<const Row> test) {
  const size_t n = train.size();
  Scaling scaling(x, train);
  scaling.factors[0][0] = 0;
  std::vector<Row> rows(train.begin(), train.end());
  rows.insert(rows.end(), test.begin(), test.end());
  const Matrix products = products_of_rows(x, scaling, rows, n);
  const Spectrum spectrum(products, n);
  const auto rank = static_cast<size_t>(std::ranges::count_if(
      spectrum.values, [&](double value) { return value > 1e-12 * spectrum.values.back(); }));
  Matrix loadings(n, rank + 1);
  for (size_t j = 1; j <= rank; ++j) {
    const double size = std::sqrt(spectrum.values[n - j]);
    for (size_t row = 0; row < n; ++row) loadings[row][j] = spectrum.vectors[n - j][row] / size;
  }
  return {with_intercept(product(products.slice(0, n), loadings)),
          with_intercept(product(products.slice(n, test.size()), loadings))};
}

}  // namespace restrap
