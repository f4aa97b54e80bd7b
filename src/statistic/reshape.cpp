#include "statistic/reshape.hpp"

#include <algorithm>
#include <bit>
#include <unordered_map>
#include <utility>

namespace restrap {
namespace {

// A sample of these rows, under the same scheme but as yet without strata, clusters or counts.
Sample at_rows(const Sample& sample, std::span<const Row> rows) {
  Sample picked{{}, Design(rows.size())};
  for (const Values& column : sample.columns) picked.columns.push_back(column.at_rows(rows));
  picked.design.strata.clear();
  picked.design.scheme = sample.design.scheme;
  return picked;
}

void append_range(std::vector<Range>& ranges, size_t end) {
  ranges.push_back({ranges.empty() ? 0 : ranges.back().end, end});
}

// The rows that have a weight, with that weight as their count.
Sample with_counts(const Sample& sample, std::span<const double> weights) {
  std::vector<Row> rows;
  std::vector<double> counts;
  std::vector<Range> strata;
  for (const Range stratum : sample.design.strata) {
    for (size_t row = stratum.begin; row < stratum.end; ++row) {
      if (weights[row] == 0) continue;
      rows.push_back(row);
      counts.push_back(weights[row]);
    }
    append_range(strata, rows.size());
  }
  Sample counted = at_rows(sample, rows);
  counted.design.strata = std::move(strata);
  counted.design.counts = std::move(counts);
  return counted;
}

}  // namespace

Sample materialise(const Sample& sample, const Draw& draw) {
  const Design& design = sample.design;
  if (!design.counts.empty() && !design.clustered()) return with_counts(sample, draw.weights);
  return of_units(sample, draw.units_in_order(), design.strata);
}

Sample of_units(const Sample& sample, std::vector<Row> units, std::vector<Range> strata) {
  const Design& design = sample.design;
  std::vector<Row> rows = std::move(units);
  std::vector<Range> clusters;
  if (design.clustered()) {
    for (const Row unit : std::exchange(rows, {})) {
      for (size_t row = design.clusters[unit].begin; row < design.clusters[unit].end; ++row) {
        rows.push_back(row);
      }
      append_range(clusters, rows.size());
    }
  }
  Sample drawn = at_rows(sample, rows);
  drawn.design.strata = std::move(strata);
  drawn.design.clusters = std::move(clusters);
  if (!design.counts.empty()) drawn.design.counts = design.counts.at_rows(rows);
  return drawn;
}

Sample expand_counts(const Sample& sample) {
  const Design& design = sample.design;
  if (design.counts.empty()) return sample;
  check_expansion(design.size());
  std::vector<Row> rows;
  std::vector<Range> clusters;
  std::vector<Range> strata;
  for (const Range stratum : design.strata) {
    for (size_t unit = stratum.begin; unit < stratum.end; ++unit) {
      for (size_t row = design.rows_of(unit).begin; row < design.rows_of(unit).end; ++row) {
        rows.insert(rows.end(), static_cast<size_t>(design.counts[row]), row);
      }
      if (design.clustered()) append_range(clusters, rows.size());
    }
    append_range(strata, design.clustered() ? clusters.size() : rows.size());
  }
  Sample expanded = at_rows(sample, rows);
  expanded.design.strata = std::move(strata);
  expanded.design.clusters = std::move(clusters);
  return expanded;
}

Sample thinned(const Sample& sample, size_t rows) {
  Sample picked = at_rows(sample, sample.design.evenly_spaced_rows(rows));
  picked.design.strata = {{0, rows}};
  return picked;
}

Sample concatenate(const Sample& first, const Sample& second) {
  const auto joined = [](const Values& a, const Values& b) {
    std::vector<double> both(a.begin(), a.end());
    both.insert(both.end(), b.begin(), b.end());
    return both;
  };
  Sample both = first;
  Design& design = both.design;
  for (size_t i = 0; i < both.columns.size(); ++i)
    both.columns[i] = joined(first.columns[i], second.columns[i]);
  design.counts = joined(design.counts, second.design.counts);
  design.rows += second.design.rows;
  for (const Range rows : second.design.clusters)
    append_range(design.clusters, first.design.rows + rows.end);
  for (const Range units : second.design.strata)
    append_range(design.strata, first.design.units() + units.end);
  return both;
}

std::optional<Sample> merge_equal_rows(const Sample& sample, size_t most) {
  const auto hash = [&](Row row) {
    uint64_t mixed = 0;
    for (const Values& column : sample.columns) {
      mixed = std::rotl((mixed ^ std::bit_cast<uint64_t>(column[row])) * 0x9E3779B97F4A7C15, 29);
    }
    return mixed;
  };
  const auto equal = [&](Row a, Row b) {
    return std::ranges::all_of(sample.columns, [&](const Values& c) { return c[a] == c[b]; });
  };
  std::vector<std::pair<Row, double>> firsts;
  for (const Range stratum : sample.design.strata) {
    std::unordered_map<Row, double, decltype(hash), decltype(equal)> counts(
        std::min(2 * most, stratum.size()), hash, equal);
    for (size_t row = stratum.begin; row < stratum.end; ++row) {
      counts[row] += sample.design.count(row);
      if (firsts.size() + counts.size() > most) return std::nullopt;
    }
    firsts.insert(firsts.end(), counts.begin(), counts.end());
  }
  std::vector<double> weights(sample.design.rows);
  for (const auto& [row, count] : firsts) weights[row] = count;
  return with_counts(sample, weights);
}

}  // namespace restrap
