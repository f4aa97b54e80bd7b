#include "design/folds/folds.hpp"

#include <algorithm>
#include <numeric>

#include "base/simd/sort.hpp"

namespace restrap {
namespace {

// Units lie stratum by stratum.
std::vector<Range> strata_of(const Units& units, const Grouping& grouping) {
  if (grouping.strata.empty()) return {{0, units.size()}};
  std::vector<Range> strata;
  for (size_t unit = 0; unit < units.size(); ++unit) {
    if (unit == 0 || grouping.strata[units[unit][0]] != grouping.strata[units[unit - 1][0]]) {
      strata.push_back({unit, unit});
    }
    ++strata.back().end;
  }
  return strata;
}

std::vector<Row> rows_of(const Units& units, std::vector<Row> some) {
  if (units.ranges.are_singles()) {
    for (Row& unit : some) unit = units.rows[unit];
    return some;
  }
  std::vector<Row> rows;
  for (const Row unit : some) rows.insert(rows.end(), units[unit].begin(), units[unit].end());
  return rows;
}

// Rows keep their order within each fold.
Round round_of(const Units& units, std::span<const Row> fold_of_unit, size_t count) {
  std::vector<size_t> next(count);
  for (size_t unit = 0; unit < units.size(); ++unit) next[fold_of_unit[unit]] += units[unit].size();
  Round round{.rows = units.rows, .held = std::vector<Row>(units.rows.size())};
  for (size_t fold = 0; fold < count; ++fold) {
    round.folds.add(next[fold]);
    next[fold] = round.folds[fold].begin;
  }
  for (size_t unit = 0; unit < units.size(); ++unit) {
    size_t& place = next[fold_of_unit[unit]];
    if (units.ranges.are_singles()) {
      round.held[place++] = units.rows[unit];
      continue;
    }
    for (const Row row : units[unit]) round.held[place++] = row;
  }
  return round;
}

// Numbers the units' strata, and within them their classes, in rising order and with gaps. A mixed
// cluster goes by its mean class.
std::vector<Row> kinds_of(const Units& units, const Grouping& grouping, const Response& response) {
  std::vector<Row> kinds(units.size());
  if (grouping.strata.empty() && units.ranges.are_singles()) {
    std::ranges::transform(units.rows, kinds.begin(),
                           [&](Row row) { return response.values[row]; });
    return kinds;
  }
  Vector keys(units.size());
  for (size_t unit = 0; unit < units.size(); ++unit) {
    double sum = 0;
    for (const Row row : units[unit]) sum += response.classes > 0 ? response.values[row] : 0;
    keys[unit] = static_cast<double>(grouping.stratum_of(units[unit][0]) * (response.classes + 1)) +
                 sum / static_cast<double>(units[unit].size());
  }
  const std::vector<Row> order = sorting_order(keys);
  for (size_t i = 1; i < order.size(); ++i) {
    kinds[order[i]] = kinds[order[i - 1]] + (keys[order[i]] > keys[order[i - 1]] ? 1 : 0);
  }
  return kinds;
}

}  // namespace

Runs Runs::singles(size_t count) {
  Runs runs;
  runs.size_ = count;
  return runs;
}

void Runs::add(size_t length) {
  if (are_singles() && length != 1) {
    ends_.resize(size_);
    std::iota(ends_.begin(), ends_.end(), 1);
  }
  if (!are_singles() || length != 1) ends_.push_back((size_ == 0 ? 0 : ends_.back()) + length);
  ++size_;
}

Units::Units(std::vector<Row> listed, const Grouping& grouping) : rows(std::move(listed)) {
  if (grouping.units.empty() &&
      std::ranges::adjacent_find(rows, std::greater_equal()) == rows.end()) {
    ranges = Runs::singles(rows.size());
    return;
  }
  const auto unit_of = [&](Row row) { return grouping.unit_of(row); };
  if (!std::ranges::is_sorted(rows, {}, unit_of)) {
    Vector keys(rows.size());
    std::ranges::transform(rows, keys.begin(), unit_of);
    std::vector<Row> sorted = sorting_order(keys);
    for (Row& place : sorted) place = rows[place];
    rows = std::move(sorted);
  }
  for (size_t first = 0, end = 0; first < rows.size(); first = end) {
    while (end < rows.size() && unit_of(rows[end]) == unit_of(rows[first])) ++end;
    ranges.add(end - first);
  }
}

std::vector<Row> Round::train(size_t fold) const {
  std::vector<Row> kept = rows;
  if (training == Training::first) kept.resize(train_ends[fold]);
  if (training != Training::rest) return kept;
  std::vector<uint8_t> is_kept(*std::ranges::max_element(rows) + 1, 1);
  for (const Row row : test(fold)) is_kept[row] = 0;
  size_t count = 0;
  for (const Row row : rows) {
    kept[count] = row;
    count += is_kept[row];
  }
  kept.resize(count);
  return kept;
}

size_t Round::train_size(size_t fold) const {
  if (training == Training::first) return train_ends[fold];
  return rows.size() - (training == Training::rest ? folds[fold].size() : 0);
}

void Round::add_fold(std::span<const Row> some, std::span<const Row> more) {
  folds.add(some.size() + more.size());
  held.insert(held.end(), some.begin(), some.end());
  held.insert(held.end(), more.begin(), more.end());
}

void shuffle_rows(std::span<Row> rows, Generator& random) {
  for (size_t left = rows.size(); left > 1; --left) {
    std::swap(rows[left - 1], rows[random.below(left)]);
  }
}

Round contiguous_folds(const Units& units, size_t count) {
  Round round{.rows = units.rows, .held = units.rows};
  if (count == units.size()) {
    round.folds = units.ranges;
    return round;
  }
  const size_t least = units.size() / count;
  const size_t longer = units.size() % count;
  for (size_t fold = 0, first = 0; fold < count; ++fold) {
    const size_t end = first + least + (fold < longer ? 1 : 0);
    round.folds.add(units.ranges[end - 1].end - units.ranges[first].begin);
    first = end;
  }
  return round;
}

// The folds' numbers are dealt out in turn, going on from one kind of unit to the next, so that no
// fold is empty or two units ahead. Each kind then shuffles those that it was dealt.
Round shuffled_folds(const Units& units, size_t count, const Grouping& grouping,
                     const Response& response, Generator random) {
  std::vector<Row> dealt(units.size());
  for (size_t first = 0; first < dealt.size(); first += count) {
    std::iota(&dealt[first], dealt.data() + std::min(dealt.size(), first + count), 0);
  }
  if (grouping.strata.empty() && response.classes == 0) {
    shuffle_rows(dealt, random);
    return round_of(units, dealt, count);
  }
  std::vector<Row> fold_of_unit = kinds_of(units, grouping, response);
  std::vector<size_t> next(*std::ranges::max_element(fold_of_unit) + 1);
  for (const Row kind : fold_of_unit) ++next[kind];
  size_t start = 0;
  for (size_t& each : next) {
    shuffle_rows({&dealt[start], each}, random);
    start += std::exchange(each, start);
  }
  for (Row& kind : fold_of_unit) kind = dealt[next[kind]++];
  return round_of(units, fold_of_unit, count);
}

size_t most_forward_folds(size_t times, size_t gap) { return times > gap ? times - gap - 1 : 0; }

// Runs are shortened where the gap would leave the first one nothing to train on.
Round forward_folds(const Units& times, size_t count, size_t gap) {
  size_t length = times.size() / (count + 1);
  if (times.size() - count * length <= gap) length = (times.size() - gap) / (count + 1);
  Round round{.training = Round::Training::first, .rows = times.rows};
  for (size_t first = times.size() - count * length; first < times.size(); first += length) {
    const Range run = {times.ranges[first].begin, times.ranges[first + length - 1].end};
    round.add_fold(run.of(std::span(times.rows)));
    round.train_ends.push_back(times.ranges[first - gap].begin);
  }
  return round;
}

Round out_of_bag(const Units& units, const Grouping& grouping, Randomness random) {
  Design design(units.size());
  design.strata = strata_of(units, grouping);
  Draw draw(design);
  std::vector<Row> missed(units.size());
  size_t count = 0;
  while (count == 0) {
    redraw(random, draw);
    for (Row unit = 0; unit < missed.size(); ++unit) {
      missed[count] = unit;
      count += draw.weights[unit] == 0 ? 1 : 0;
    }
  }
  Round round{Round::Training::first, rows_of(units, draw.units_in_order())};
  round.add_fold(rows_of(units, {missed.data(), missed.data() + count}));
  round.train_ends = {round.rows.size()};
  return round;
}

Round training_round(size_t rows) {
  Round round{Round::Training::all, first_rows(rows), first_rows(rows)};
  round.folds.add(rows);
  return round;
}

Response shuffled_response(const Response& response, const Units& units, const Grouping& grouping,
                           Generator random) {
  const Vector& values = response.values;
  bool is_of_units = true;
  for (size_t unit = 0; !units.ranges.are_singles() && unit < units.size(); ++unit) {
    for (const Row row : units[unit]) is_of_units &= values[row] == values[units[unit][0]];
  }
  std::vector<Row> donors = units.rows;
  if (is_of_units) {
    std::vector<Row> traded = first_rows(units.size());
    for (const Range stratum : strata_of(units, grouping))
      shuffle_rows(stratum.of(std::span(traded)), random);
    for (size_t unit = 0; unit < units.size(); ++unit) {
      const Range own = units.ranges[unit];
      for (size_t at = own.begin; at < own.end; ++at) donors[at] = units[traded[unit]][0];
    }
  }
  for (size_t unit = 0; !is_of_units && unit < units.size(); ++unit) {
    shuffle_rows(units.ranges[unit].of(std::span(donors)), random);
  }
  Response shuffled = response;
  for (size_t at = 0; at < donors.size(); ++at)
    shuffled.values[units.rows[at]] = values[donors[at]];
  return shuffled;
}

}  // namespace restrap
