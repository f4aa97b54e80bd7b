#include "verb/input/layout.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <unordered_map>

#include "base/simd/sort.hpp"
#include "base/support/text.hpp"
#include "data/table/times.hpp"
#include "restrap/internal/fail.hpp"

namespace restrap {
namespace {

void check_counts(const Table& table, const std::string& column) {
  const Values& counts = table.numbers(column);
  double sum = 0;
  for (size_t row = 0; row < counts.size(); ++row) {
    if (std::isnan(counts[row])) continue;
    if (counts[row] < 0 || counts[row] != std::floor(counts[row])) {
      fail(
          "The count in {} is {}, but a count is a whole number, 0 or more. For weights, use "
          "weighted_mean(x, w).",
          table.place(row), counts[row]);
    }
    sum += counts[row];
  }
  if (sum > 1e15) fail("The counts add up to {:.3g}; the limit is 1e15.", sum);
}

// A table with an entry for each label would cost many small groups more than their rows do.
bool is_few_among(size_t rows, size_t levels) { return 16 * rows < levels; }

// Where each place's code first appears.
std::vector<uint32_t> first_places(std::span<const uint32_t> codes, size_t levels) {
  std::vector<uint32_t> places(codes.size());
  const auto fill = [&](auto after_first) {
    for (uint32_t place = 0; place < codes.size(); ++place) {
      uint32_t& after = after_first[codes[place]];
      if (after == 0) after = place + 1;
      places[place] = after - 1;
    }
  };
  is_few_among(codes.size(), levels) ? fill(std::unordered_map<uint32_t, uint32_t>())
                                     : fill(std::vector<uint32_t>(levels));
  return places;
}

}  // namespace

void DesignColumns::request(const Options& options, Request& request) {
  const auto use = [&](const std::string& column, Request::View view) {
    if (!column.empty()) request.uses.push_back({column, view});
  };
  for (const std::string& column : options.strata) use(column, Request::View::labels);
  use(options.by, Request::View::labels);
  use(options.paired, Request::View::labels);
  use(options.cluster, Request::View::labels);
  use(options.counts, Request::View::numbers);
  use(options.time, Request::View::either);
}

DesignColumns::DesignColumns(const Table& table, const Options& options, const Settings& settings)
    : table_(table), options_(options), settings_(settings) {
  for (const std::string& column : options.strata) strata_.push_back(&table.labels(column));
  if (!options.cluster.empty()) cluster_ = &table.labels(options.cluster);
  if (!options.time.empty()) times_ = times_of_rows(table, options.time);
  if (!options.counts.empty()) {
    check_counts(table, options.counts);
    counts_ = table.numbers(options.counts);
  }
}

const Labels* DesignColumns::with_gaps_filled(const Labels& labels, bool each_apart) {
  if (std::ranges::find(labels.codes, Labels::kMissing) == labels.codes.end()) return &labels;
  Labels filled = labels;
  for (size_t row = 0; row < filled.codes.size(); ++row) {
    if (filled.codes[row] != Labels::kMissing) continue;
    if (each_apart || filled.levels.size() == labels.levels.size())
      filled.levels.push_back(table_.place(row));
    filled.codes[row] = filled.levels.size() - 1;
  }
  return filled_.emplace_back(std::make_shared<const Labels>(std::move(filled))).get();
}

void DesignColumns::set_clusters(const Labels& labels) {
  cluster_ = with_gaps_filled(labels, true);
}

void DesignColumns::add_strata(const Labels& labels) {
  strata_.push_back(with_gaps_filled(labels, false));
}

void DesignColumns::mark_missing(MissingRows& missing) const {
  for (const Labels* labels : strata_) missing.add(*labels);
  if (cluster_ != nullptr) missing.add(*cluster_);
  if (!options_.by.empty()) missing.add(table_.labels(options_.by));
  if (!options_.paired.empty()) missing.add(table_.labels(options_.paired));
  missing.add(counts_);
  missing.add(times_);
}

// Clusters keep the order in which they first appear, which is time order if there is one.
void DesignColumns::gather_clusters(std::vector<Row>& rows) const {
  std::vector<uint32_t> codes(rows.size());
  for (size_t place = 0; place < rows.size(); ++place) codes[place] = cluster_->codes[rows[place]];
  const std::vector<uint32_t> places = first_places(codes, cluster_->levels.size());
  for (size_t place = 0; place < rows.size(); ++place) {
    const Row row = rows[place];
    const uint32_t code = codes[place];
    for (const Labels* stratum : strata_) {
      const uint32_t first = stratum->codes[rows[places[place]]];
      if (stratum->codes[row] == first) continue;
      fail(
          "Cluster {} has rows in strata {} and {} (see {}), but a cluster must lie in one "
          "stratum. If these are different clusters, give them different labels.",
          in_quotes(cluster_->levels[code]), in_quotes(stratum->levels[first]),
          in_quotes(stratum->levels[stratum->codes[row]]), table_.place(row));
    }
  }
  std::vector<Row> order(rows.size());
  std::iota(order.begin(), order.end(), 0);
  sort_by_code(order, places, rows.size());
  for (Row& place : order) place = rows[place];
  rows = std::move(order);
}

Layout DesignColumns::arrange(std::vector<Row> rows) const {
  if (!times_.empty()) {
    std::vector<Row> order = sorting_order(times_.at_rows(rows));
    for (Row& place : order) place = rows[place];
    rows = std::move(order);
  }
  if (cluster_ != nullptr) gather_clusters(rows);
  for (auto labels = strata_.rbegin(); labels != strata_.rend(); ++labels) {
    sort_by_code(rows, (*labels)->codes, (*labels)->levels.size());
  }

  Design design(rows.size());
  design.strata = {{0, 0}};
  for (size_t i = 0; i < rows.size(); ++i) {
    const auto changes = [&](const Labels* labels) {
      return i > 0 && labels->codes[rows[i]] != labels->codes[rows[i - 1]];
    };
    if (std::ranges::any_of(strata_, changes))
      design.strata.push_back({design.units(), design.units()});
    const bool starts_unit = cluster_ == nullptr || i == 0 || changes(cluster_);
    design.strata.back().end += starts_unit ? 1 : 0;
    if (cluster_ == nullptr) continue;
    if (starts_unit) design.clusters.push_back({i, i});
    ++design.clusters.back().end;
  }
  if (!counts_.empty()) design.counts = counts_.at_rows(rows);
  return with_scheme({std::move(rows), std::move(design)});
}

Layout DesignColumns::all_rows() const { return with_scheme({{}, Design(table_.rows())}); }

Layout DesignColumns::with_scheme(Layout layout) const {
  layout.design.scheme = settings_.scheme;
  return layout;
}

void sort_by_code(std::vector<Row>& rows, std::span<const uint32_t> codes, size_t levels) {
  if (is_few_among(rows.size(), levels)) {
    std::ranges::stable_sort(rows, {}, [&](Row row) { return codes[row]; });
    return;
  }
  std::vector<Row> starts(levels + 1);
  for (const Row row : rows) ++starts[codes[row] + 1];
  std::partial_sum(starts.begin(), starts.end(), starts.begin());
  std::vector<Row> sorted(rows.size());
  for (const Row row : rows) sorted[starts[codes[row]]++] = row;
  rows = std::move(sorted);
}

}  // namespace restrap
