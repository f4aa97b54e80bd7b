#include "design/schemes/lane_draws.hpp"

#include "base/linalg/lane_algebra.hpp"
#include "base/linalg/row_passes.hpp"
#include "design/schemes/draws.hpp"

namespace restrap {
namespace {

// Small designs spend more on topping up their counts than on reading them back.
constexpr size_t kMostUnitsKept = 1024;
constexpr size_t kMostCountedRows = 200'000;

bool draws_from_counts(const Design& design) {
  return !design.counts.empty() && !design.clustered();
}

}  // namespace

bool LaneDraws::suits(const Design& design) {
  return design.draws_units() && (!draws_from_counts(design) || design.rows <= kMostCountedRows);
}

LaneDraws::LaneDraws(const Design& design, const Key& key)
    : design_(design), key_(key), tile_(kLanes, kLanes) {
  if (draws_from_counts(design) || design.units() <= kMostUnitsKept) {
    kept_ = Matrix(design.units(), kLanes);
  }
  if (draws_from_counts(design)) return;
  std::vector<LaneBootstrap> strata;
  for (const Range stratum : design.strata)
    strata.emplace_back(stratum.size(), key.child(strata.size()));
  strata_ = std::make_shared<const std::vector<LaneBootstrap>>(std::move(strata));
}

void LaneDraws::start(size_t batch) {
  batch_ = batch;
  if (strata_ == nullptr) {
    Randomness random(key_, batch);
    Draw draw(design_);
    for (size_t lane = 0; lane < kLanes; ++lane) {
      redraw(random, draw);
      for (size_t row = 0; row < kept_.rows(); ++row) kept_[row][lane] = draw.weights[row];
    }
    return;
  }
  for (size_t stratum = 0; kept_.rows() > 0 && stratum < strata_->size(); ++stratum) {
    (*strata_)[stratum].draw(
        batch, scratch_, [&](size_t first, std::span<const LaneCounts> counts) {
          to_weights(counts, kept_.from(design_.strata[stratum].begin + first));
        });
  }
}

void LaneDraws::each_tile(size_t stratum, const Use& use) {
  const Range units = design_.strata[stratum];
  if (kept_.rows() > 0) {
    for (size_t first = units.begin; first < units.end; first += kLanes) {
      const size_t count = std::min(kLanes, units.end - first);
      copy_rows(kept_, {first, count}, tile_.from());
      use({first, first + count}, tile_);
    }
    return;
  }
  (*strata_)[stratum].draw(batch_, scratch_, [&](size_t first, std::span<const LaneCounts> counts) {
    for (size_t at = 0; at < counts.size(); at += kLanes) {
      const size_t count = std::min(kLanes, counts.size() - at);
      to_weights(counts.subspan(at, count), tile_.from());
      use({units.begin + first + at, units.begin + first + at + count}, tile_);
    }
  });
}

Draw LaneDraws::draw_of(size_t lane) {
  Draw draw(design_);
  for (size_t stratum = 0; stratum < design_.strata.size(); ++stratum) {
    each_tile(stratum, [&](Range units, const Matrix& weights) {
      for (size_t i = 0; i < units.size(); ++i)
        draw.unit_weights()[units.begin + i] = weights[i][lane];
    });
  }
  draw.settle();
  return draw;
}

}  // namespace restrap
