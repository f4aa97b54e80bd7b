#include "scheme/subsample.hpp"

#include <numeric>

#include "kernel/indices.hpp"

namespace restrap {

// Politis and Romano (1994). A series contributes one unbroken run.
std::span<const Row> SubsamplePicker::pick(const Design& design, size_t stratum,
                                           Randomness& random) {
  const size_t units = design.strata[stratum].size();
  const size_t wanted = design.subsample_of(stratum);
  if (design.blocks) {
    picked_.resize(wanted);
    std::iota(picked_.begin(), picked_.end(),
              draw_indices(random.vector, units - wanted + 1, 1, random.indices)[0]);
    return picked_;
  }
  if (taken_.size() < units) taken_.resize(units);
  picked_.clear();
  while (picked_.size() < wanted) {
    for (const Row unit :
         draw_indices(random.vector, units, wanted - picked_.size(), random.indices)) {
      if (!taken_[unit]) picked_.push_back(unit);
      taken_[unit] = true;
    }
  }
  for (const Row unit : picked_) taken_[unit] = false;
  return picked_;
}

void draw_subsample(size_t stratum, Randomness& random, Draw& draw) {
  const auto weights = draw.design->strata[stratum].of(draw.unit_weights());
  SubsamplePicker picker;
  for (const Row unit : picker.pick(*draw.design, stratum, random)) weights[unit] = 1;
}

}  // namespace restrap
