#include "design/schemes/draws.hpp"

#include <algorithm>
#include <array>

#include "restrap/internal/fail.hpp"

namespace restrap {
namespace {

struct NamedScheme {
  std::string_view name;
  DrawStratum* draw;
};

}  // namespace

// Declares a scheme's function where it is named, so that no header need list it.
#define DRAWN_BY(function)       \
  [] {                           \
    extern DrawStratum function; \
    return &(function);          \
  }()

DrawStratum* drawer_of(const Design& design) {
  static const std::array kNamed = {
      NamedScheme{"beta-weights", DRAWN_BY(draw_beta_weights)},
      NamedScheme{"dirichlet", DRAWN_BY(draw_dirichlet_weights)},
  };
  if (!design.scheme.weights.empty()) {
    const auto* named = std::ranges::find(kNamed, design.scheme.weights, &NamedScheme::name);
    if (named == kNamed.end()) fail("There is no scheme named {}.", design.scheme.weights);
    return named->draw;
  }
  if (design.scheme.subsample > 0) return draw_subsample;
  if (design.scheme.blocks) return draw_blocks;
  return design.counts.empty() || design.clustered() ? draw_with_replacement : draw_from_counts;
}

void redraw(Randomness& random, Draw& draw) {
  DrawStratum* const scheme = drawer_of(*draw.design);
  std::ranges::fill(draw.unit_weights(), 0);
  draw.segments.clear();
  for (size_t stratum = 0; stratum < draw.design->strata.size(); ++stratum) {
    scheme(stratum, random, draw);
  }
  draw.settle();
}

}  // namespace restrap
