#include "design/schemes/wide_batch.hpp"

#include "design/schemes/blocks.hpp"

namespace restrap {
namespace {

constexpr size_t kSlices = kLanes / kWide;

bool draws_blocks(const Design& design) {
  return design.scheme.blocks && design.scheme.subsample == 0;
}

}  // namespace

bool WideBatch::fits(const Design& design) {
  return design.units() <= kMostUnits || draws_blocks(design);
}

WideBatch::WideBatch(const Design& design, const Key& key, Progress& progress)
    : design_(design), key_(key), progress_(progress), draw_(design) {
  if (!design.draws_units()) return;
  std::vector<LaneBootstrap> strata;
  for (const Range units : design.strata)
    strata.emplace_back(units.size(), key.child(strata.size()));
  strata_ = std::make_shared<const std::vector<LaneBootstrap>>(std::move(strata));
}

void WideBatch::for_each(Batch batch, const Visitor& visit) {
  const size_t units = design_.units();
  std::optional<Randomness> of_blocks;
  if (draws_blocks(design_)) {
    of_blocks.emplace(key_, batch.index);
  } else {
    design_.scheme.subsample > 0 ? count_picks(batch.index) : count_draws(batch.index);
  }
  const size_t drawn = design_.scheme.subsample > 0 ? design_.subsample_size() : units;
  for (size_t lane = 0; lane < batch.lanes; lane += kWide) {
    progress_.poll();
    if (of_blocks) count_blocks(*of_blocks);
    draw_.hold({&counts_[of_blocks ? 0 : lane / kWide * units], units}, drawn);
    visit(lane, draw_);
  }
}

void WideBatch::count_draws(size_t batch) {
  const size_t units = design_.units();
  counts_.resize(kSlices * units);
  for (size_t stratum = 0; stratum < strata_->size(); ++stratum) {
    const auto keep = [&](size_t first, std::span<const LaneCounts> chunk) {
      progress_.poll();
      for (size_t slice = 0; slice < kSlices; ++slice) {
        WideCounts* to = &counts_[slice * units + design_.strata[stratum].begin + first];
        for (const LaneCounts& unit : chunk) std::memcpy(to++, &unit[slice * kWide], kWide);
      }
    };
    (*strata_)[stratum].draw(batch, scratch_, std::ref(keep));
  }
}

void WideBatch::count_picks(size_t batch) {
  const size_t units = design_.units();
  counts_.assign(kSlices * units, {});
  Randomness random(key_, batch);
  for (size_t stratum = 0; stratum < design_.strata.size(); ++stratum) {
    picker_.draw(design_, stratum, random, [&](const PerLane<Row>& picks) {
      for (size_t lane = 0; lane < kLanes; ++lane) {
        counts_[lane / kWide * units + picks[lane]].bytes |= WideCounts::one(lane % kWide);
      }
    });
  }
}

// A step down may borrow from the next lane's byte, but the running total repays it.
void WideBatch::count_blocks(Randomness& random) {
  counts_.assign(design_.units() + 1, {});
  for (size_t lane = 0; lane < kWide; ++lane) {
    draw_.segments[lane].clear();
    for (size_t stratum = 0; stratum < design_.strata.size(); ++stratum) {
      append_blocks(design_, stratum, random, draw_.segments[lane]);
    }
    for_each_run(design_, draw_.segments[lane], [&](Range run) {
      counts_[run.begin].bytes += WideCounts::one(lane);
      counts_[run.end].bytes -= WideCounts::one(lane);
    });
  }
  uint64_t covering = 0;
  for (WideCounts& counts : counts_) counts.bytes = covering += counts.bytes;
}

}  // namespace restrap
