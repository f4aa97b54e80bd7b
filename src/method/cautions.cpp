#include "method/cautions.hpp"

#include <algorithm>
#include <cmath>

#include "base/support/text.hpp"
#include "method/design_text.hpp"
#include "restrap/internal/fail.hpp"

namespace restrap {
namespace {

template <class... Args>
void warn(Warnings& warnings, const char* code, const Result& result,
          fmt::format_string<Args...> message, Args&&... args) {
  warnings.push_back(
      {code, subject_of(result) + ": " + fmt::format(message, std::forward<Args>(args)...)});
}

void warn_of_thin_design(const Design& design, const Result& result, Warnings& warnings) {
  const auto lone = std::ranges::count_if(
      design.strata, [&](Range stratum) { return design.independent_units(stratum) == 1; });
  if (lone > 0) {
    warn(warnings, "small-sample", result,
         "{} of {} strata hold only one {}, which is the same in every resample, so the interval "
         "leaves out its uncertainty. Merge such strata with similar ones.",
         lone, design.strata.size(), design.clustered() ? "cluster" : "row");
  }
  if (design.scheme.blocks && design.scheme.blocks->length > 1 &&
      design.independent_units() < 4 * design.scheme.blocks->length) {
    warn(warnings, "small-sample", result,
         "fewer than 4 blocks of {:.6g} fit in the series, so resamples barely differ from it and "
         "the interval may be far too narrow. Use shorter blocks, or collect a longer series.",
         design.scheme.blocks->length);
  }
}

}  // namespace

void warn_of_size(const Plan& plan, const Result& result, Warnings& warnings) {
  double fewest = kInfinity;
  for (const Part& part : plan.parts())
    fewest = std::min(fewest, part.design().independent_units());
  const bool clustered = plan.parts()[0].design().clustered();
  const std::string units = counted(fewest, clustered ? "cluster" : "value");
  const char* where = plan.parts().size() > 1 ? " in a group" : "";
  if (fewest < 10) {
    warn(warnings, "small-sample", result,
         "with only {}{}, resamples miss much of the population's shape, so what comes from them "
         "may be too narrow.",
         units, where);
  }
  if (clustered && fewest < 20) {
    warn(warnings, "few-clusters", result,
         "there are only {}{}, and precision depends on the clusters more than on the rows. Treat "
         "the result as rough; more clusters help, and more rows in each do not.",
         units, where);
  }
  for (const Part& part : plan.parts()) warn_of_thin_design(part.design(), result, warnings);
}

void warn_of_extreme(const Extreme& extreme, bool handled, const Result& result,
                     Warnings& warnings) {
  if (std::isinf(extreme.size_needed)) {
    warn(warnings, "extreme", result,
         "no resample can pass the sample's {}, so the bootstrap fails here. {} If the values have "
         "no hard limit, use a quantile such as p{} instead.",
         extreme.probability == 1 ? "maximum" : "minimum",
         handled ? "The interval is for the end of the distribution, and assumes that it has one."
                 : "⟦interval=auto⟧ bounds the end of the distribution instead.",
         extreme.probability == 1 ? 90 : 10);
    return;
  }
  warn(warnings, "extreme", result,
       "{} are too few to bound p{:.10g} on both sides at this level; that takes {}. {}",
       counted(extreme.size, "value"), 100 * extreme.probability, with_commas(extreme.size_needed),
       handled ? "An end that the data cannot support is left open. Collect more, or lower ⟦level⟧."
               : "This interval is too narrow; ⟦interval=auto⟧ leaves such an end open.");
}

void warn_of_heavy_tail(const HeavyTail& tail, bool handled, const Result& result,
                        Warnings& warnings) {
  warn(warnings, "heavy-tail", result,
       "the largest values fall off so slowly (tail index {:.2f}) that the data may have no "
       "variance{}. {} A median or trimmed_mean is far more stable.",
       1 / tail.shape, tail.shape + tail.error >= 1 ? ", and the mean itself may not exist" : "",
       handled ? "The interval allows for that as far as any can."
               : "This interval may be too narrow; ⟦interval=auto⟧ widens it.");
}

void warn_of_series(const Pattern& pattern, bool handled, const Result& result,
                    Warnings& warnings) {
  if (!pattern.is_series) return;
  warn(warnings, "dependence", result,
       "the rows are a series whose neighbours are correlated ({:.2f}), so they hold less "
       "information than independent rows. {}{} If the order means nothing, add ⟦independent⟧.",
       pattern.neighbour_correlation,
       handled ? "Blocks of rows were resampled instead; ⟦time⟧ or ⟦block⟧ says so outright."
               : "This result is too confident; add ⟦block=stationary⟧ or ⟦time=COLUMN⟧.",
       pattern.dependence == Dependence::lasting
           ? " The values also drift, which blocks do not cure: remove any trend."
           : "");
}

void warn_of_replicates(const Result& result, size_t resamples, size_t infinite,
                        Warnings& warnings) {
  if (infinite > 0) {
    warn(warnings, "undefined", result,
         "{} of {} resamples were infinite, from a division by 0 or its log. They keep their rank, "
         "so "
         "an end may be open, but the standard error and bias are of the rest.",
         with_commas(static_cast<double>(infinite)), with_commas(static_cast<double>(resamples)));
  }
  if (result.se == 0) {
    warn(
        warnings, "degenerate", result,
        "every resample gave the same value, so the bootstrap sees no uncertainty. That reflects "
        "equal or heavily tied values, not certainty; finer measurements or more data would help.");
  }
  if (result.undefined > 0) {
    warn(warnings, "undefined", result,
         "{} of {} resamples had no value (a constant column, or 0 / 0) and were left out. If that "
         "is more than a few in a hundred, the interval is doubtful: collect more data, or keep "
         "rare kinds of row in every resample with ⟦strata⟧.",
         with_commas(static_cast<double>(result.undefined)),
         with_commas(static_cast<double>(resamples)));
  }
}

void warn_of_thin_tail(const Result& result, const Interval& interval, double support,
                       size_t resamples, Warnings& warnings) {
  constexpr double kEnough = 25;
  if (!(support < kEnough * (1 - 1e-9)) || result.se == 0) return;
  const double needed = std::ceil(kEnough / support * static_cast<double>(resamples) / 1000) * 1000;
  warn(warnings, "resolution", result,
       "an end of the {} interval has {} beyond it, so it is unsteady. {}", interval.method,
       support < 1 ? "no replicates" : "only " + counted(std::floor(support), "replicate"),
       needed <= 1e7 ? fmt::format("Use ⟦resamples={:.0f}⟧ or more.", needed)
                     : "It sits at the edge of what resampling can reach; try ⟦interval=auto⟧.");
}

bool check_estimable(const Design& design, bool is_alone, const Result& result,
                     Warnings& warnings) {
  try {
    check_design(design, result.group ? "group " + in_quotes(*result.group) : "the data");
  } catch (const Error& error) {
    if (is_alone) throw;
    warn(warnings, "small-sample", result, "{} It gets no standard error or interval.",
         error.text());
    return false;
  }
  if (std::isfinite(result.estimate)) return true;
  const char* cause =
      "Look for a constant column, too few rows, a division by 0, the log or root of a "
      "negative number, or an overflow.";
  if (is_alone) fail("{} has no value on this data. {}", subject_of(result), cause);
  warn(warnings, "undefined", result, "there is no value on this data. {}", cause);
  return false;
}

}  // namespace restrap
