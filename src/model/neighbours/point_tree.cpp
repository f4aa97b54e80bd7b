#include "model/neighbours/point_tree.hpp"

#include <cmath>

#include "base/linalg/row_passes.hpp"
#include "base/random/generator.hpp"
#include "base/simd/sort.hpp"

namespace restrap {
namespace {

Row class_of_row(const Response& response, Row row) {
  return response.classes > 0 ? static_cast<Row>(response.values[row]) : 0;
}

// One row for each point, and each row's point. Equal rows fall together along an arbitrary
// direction. Should another fall among them they become two points, which then tie.
std::vector<Row> distinct_rows(const Matrix& x, const Response& response, const Vector& scales,
                               std::vector<Row>& point_of_row) {
  Generator random(Key(0), Purpose::folds, 0);
  Vector direction = scales;
  for (double& part : direction) part *= 1 + random.uniform();
  Vector places = times(x, direction);
  for (Row row = 0; row < places.size(); ++row) places[row] += class_of_row(response, row);
  std::vector<Row> firsts;
  for (const Row row : sorting_order(places)) {
    const bool is_new = firsts.empty() || places[row] != places[firsts.back()] ||
                        class_of_row(response, row) != class_of_row(response, firsts.back()) ||
                        !std::ranges::equal(x[row], x[firsts.back()]);
    if (is_new) firsts.push_back(row);
    point_of_row[row] = firsts.size() - 1;
  }
  return firsts;
}

std::vector<float> rounded(const Matrix& x, RowList rows, const Vector& scales) {
  constexpr double kFarthest = PointTree::kFarthest;
  const size_t dimensions = x.columns() - 1;
  std::vector<float> all((rows.size() + kLeafPoints) * dimensions);
  for (size_t i = 0; i < rows.size(); ++i) {
    const double* row = x[rows[i]].data();
    for (size_t j = 0; j < dimensions; ++j) {
      const double value = std::min(std::max(row[j + 1] * scales[j + 1], -kFarthest), kFarthest);
      all[i * dimensions + j] = static_cast<float>(value);
    }
  }
  return all;
}

}  // namespace

PointTree::PointTree(const Matrix& x, const Response& response, const Matrix& weights)
    : point_of_row_(x.rows()) {
  Vector scales(x.columns());
  std::ranges::transform(weights[0], scales.begin(), [](double w) { return std::sqrt(w); });
  const std::vector<Row> firsts = distinct_rows(x, response, scales, point_of_row_);
  points_ = Matrix(firsts.size(), x.columns());
  coordinates_ = rounded(x, firsts, scales);
  std::vector<Keyed> order(size());
  for (Row point = 0; point < size(); ++point) order[point].second = point;
  split(order, {0, size()});

  std::vector<Row> rows(size());
  std::vector<Row> places(size());
  for (Row place = 0; place < size(); ++place) {
    rows[place] = firsts[order[place].second];
    places[order[place].second] = place;
    classes_.push_back(class_of_row(response, rows[place]));
  }
  for (Row& point : point_of_row_) point = places[point];
  copy_rows(x, rows, points_.from());
  coordinates_ = rounded(points_, RowList::all_of(points_), scales);
  fit_boxes();
}

// Judged by the middle half of a few of the points, since a median cannot cut off a rare value.
size_t PointTree::widest_dimension(std::span<const Keyed> points) const {
  constexpr size_t kSample = 12;
  constexpr size_t kMostDimensions = 1000;  // among more, no cut rules anything out
  std::array<const float*, kSample> picked;
  for (size_t i = 0; i < kSample; ++i)
    picked[i] = coordinates(points[i * points.size() / kSample].second);
  std::vector<float> widths(std::min(kMostDimensions, dimensions()));
  for (size_t j = 0; j < widths.size(); ++j) {
    std::array<float, kSample> values;
    for (size_t i = 0; i < kSample; ++i) values[i] = picked[i][j];
    std::ranges::sort(values);
    widths[j] = values[kSample - 3] - values[2] + (values.back() - values[0]) / 100;
  }
  return std::ranges::max_element(widths) - widths.begin();
}

void PointTree::split(std::span<Keyed> order, Range points) {
  const size_t node = nodes_.size();
  nodes_.push_back({points});
  if (points.size() <= kLeafPoints) return;
  const auto own = points.of(order);
  const size_t dimension = widest_dimension(own);
  for (auto& [key, point] : own) key = coordinates(point)[dimension];
  const size_t half = (points.size() + kLeafPoints - 1) / kLeafPoints / 2 * kLeafPoints;
  std::ranges::nth_element(own, own.begin() + static_cast<ptrdiff_t>(half), {}, &Keyed::first);
  const float cut = own[half].first;
  split(order, {points.begin, points.begin + half});
  nodes_[node] = {points, nodes_.size(), dimension, cut};
  split(order, {points.begin + half, points.end});
}

// Children come after their parent, so going backwards finds their boxes ready.
void PointTree::fit_boxes() {
  const size_t width = dimensions();
  boxes_.resize(2 * nodes_.size() * width);
  for (size_t node = nodes_.size(); node-- > 0;) {
    float* low = &boxes_[2 * node * width];
    float* high = low + width;
    const auto take_in = [&](const float* point) {
      for (size_t j = 0; j < width; ++j) low[j] = std::min(low[j], point[j]);
      for (size_t j = 0; j < width; ++j) high[j] = std::max(high[j], point[j]);
    };
    const auto& [points, right, dimension, cut] = nodes_[node];
    std::copy_n(coordinates(points.begin), width, low);
    std::copy_n(low, width, high);
    if (right == 0) {
      for (size_t point = points.begin; point < points.end; ++point) take_in(coordinates(point));
      continue;
    }
    for (const size_t child : {node + 1, right}) {
      take_in(box(child));
      take_in(box(child) + width);
    }
  }
}

void PointTree::visit(const Probes& probes, const float* guide,
                      const std::function<bool(Range)>& is_used,
                      const std::function<void(size_t leaf)>& scan) const {
  std::array<size_t, 64> waiting{};  // at most one node of each depth
  for (size_t count = 1; count > 0;) {
    const size_t node = waiting[--count];
    const auto& [points, right, dimension, cut] = nodes_[node];
    if (!reaches_box(probes, box(node), box(node) + dimensions()) || !is_used(points)) continue;
    if (right == 0) {
      scan(points.begin / kLeafPoints);
      continue;
    }
    const bool is_left = guide[dimension] < cut;
    waiting[count++] = is_left ? right : node + 1;
    waiting[count++] = is_left ? node + 1 : right;
  }
}

}  // namespace restrap
