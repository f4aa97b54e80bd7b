#include "design/schemes/covariance.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <numeric>

#include "base/simd/reductions.hpp"

namespace restrap {
namespace {

// Centring first on a drawn value makes a resample of equal values give exactly 0.
void centre(std::span<double> influence, std::span<const double> weights, double drawn) {
  const double first =
      influence[std::ranges::find_if(weights, [](double w) { return w > 0; }) - weights.begin()];
  for (double& value : influence) value -= first;
  const double mean = dot(influence, weights) / drawn;
  for (double& value : influence) value -= mean;
}

// A tile at a time, so that each influence comes from memory once.
void add_products(std::span<const std::vector<double>> influences, std::span<const double> weights,
                  Range units, double scale, std::span<double> covariances) {
  std::array<double, 1024> weighted;
  for (size_t first = units.begin; first < units.end; first += weighted.size()) {
    const size_t size = std::min(weighted.size(), units.end - first);
    for (size_t a = 0; a < influences.size(); ++a) {
      for (size_t i = 0; i < size; ++i) weighted[i] = influences[a][first + i] * weights[first + i];
      for (size_t b = 0; b <= a; ++b) {
        covariances[pair_index(a, b)] +=
            scale * dot({weighted.data(), size}, {&influences[b][first], size});
      }
    }
  }
}

// The sum of `length` values from `first` on, going round the end.
double circular_sum(std::span<const double> running, size_t first, size_t length) {
  const size_t units = running.size() - 1;
  const size_t end = first + length;
  return (end <= units ? running[end] : running[units] + running[end - units]) - running[first];
}

// Sums over blocks, whose products add up to the covariance. A resample has its own blocks (Götze
// and Künsch, 1996); the observed series, or a run of it, has every circular block.
std::vector<double> block_scores(const Draw& draw, size_t stratum, std::span<const double> series) {
  if (draw.segments.empty()) {
    const auto weights = draw.design->strata[stratum].of(draw.unit_weights());
    series = series.subspan(std::ranges::find(weights, 1) - weights.begin(),
                            static_cast<size_t>(total(weights)));
  }
  std::vector<double> running(series.size() + 1);
  std::partial_sum(series.begin(), series.end(), running.begin() + 1);
  std::vector<double> scores;
  for (auto block = std::ranges::lower_bound(draw.segments, stratum, {}, &Segment::stratum);
       block != draw.segments.end() && block->stratum == stratum; ++block) {
    scores.push_back(circular_sum(running, block->first, block->length));
  }
  const size_t length = std::clamp<size_t>(std::llround(draw.design->scheme.blocks->length), 1,
                                           (series.size() + 1) / 2);
  for (size_t first = 0; draw.segments.empty() && first < series.size(); ++first) {
    scores.push_back(circular_sum(running, first, length) / std::sqrt(length));
  }
  return scores;
}

}  // namespace

std::vector<double> sampling_covariances(const Draw& draw,
                                         std::span<std::vector<double>> influences) {
  const Design& design = *draw.design;
  std::vector<double> covariances(pair_index(influences.size(), 0));
  std::vector<std::vector<double>> scores(design.scheme.blocks ? influences.size() : 0);
  for (size_t stratum = 0; stratum < design.strata.size(); ++stratum) {
    const Range units = design.strata[stratum];
    const auto weights = units.of(draw.unit_weights());
    const double drawn = total(weights);
    if (drawn <= 1) continue;
    for (size_t a = 0; a < influences.size(); ++a) {
      const auto influence = units.of(std::span(influences[a]));
      centre(influence, weights, drawn);
      if (!design.scheme.blocks) continue;
      scores[a] = block_scores(draw, stratum, influence);
      for (size_t b = 0; b <= a; ++b) covariances[pair_index(a, b)] += dot(scores[a], scores[b]);
    }
    if (!design.scheme.blocks)
      add_products(influences, draw.unit_weights(), units, drawn / (drawn - 1), covariances);
  }
  return covariances;
}

}  // namespace restrap
