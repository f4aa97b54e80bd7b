#include "scheme/scheme.hpp"

#include <algorithm>
#include <array>

namespace restrap {
namespace {

struct Rule {
  bool (*applies)(const Design&);
  Scheme scheme;
};

// The first that applies is used.
constexpr std::array<Rule, 5> kSchemes = {{
    {[](const Design& design) { return design.subsample > 0; }, draw_subsample},
    {[](const Design& design) { return design.blocks.has_value(); }, draw_blocks},
    {[](const Design& design) { return design.beta_weights; }, draw_beta_weights},
    {[](const Design& design) { return !design.counts.empty() && !design.clustered(); },
     draw_from_counts},
    {[](const Design&) { return true; }, draw_with_replacement},
}};

}  // namespace

void redraw(Randomness& random, Draw& draw) {
  const Design& design = *draw.design;
  const Scheme scheme = std::ranges::find_if(kSchemes, [&](const Rule& rule) {
                          return rule.applies(design);
                        })->scheme;
  std::ranges::fill(draw.unit_weights(), 0);
  draw.segments.clear();
  for (size_t stratum = 0; stratum < design.strata.size(); ++stratum) scheme(stratum, random, draw);
  draw.settle();
}

}  // namespace restrap
