#include "verb/input/depth.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "base/random/probability.hpp"
#include "base/simd/reductions.hpp"
#include "base/simd/sort.hpp"
#include "base/support/text.hpp"
#include "restrap/internal/fail.hpp"

namespace restrap {
namespace {

// Each sample's total, if the values are whole, never negative, and go beyond a rating scale's.
std::vector<double> depths_of_counts(const FeatureTable& table, std::span<const Row> used) {
  constexpr double kLargestRating = 20;
  std::vector<double> depths;
  double largest = 0;
  for (const Row sample : used) {
    double& depth = depths.emplace_back();
    for (const double value : table.samples[sample]) {
      if (std::isnan(value)) continue;
      if (value < 0 || value != std::floor(value)) return {};
      depth += value;
      largest = std::max(largest, value);
    }
  }
  return largest > kLargestRating ? depths : std::vector<double>();
}

// By the F test. Even a small difference in depth is enough to move the abundant features.
bool differ_between_groups(std::span<const double> depths, const PermutationScheme& permutations) {
  const double mean = total(depths) / static_cast<double>(depths.size());
  std::vector<double> sums(permutations.groups);
  std::vector<double> sizes(permutations.groups);
  double all = 0;
  for (size_t i = 0; i < depths.size(); ++i) {
    sums[permutations.labels[i]] += depths[i] - mean;
    ++sizes[permutations.labels[i]];
    all += square(depths[i] - mean);
  }
  if (all == 0 || depths.size() <= permutations.groups) return false;
  double between = 0;
  for (size_t group = 0; group < sums.size(); ++group)
    between += square(sums[group]) / sizes[group];
  return beta_tail(std::min(between / all, 1.0), static_cast<double>(permutations.groups - 1) / 2,
                   static_cast<double>(depths.size() - permutations.groups) / 2) < 0.05;
}

void refuse_unequal_depths(const FeatureTable& table, const Samples& samples) {
  constexpr double kMostRatio = 1.2;
  const std::vector<double> depths = depths_of_counts(table, samples.rows);
  // The total of a lone feature is that feature.
  if (depths.empty() || table.features.size() < 2) return;
  const auto [least, most] = std::ranges::minmax(depths);
  const bool is_uneven = most > kMostRatio * least;
  if (!is_uneven && !differ_between_groups(depths, samples.permutations)) return;
  fail(
      "The values look like raw counts, and the samples' totals run from {} to {}{}. A deeper "
      "sample has more of every feature, which would pass for a difference. Give "
      "⟦normalise=counts⟧ to adjust for depth, or ⟦normalise=none⟧ to test the values as they are.",
      with_commas(least), with_commas(most), is_uneven ? "" : " and differ between the groups");
}

// A feature's mean log, in which a count of 0 adds nothing, so that sparse features have one too.
std::vector<double> typical_logs(const FeatureTable& table, std::span<const Row> used) {
  std::vector<double> logs(table.features.size());
  std::vector<double> known(logs.size());
  for (const Row sample : used) {
    for (size_t feature = 0; feature < logs.size(); ++feature) {
      const double count = table.samples[sample][feature];
      if (count < 0) {
        fail("⟦normalise=counts⟧ needs values of 0 or more, but feature {} has {}.",
             in_quotes(table.features[feature]), count);
      }
      logs[feature] += count > 0 ? std::log(count) : 0;
      known[feature] += std::isnan(count) ? 0 : 1;
    }
  }
  for (size_t feature = 0; feature < logs.size(); ++feature) logs[feature] /= known[feature];
  return logs;
}

// Anders and Huber's (2010) median of ratios, over each sample's positive counts.
std::vector<double> log_sizes(const FeatureTable& table, std::span<const Row> used) {
  const std::vector<double> typical = typical_logs(table, used);
  std::vector<double> sizes;
  for (const Row sample : used) {
    std::vector<double> ratios;
    for (size_t feature = 0; feature < typical.size(); ++feature) {
      const double count = table.samples[sample][feature];
      if (count > 0) ratios.push_back(std::log(count) - typical[feature]);
    }
    if (ratios.empty()) {
      fail("The sample in {} has no count above 0, so it has no depth. Take it off the sheet.",
           table.sheet.place(sample));
    }
    sort_values(ratios);
    sizes.push_back(std::midpoint(ratios[(ratios.size() - 1) / 2], ratios[ratios.size() / 2]));
  }
  const double mean = total(sizes) / static_cast<double>(sizes.size());
  for (double& size : sizes) size -= mean;
  return sizes;
}

}  // namespace

void normalise(FeatureTable& table, const Samples& samples, Job& job) {
  if (job.options.normalise.empty()) return refuse_unequal_depths(table, samples);
  if (choice_of("normalise", job.options.normalise, {"counts", "none"}) == 1) return;
  const std::vector<double> sizes = log_sizes(table, samples.rows);
  for (size_t i = 0; i < sizes.size(); ++i) {
    Values& counts = table.samples[samples.rows[i]];
    std::vector<double> logs(counts.size());
    std::ranges::transform(counts, logs.begin(), [size = std::exp(sizes[i])](double count) {
      return std::log2(count / size + 1);
    });
    counts = std::move(logs);
  }
  const auto [least, most] = std::ranges::minmax(sizes);
  job.note({fmt::format(
      "Counts were divided by their sample's size, which ran from {:.3g} to {:.3g}, and taken as "
      "log2(x + 1). So a difference of 1 is about a doubling.",
      std::exp(least), std::exp(most))});
}

}  // namespace restrap
