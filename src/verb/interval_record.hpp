#pragma once

#include "method/run.hpp"
#include "procedure/methods.hpp"
#include "statistic/definition.hpp"

// Replicates and intervals as the record has them, whatever drew them.
namespace restrap {

/// A bootstrap's values, before they are put in the result's units.
struct Drawn {
  std::span<const double> values;
  const Distribution& distribution;
  const Moments& moments;
  double centre;  ///< that they estimate
  double tolerance;
  double variance_factor = 1;  ///< from a subsample to the whole
};

/// Sets the standard error, bias, histogram and replicates, and warns of what is odd in them.
void add_replicates(const Drawn& drawn, const Rescaling& units, bool keeps_values, Result& result,
                    Warnings& warnings);

void add_interval(const std::string& name, const Choice& choice, const Rescaling& units,
                  const Settings& settings, Result& result, Warnings& warnings);

/// For a first interval that comes from the same method as p. Where only Monte Carlo error puts an
/// end on the other side of the null from p, the test of that very value moves it.
void reconcile(Result& result);

Histogram histogram_of(const Distribution& replicates);

}  // namespace restrap
