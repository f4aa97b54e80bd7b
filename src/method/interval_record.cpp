#include "method/interval_record.hpp"

#include <algorithm>
#include <cmath>

#include "method/cautions.hpp"

namespace restrap {

void add_replicates(Resampled& drawn, const Rescaling& units, const Settings& settings,
                    Result& result, Warnings& warnings) {
  const double share = drawn.subsampled_share();
  const double to_whole_variance = share > 0 ? share / (1 - share) : 1;
  const std::vector<double>& values = drawn.replicates().values;
  const Distribution& distribution = *drawn.distribution();
  const double deviation = drawn.moments().deviation * std::sqrt(to_whole_variance);
  const bool is_constant = deviation <= drawn.tolerance() / 2;
  result.se = is_constant ? 0 : deviation * std::abs(units.scale);
  result.bias =
      is_constant ? 0 : (drawn.moments().mean - drawn.centre()) * to_whole_variance * units.scale;
  result.undefined = distribution.undefined();
  Histogram& histogram = result.histogram = histogram_of(distribution);
  std::tie(histogram.low, histogram.high) =
      std::minmax({units(histogram.low), units(histogram.high)});
  if (units.scale < 0) std::ranges::reverse(histogram.counts);
  if (settings.keeps_replicates) {
    result.replicates.resize(values.size());
    std::ranges::transform(values, result.replicates.begin(), units);
  }
  warn_of_replicates(result, values.size(), distribution.size() - distribution.finite().size(),
                     warnings);
}

void add_interval(const std::string& name, const Choice& choice, const Rescaling& units,
                  const Settings& settings, Result& result, Warnings& warnings) {
  const Limits limits = rescaled_limits(choice.limits, units.scale, units.offset);
  const Limit low = settings.confidence.low(limits);
  const Limit high = settings.confidence.high(limits);
  result.intervals.push_back({name, choice.method, settings.confidence.level, low.value, high.value,
                              low.error, high.error, choice.reason});
  warn_of_thin_tail(result, result.intervals.back(), std::min(low.support, high.support),
                    settings.resamples, warnings);
}

void reconcile(Result& result) {
  if (result.intervals.empty() || !result.test || std::isnan(result.test->p)) return;
  Interval& interval = result.intervals[0];
  const double null = result.test->null;
  const bool rejects = result.test->p <= (1 - interval.level) * (1 + 1e-9);
  if (rejects == (interval.low > null || interval.high < null) || result.estimate == null) return;
  const bool is_low = result.estimate > null;
  double& end = is_low ? interval.low : interval.high;
  const double distance = std::abs(result.estimate - null);
  const double slack = std::max(is_low ? interval.low_error : interval.high_error, 1e-6 * distance);
  if (!rejects) {
    end = null;
  } else if (std::abs(end - null) <= 5 * slack) {
    end = std::lerp(null, result.estimate, std::min(slack / distance, 1.0) / 100);
  }
}

Histogram histogram_of(const Distribution& replicates) {
  constexpr size_t kBins = 40;
  const auto sorted = replicates.finite();
  if (sorted.empty()) return {};
  Histogram histogram{std::max(replicates.quantile(0.001), sorted.front()),
                      std::min(replicates.quantile(0.999), sorted.back())};
  if (!(histogram.high > histogram.low) || std::isinf(histogram.high - histogram.low)) return {};
  auto start = std::ranges::lower_bound(sorted, histogram.low);
  for (size_t bin = 1; bin <= kBins; ++bin) {
    const double share = static_cast<double>(bin) / kBins;
    const auto end =
        std::upper_bound(start, sorted.end(), std::lerp(histogram.low, histogram.high, share));
    histogram.counts.push_back(end - start);
    start = end;
  }
  return histogram;
}

}  // namespace restrap
