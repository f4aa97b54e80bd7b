#include "design/permutations/permutation_scheme.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <numbers>

#include "base/random/probability.hpp"
#include "base/support/text.hpp"

namespace restrap {
namespace {

__extension__ using TwoWords = unsigned __int128;

std::map<uint32_t, uint64_t> copies_of_each(std::span<const uint32_t> labels) {
  std::map<uint32_t, uint64_t> copies;
  for (const uint32_t label : labels) ++copies[label];
  return copies;
}

void multiply_by_orders(std::span<const uint32_t> labels, Count& count) {
  double placed = 0;
  for (const auto& [label, copies] : copies_of_each(labels)) {
    placed += static_cast<double>(copies);
    count.times_choose(placed, static_cast<double>(copies));
  }
}

}  // namespace

void Count::times_choose(double n, double k) {
  k = std::min(k, n - k);
  log10 += log_choose(n, k) / std::numbers::ln10;
  // Every partial product is a whole number, which 64 bits of precision hold until it is past 2^53.
  long double choices = 1;
  for (double i = 1; i <= k && choices < 1e309L; i += 1) choices = choices * (n - k + i) / i;
  value = value * choices > std::numeric_limits<double>::max()
              ? kInfinity
              : static_cast<double>(value * choices);
}

void Count::times_power_of_two(double exponent) {
  value *= std::exp2(exponent);
  log10 += exponent * std::log10(2.0);
}

std::string count_text(const Count& count) {
  if (count.value < 1e15) return with_commas(count.value);
  const double exponent = std::floor(count.log10);
  return fmt::format("about {:.2f}e+{:.0f}", std::pow(10, count.log10 - exponent), exponent);
}

Count PermutationScheme::arrangements() const {
  Count count;
  if (flips) {
    count.times_power_of_two(static_cast<double>(labels.size()));
    return count;
  }
  for (const Range stratum : strata) multiply_by_orders(stratum.of(std::span(labels)), count);
  return count;
}

// The strata are the digits of the rank, and each runs through its orders as a dictionary does.
void PermutationScheme::seek(uint64_t rank, std::vector<uint32_t>& arranged) const {
  arranged.resize(labels.size());
  if (flips) {
    for (size_t unit = 0; unit < labels.size(); ++unit) arranged[unit] = rank >> unit & 1U;
    return;
  }
  for (const Range stratum : strata) {
    Count count;
    multiply_by_orders(stratum.of(std::span(labels)), count);
    auto orders = static_cast<uint64_t>(count.value);
    uint64_t digit = rank % orders;
    rank /= orders;
    auto left = copies_of_each(stratum.of(std::span(labels)));
    for (size_t unit = stratum.begin; unit < stratum.end; ++unit) {
      for (auto& [label, copies] : left) {
        const auto starting_so =
            static_cast<uint64_t>(TwoWords{orders} * copies / (stratum.end - unit));
        if (digit >= starting_so) {
          digit -= starting_so;
          continue;
        }
        arranged[unit] = label;
        orders = starting_so;
        --copies;
        break;
      }
    }
  }
}

void PermutationScheme::advance(std::vector<uint32_t>& arranged) const {
  if (flips) {
    for (uint32_t& label : arranged) {
      if ((label ^= 1U) == 1) return;
    }
    return;
  }
  for (const Range stratum : strata) {
    if (std::ranges::next_permutation(stratum.of(std::span(arranged))).found) return;
  }
}

}  // namespace restrap
