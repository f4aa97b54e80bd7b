#include "method/design_text.hpp"

#include <cmath>

#include "base/support/text.hpp"
#include "restrap/internal/fail.hpp"

namespace restrap {

void check_design(const Design& design, std::string_view where) {
  const char* noun = design.clustered() ? "cluster" : "row";
  const double units = design.independent_units();
  if (units < 2) {
    fail("Resampling needs at least 2 units, and about 10 to be trusted, but {} has only {}.",
         where, counted(units, noun));
  }
  if (units == static_cast<double>(design.strata.size())) {
    fail("Every resample would be the same: {} has {} strata of one {} each. Use coarser strata.",
         where, design.strata.size(), noun);
  }
  for (const Range stratum : design.strata) {
    if (design.scheme.blocks &&
        design.scheme.blocks->length >= static_cast<double>(stratum.size())) {
      fail(
          "The block length is {}, but {} has a series of only {}. A block must be shorter than "
          "its series, and is usually much shorter.",
          design.scheme.blocks->length, where, counted(static_cast<double>(stratum.size()), noun));
    }
  }
  if (design.scheme.subsample > 0 &&
      (design.scheme.subsample < 2 || static_cast<double>(design.scheme.subsample) >= units)) {
    fail("⟦subsample⟧ is {}, but it must be at least 2 and less than the {} of {}. Try {}.",
         design.scheme.subsample, counted(units, noun), where,
         std::max(2.0, std::round(std::sqrt(units))));
  }
}

std::string describe(const Design& design, std::string_view row_noun) {
  std::string text = counted(design.size(), design.counts.empty() ? row_noun : "observation");
  if (design.clustered()) text += " in " + counted(static_cast<double>(design.units()), "cluster");
  if (design.strata.size() > 1) text += fmt::format(", {} strata", design.strata.size());
  if (design.scheme.blocks) {
    text += fmt::format(", {} blocks of {:.6g}",
                        kBlockKinds[static_cast<size_t>(design.scheme.blocks->kind)],
                        design.scheme.blocks->length);
  }
  if (!design.scheme.weights.empty()) text += ", Dirichlet weights";
  if (design.scheme.subsample > 0)
    text += fmt::format(", subsamples of {}", design.subsample_size());
  return text;
}

}  // namespace restrap
