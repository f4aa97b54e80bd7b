#include "statistic/aggregate.hpp"

namespace restrap::aggregates {

Term quantile(Part& part, const Arguments& of) { return part.quantile(of.x, of.parameter); }

Term iqr(Part& part, const Arguments& of) {
  const Term lower = part.quantile(of.x, 0.25);
  return part.quantile(of.x, 0.75) - lower;
}

}  // namespace restrap::aggregates
