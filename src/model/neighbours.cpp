#include "model/neighbours.hpp"

#include <algorithm>
#include <cmath>

#include "kernel/reductions.hpp"

namespace restrap {
namespace {

// Calls `use` with each test row's squared distances to the `known` rows, less its own square.
template <class Use>
void each_distances(const Matrix& test, const Matrix& known, Use use) {
  constexpr size_t kTileRows = 16;
  Vector squares(known.rows());
  for (size_t row = 0; row < known.rows(); ++row) squares[row] = dot(known[row], known[row]);
  Matrix doubled = known.transposed();
  for (double& cell : doubled.cells()) cell *= -2;
  Matrix tile(std::min(kTileRows, test.rows()), known.rows());
  for (size_t first = 0; first < test.rows(); first += kTileRows) {
    const size_t count = std::min(kTileRows, test.rows() - first);
    for (size_t i = 0; i < count; ++i) std::ranges::copy(squares, tile[i].begin());
    add_product(test.slice(first, count), doubled.all(), tile);
    for (size_t i = 0; i < count; ++i) use(first + i, tile[i]);
  }
}

// The rows that are no farther than the last of the nearest `count`, each with its weight.
void find_nearest(std::span<const double> distances, double own_square, size_t count,
                  std::vector<std::pair<Row, double>>& nearest) {
  const auto rounding = [&](double distance) { return 1e-12 * (own_square + std::abs(distance)); };
  Vector least(count, kInfinity);
  double reach = kInfinity;
  nearest.clear();
  for (Row row = 0; row < distances.size(); ++row) {
    if (distances[row] > reach) continue;
    nearest.emplace_back(row, 1);
    if (distances[row] >= least[0]) continue;
    std::pop_heap(least.begin(), least.end());
    least.back() = distances[row];
    std::push_heap(least.begin(), least.end());
    reach = least[0] + rounding(least[0]);
  }
  std::erase_if(nearest, [&](const auto& each) { return distances[each.first] > reach; });
  const auto ties = [&](const auto& each) {
    return distances[each.first] >= least[0] - rounding(least[0]);
  };
  const auto tied = static_cast<double>(std::ranges::count_if(nearest, ties));
  const double share = 1 - static_cast<double>(nearest.size() - count) / tied;
  for (auto& each : nearest) each.second = ties(each) ? share : 1;
}

}  // namespace

void predict_by_centroid(const Prepared& rows, const Response& trained, Predicted out) {
  Matrix means(trained.classes, rows.train.columns());
  Vector sizes(trained.classes);
  for (size_t row = 0; row < rows.train.rows(); ++row) {
    const auto group = static_cast<size_t>(trained.values[row]);
    sizes[group] += 1;
    std::ranges::transform(means[group], rows.train[row], means[group].begin(), std::plus());
  }
  for (size_t group = 0; group < sizes.size(); ++group) {
    for (double& sum : means[group]) sum /= std::max(1.0, sizes[group]);
    means[group][0] = 0;
  }
  each_distances(rows.test, means, [&](size_t row, std::span<double> distances) {
    for (size_t group = 0; group < sizes.size(); ++group) {
      if (sizes[group] == 0) distances[group] = std::numeric_limits<double>::max();
    }
    out.values[row] = static_cast<double>(std::ranges::min_element(distances) - distances.begin());
    if (!out.scores.empty()) out.scores[row] = distances[0] - distances[1];
  });
}

void predict_by_neighbours(const Prepared& rows, const Response& trained, size_t count,
                           Predicted out, Progress& progress) {
  std::vector<std::pair<Row, double>> nearest;
  Vector votes(std::max<size_t>(1, trained.classes));
  each_distances(rows.test, rows.train, [&](size_t row, std::span<const double> distances) {
    progress.poll();
    find_nearest(distances, dot(rows.test[row], rows.test[row]), count, nearest);
    std::ranges::fill(votes, 0);
    for (const auto& [neighbour, weight] : nearest) {
      const double value = trained.values[neighbour];
      trained.classes > 0 ? votes[static_cast<size_t>(value)] += weight
                          : votes[0] += weight * value;
    }
    if (trained.classes == 0) {
      out.values[row] = votes[0] / static_cast<double>(count);
      return;
    }
    const double most = *std::ranges::max_element(votes) * (1 - 1e-9);
    const auto winner = std::ranges::find_if(votes, [&](double vote) { return vote >= most; });
    out.values[row] = static_cast<double>(winner - votes.begin());
    if (!out.scores.empty()) out.scores[row] = votes[1] / (votes[0] + votes[1]);
  });
}

}  // namespace restrap
