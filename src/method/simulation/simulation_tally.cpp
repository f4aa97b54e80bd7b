#include "method/simulation/simulation_tally.hpp"

#include <algorithm>
#include <cmath>

namespace restrap {
namespace {

Rate rate_of(std::string name, double hits, double trials) {
  const double share = hits / trials;
  return {std::move(name), share, std::sqrt(share * (1 - share) / trials)};
}

}  // namespace

void SimulationTally::add(const Result& result, const Warnings& warnings) {
  const std::lock_guard lock(mutex_);
  trials_ += 1;
  const double slack = 1e-12 * std::abs(truth_);
  for (const Interval& interval : result.intervals) {
    Method& method = methods_[interval.name];
    method.below += !(interval.low <= truth_ + slack) ? 1 : 0;
    method.above += interval.high < truth_ - slack ? 1 : 0;
    method.widths.push_back(interval.high - interval.low);
  }
  const double alpha = (1 - settings_.confidence.level) * (1 + 1e-9);
  if (result.test) rejections_["compare"] += result.test->p <= alpha ? 1 : 0;
  if (result.classical) rejections_[result.classical->name] += result.classical->p <= alpha ? 1 : 0;
  std::map<std::string, bool> codes;
  for (const Warning& warning : warnings) codes[warning.code];
  for (const auto& code : codes) warned_[code.first] += 1;
}

void SimulationTally::exchange(Transfer& transfer) {
  const auto add = [](double& sum, double share) { sum += share; };
  const auto each_entry = [&](auto& entries, const auto& exchange_one) {
    std::vector<std::string> names;
    for (const auto& entry : entries) names.push_back(entry.first);
    transfer.length(names);
    for (std::string& name : names) {
      transfer.list(name);
      exchange_one(entries[name]);
    }
  };
  transfer.total(trials_, add);
  each_entry(rejections_, [&](double& hits) { transfer.total(hits, add); });
  each_entry(warned_, [&](double& hits) { transfer.total(hits, add); });
  each_entry(methods_, [&](Method& method) {
    transfer.total(method.below, add);
    transfer.total(method.above, add);
    transfer.more(method.widths);
  });
}

void SimulationTally::report(Result& result) {
  for (const std::string& name : settings_.intervals) {
    if (!methods_.contains(name)) continue;
    Method& method = methods_[name];
    const Rate covers = rate_of(name, trials_ - method.below - method.above, trials_);
    const Rate below = rate_of(name, method.below, trials_);
    const Rate above = rate_of(name, method.above, trials_);
    const auto open = static_cast<double>(std::ranges::count(method.widths, kInfinity));
    const Distribution widths(std::move(method.widths));
    result.coverage.push_back({name, covers.rate, below.rate, above.rate, widths.quantile(0.5),
                               covers.error, below.error, above.error,
                               widths.quantile_error(0.5, widths.share_variance(0.5)),
                               open / trials_, settings_.confidence.level});
  }
  for (const auto& [name, hits] : rejections_)
    result.rejections.push_back(rate_of(name, hits, trials_));
  for (const auto& [code, hits] : warned_) result.warned.push_back(rate_of(code, hits, trials_));
}

}  // namespace restrap
