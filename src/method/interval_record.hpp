#pragma once

#include "method/bootstrap/methods.hpp"
#include "method/run.hpp"
#include "statistic/definition.hpp"

// Replicates and intervals as the record has them, whatever drew them.
namespace restrap {

/// Sets the standard error, bias, histogram and replicates, and warns of what is odd in them.
void add_replicates(Resampled& drawn, const Rescaling& units, const Settings& settings,
                    Result& result, Warnings& warnings);

void add_interval(const std::string& name, const Choice& choice, const Rescaling& units,
                  const Settings& settings, Result& result, Warnings& warnings);

/// For a first interval that comes from the same method as p. Where only Monte Carlo error puts an
/// end on the other side of the null from p, the test of that very value moves it.
void reconcile(Result& result);

Histogram histogram_of(const Distribution& replicates);

}  // namespace restrap
