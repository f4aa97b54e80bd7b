#include "model/preparation.hpp"

#include <cmath>

namespace restrap {
namespace {

// Each feature's share of variance that the response explains, times a constant; -1 if it has no
// variance. Both F and the correlation rise with it.
Vector explained_shares(const Matrix& x, const Response& response, std::span<const Row> train) {
  const size_t width = x.columns();
  const auto n = static_cast<double>(train.size());
  double mean = 0;
  for (const Row row : train) mean += response.values[row] / n;
  Matrix sums(std::max<size_t>(1, response.classes), width);
  Vector sizes(sums.rows());
  Vector squares(width);
  Vector products(width);
  const double* origin = x[train[0]].data();
  for (const Row row : train) {
    const size_t group = response.classes > 0 ? static_cast<size_t>(response.values[row]) : 0;
    const double* values = x[row].data();
    double* sum = sums[group].data();
    sizes[group] += 1;
    for (size_t j = 0; j < width; ++j) {
      sum[j] += values[j] - origin[j];
      squares[j] += square(values[j] - origin[j]);
    }
    const double centred = response.values[row] - mean;
    for (size_t j = 0; response.classes == 0 && j < width; ++j) {
      products[j] += (values[j] - origin[j]) * centred;
    }
  }
  const Vector totals = times(Vector(sums.rows(), 1), sums);
  Vector shares(width);
  for (size_t j = 0; j < width; ++j) {
    double between = square(products[j]);
    for (size_t group = 0; group < response.classes; ++group) {
      if (sizes[group] == 0) continue;
      between += square(sums[group][j] - sizes[group] * totals[j] / n) / sizes[group];
    }
    const double whole = squares[j] - square(totals[j]) / n;
    shares[j] = whole > 0 ? between / whole : -1;
  }
  return shares;
}

// Taken from one training row, so that a column that is constant there becomes exactly 0.
Matrix differences(const Matrix& x, std::span<const size_t> columns, std::span<const Row> rows,
                   Row origin) {
  Matrix out(rows.size(), columns.empty() ? x.columns() : columns.size());
  for (size_t i = 0; i < rows.size(); ++i) {
    if (columns.empty())
      std::ranges::transform(x[rows[i]], x[origin], out[i].begin(), std::minus());
    for (size_t j = 0; j < columns.size(); ++j) {
      out[i][j] = x[rows[i]][columns[j]] - x[origin][columns[j]];
    }
  }
  return out;
}

Matrix with_intercept(Matrix x) {
  for (size_t row = 0; row < x.rows(); ++row) x[row][0] = 1;
  return x;
}

}  // namespace

std::vector<size_t> select_columns(const Matrix& x, const Response& response,
                                   std::span<const Row> train, size_t count) {
  Vector shares = explained_shares(x, response, train);
  shares[0] = kInfinity;
  std::vector<Row> order = first_rows(shares.size());
  const auto end = order.begin() + static_cast<ptrdiff_t>(count + 1);
  std::partial_sort(order.begin(), end, order.end(), [&](Row a, Row b) {
    return shares[a] != shares[b] ? shares[a] > shares[b] : a < b;
  });
  std::sort(order.begin(), end);
  return {order.begin(), end};
}

Prepared prepare(const Matrix& x, std::span<const size_t> columns, std::span<const Row> train,
                 std::span<const Row> test, bool scales) {
  Prepared made{differences(x, columns, train, train[0]), differences(x, columns, test, train[0])};
  const size_t width = made.train.columns();
  const auto n = static_cast<double>(train.size());
  Vector means = times(Vector(train.size(), 1), made.train);
  for (double& mean : means) mean /= n;
  Vector factors(width);
  for (size_t row = 0; scales && row < train.size(); ++row) {
    const double* values = made.train[row].data();
    for (size_t j = 0; j < width; ++j) factors[j] += square(values[j] - means[j]);
  }
  for (double& factor : factors) factor = factor > 0 ? std::sqrt(n / factor) : 1;
  for (Matrix* side : {&made.train, &made.test}) {
    for (size_t row = 0; row < side->rows(); ++row) {
      double* values = (*side)[row].data();
      for (size_t j = 0; j < width; ++j) values[j] = (values[j] - means[j]) * factors[j];
      values[0] = 1;
    }
  }
  return made;
}

// The training rows' principal components, from their products with each other.
Prepared narrowed(const Prepared& wide) {
  const size_t n = wide.train.rows();
  const Matrix flipped = wide.train.transposed();
  const auto products_of = [&](const Matrix& rows) {
    Strided features = rows.all();
    ++features.data;
    --features.columns;
    Matrix products(rows.rows(), n);
    add_product(features, flipped.slice(1, features.columns), products);
    return products;
  };
  const Matrix own = products_of(wide.train);
  const Spectrum spectrum(own, n);
  const auto rank = static_cast<size_t>(std::ranges::count_if(
      spectrum.values, [&](double value) { return value > 1e-12 * spectrum.values.back(); }));
  Matrix loadings(n, rank + 1);
  for (size_t j = 1; j <= rank; ++j) {
    const double size = std::sqrt(spectrum.values[n - j]);
    for (size_t row = 0; row < n; ++row) loadings[row][j] = spectrum.vectors[n - j][row] / size;
  }
  return {with_intercept(product(own.all(), loadings)),
          with_intercept(product(products_of(wide.test).all(), loadings))};
}

}  // namespace restrap
