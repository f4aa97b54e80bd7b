#include "model/neighbours/neighbour_search.hpp"

#include <bit>
#include <cmath>

#include "base/linalg/row_passes.hpp"

namespace restrap {
namespace {

using FloatLimits = std::numeric_limits<float>;

// Distances that differ by no more than this share are a tie.
constexpr double kTieShare = 1e-12;

}  // namespace

NeighbourSearch::NeighbourSearch(const Problem& problem, const PointTree& tree,
                                 const NeighbourTask& task)
    : problem_(problem),
      tree_(tree),
      task_(task),
      wanted_(static_cast<double>(problem.pipeline.neighbours)),
      probes_{std::vector<PerProbe<float>>(tree.dimensions()),
              std::vector<PerProbe<float>>(problem.pipeline.neighbours)},
      votes_(std::max<size_t>(1, problem.response.classes)) {}

// The nearest points so far hold enough rows, so the last of them bounds the distances that matter.
// The reach is that bound carried to the fold's scale and back, with room for every rounding.
void NeighbourSearch::start(size_t lane, const NeighbourTask::Query& query) {
  const auto at = tree_.point(query.point);
  const auto weights = task_.weights[query.fold];
  const float* rounded = tree_.coordinates(query.point);
  double typed = 0;
  double scaled = 0;
  for (size_t j = 1; j < at.size(); ++j) {
    typed += weights[j] * square(std::abs(at[j]) + std::abs(problem_.features.origins[j]));
    scaled += square(rounded[j - 1]);
    probes_.at[j - 1][lane] = rounded[j - 1];
  }
  roundings_[lane] = 8 * kEpsilon * std::sqrt(typed);
  const auto [least, most] = task_.stretches[query.fold];
  const double slack = 1 + static_cast<double>(tree_.dimensions() + 8) * FloatLimits::epsilon();
  const double gain = most / least * slack;
  const double offset = (2 * FloatLimits::epsilon() * std::sqrt(scaled) * (1 + gain) +
                         roundings_[lane] / least + std::sqrt(FloatLimits::min())) *
                        slack;
  // So far out, the probe's place may have been clamped.
  const bool is_far = offset > PointTree::kFarthest * FloatLimits::epsilon();
  probes_.gain[lane] = static_cast<float>(gain);
  probes_.offset[lane] = is_far ? FloatLimits::infinity() : static_cast<float>(offset);
  probes_.reach[lane] = FloatLimits::infinity();
  probes_.fold[lane] = static_cast<int32_t>(query.fold);
  probes_.home[lane] = static_cast<int32_t>(query.point / kLeafPoints);
  candidates_[lane].clear();
}

// Each probe scans its own leaf first, so that it comes to the others with a short reach.
void NeighbourSearch::predict(Range queries, Predicted out) {
  const auto group = queries.of(std::span(task_.queries));
  for (auto* each : {&probes_.reach, &probes_.gain, &probes_.offset})
    each->fill(FloatLimits::quiet_NaN());
  for (PerProbe<float>& place : probes_.nearest) place.fill(FloatLimits::infinity());
  for (size_t lane = 0; lane < group.size(); ++lane) start(lane, group[lane]);
  for (size_t lane = 0; lane < group.size(); ++lane) {
    if (lane == 0 || probes_.home[lane] != probes_.home[lane - 1]) scan(probes_.home[lane], true);
  }
  tree_.visit(
      probes_, tree_.coordinates(group[group.size() / 2].point),
      [&](Range points) {
        return task_.known_before[points.end] > task_.known_before[points.begin];
      },
      [&](size_t leaf) { scan(leaf, false); });
  measure_candidates(group);
  for (size_t lane = 0; lane < group.size(); ++lane) {
    decide(nearest_[lane], roundings_[lane], queries.begin + lane, out);
  }
}

void NeighbourSearch::scan(size_t leaf, bool is_home) {
  const size_t first = leaf * kLeafPoints;
  const PointLeaf own{static_cast<int32_t>(leaf), tree_.coordinates(first),
                      &task_.hidden_from[first]};
  for (uint32_t points = probe_leaf(probes_, own, is_home, distances_); points != 0;
       points &= points - 1) {
    const size_t i = std::countr_zero(points);
    for (uint32_t lanes = distances_.reached[i]; lanes != 0; lanes &= lanes - 1) {
      const size_t lane = std::countr_zero(lanes);
      candidates_[lane].push_back({distances_.squares[i][lane], static_cast<Row>(first + i)});
    }
  }
}

Tally NeighbourSearch::training_at(size_t point, Row fold) const {
  const Tally& all = task_.known[point];
  if (!task_.holds_out || task_.hidden_from[point] != PointLeaf::kNoFold) return all;
  const auto own =
      Range{task_.first_query[point], task_.first_query[point + 1]}.of(std::span(task_.queries));
  const auto held = std::ranges::lower_bound(own, fold, {}, &NeighbourTask::Query::fold);
  if (held == own.end() || held->fold != fold) return all;
  return {all.rows - held->own.rows, all.sum - held->own.sum};
}

// A strip of columns at a time, so that a wide table's stay in the cache for the whole group.
void NeighbourSearch::measure_candidates(std::span<const NeighbourTask::Query> group) {
  constexpr size_t kStripColumns = 512;
  for (size_t lane = 0; lane < group.size(); ++lane) {
    std::vector<Candidate>& candidates = candidates_[lane];
    size_t count = 0;
    for (const Candidate candidate : candidates) {
      candidates[count] = candidate;
      count += candidate.square <= probes_.reach[lane] ? 1 : 0;
    }
    nearest_[lane].clear();
    for (const auto [square, point] : std::span(candidates).first(count)) {
      nearest_[lane].push_back({0, point, training_at(point, group[lane].fold)});
    }
  }
  in_tiles({0, task_.weights.stride()}, kStripColumns, [&](Range strip) {
    for (size_t lane = 0; lane < group.size(); ++lane) {
      const double* own = &tree_.point(group[lane].point)[strip.begin];
      const double* weights = &task_.weights[group[lane].fold][strip.begin];
      for (Near& near : nearest_[lane]) {
        near.distance +=
            squared_distance(&tree_.point(near.point)[strip.begin], own, weights, strip.size());
      }
    }
  });
  for (size_t lane = 0; lane < group.size(); ++lane) {
    for (Near& near : nearest_[lane]) near.distance = std::sqrt(near.distance);
  }
}

void NeighbourSearch::decide(std::span<Near> nearest, double rounding, size_t place,
                             Predicted out) {
  // The edge is the distance at which there are enough rows. Mostly that is the farthest.
  double rows = 0;
  double edge = 0;
  for (const Near& near : nearest) {
    rows += near.tally.rows;
    edge = std::max(edge, near.distance);
  }
  if (rows > wanted_) {
    std::ranges::sort(nearest, {}, &Near::distance);
    rows = 0;
    edge = std::ranges::find_if(nearest, [&](const Near& near) {
             return (rows += near.tally.rows) >= wanted_;
           })->distance;
  }
  const double margin = edge * kTieShare + rounding;
  double nearer = 0;
  double tied = 0;
  for (const Near& near : nearest) {
    nearer += edge - near.distance > margin ? near.tally.rows : 0;
    tied += std::abs(near.distance - edge) <= margin ? near.tally.rows : 0;
  }
  const bool has_classes = problem_.response.classes > 0;
  std::ranges::fill(votes_, 0);
  // Shares are times the tied rows, so that votes are whole numbers and equal scores come out
  // equal.
  for (const Near& near : nearest) {
    const bool ties = std::abs(near.distance - edge) <= margin;
    const double share = ties ? wanted_ - nearer : (near.distance < edge ? tied : 0);
    votes_[tree_.class_of(near.point)] += (has_classes ? near.tally.rows : near.tally.sum) * share;
  }
  if (!has_classes) {
    out.values[place] = votes_[0] / (wanted_ * tied);
    return;
  }
  const auto winner = std::ranges::max_element(votes_);
  out.values[place] = static_cast<double>(winner - votes_.begin());
  if (!out.scores.empty()) out.scores[place] = votes_[1] / (votes_[0] + votes_[1]);
}

}  // namespace restrap
