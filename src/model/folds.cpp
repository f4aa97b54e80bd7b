#include "model/folds.hpp"

#include <algorithm>
#include <map>

namespace restrap {
namespace {

// The units of each stratum.
std::vector<std::vector<Row>> units_by_stratum(const Units& units, const Grouping& grouping) {
  std::vector<std::vector<Row>> strata(1);
  for (Row unit = 0; unit < units.size(); ++unit) {
    const Row stratum = grouping.stratum_of(units[unit][0]);
    strata.resize(std::max<size_t>(strata.size(), stratum + 1));
    strata[stratum].push_back(unit);
  }
  return strata;
}

// Rows keep their order within each fold.
Round round_of(const Units& units, std::span<const Row> fold_of_unit, size_t count) {
  Round round{.rows = units.rows, .held = units.rows, .folds = std::vector<Range>(count)};
  for (size_t unit = 0; unit < units.size(); ++unit) {
    round.folds[fold_of_unit[unit]].end += units[unit].size();
  }
  size_t start = 0;
  for (Range& fold : round.folds) {
    const size_t size = fold.end;
    fold = {start, start};
    start += size;
  }
  for (size_t unit = 0; unit < units.size(); ++unit) {
    for (const Row row : units[unit]) round.held[round.folds[fold_of_unit[unit]].end++] = row;
  }
  return round;
}

}  // namespace

Units::Units(std::vector<Row> listed, const Grouping& grouping) : rows(std::move(listed)) {
  const auto unit_of = [&](Row row) { return grouping.unit_of(row); };
  if (!std::ranges::is_sorted(rows, {}, unit_of)) std::ranges::stable_sort(rows, {}, unit_of);
  ranges.reserve(rows.size());
  for (size_t i = 0; i < rows.size(); ++i) {
    if (i == 0 || unit_of(rows[i]) != unit_of(rows[i - 1])) ranges.push_back({i, i});
    ++ranges.back().end;
  }
}

std::vector<Row> Round::train(size_t fold) const {
  std::vector<Row> kept = rows;
  if (training == Training::first) kept.resize(train_ends[fold]);
  if (training != Training::rest) return kept;
  std::vector<bool> is_held(*std::ranges::max_element(rows) + 1);
  for (const Row row : test(fold)) is_held[row] = true;
  std::erase_if(kept, [&](Row row) { return is_held[row]; });
  return kept;
}

size_t Round::train_size(size_t fold) const {
  if (training == Training::first) return train_ends[fold];
  return rows.size() - (training == Training::rest ? folds[fold].size() : 0);
}

void Round::add_fold(std::span<const Row> some, std::span<const Row> more) {
  folds.push_back({held.size(), held.size() + some.size() + more.size()});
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
  round.folds.reserve(count);
  const size_t least = units.size() / count;
  const size_t longer = units.size() % count;
  for (size_t fold = 0, first = 0; fold < count; ++fold) {
    const size_t end = first + least + (fold < longer ? 1 : 0);
    round.folds.push_back({units.ranges[first].begin, units.ranges[end - 1].end});
    first = end;
  }
  return round;
}

// The deal goes on from one class to the next, so that no fold is empty or two units ahead.
Round shuffled_folds(const Units& units, size_t count, const Grouping& grouping,
                     const Response& response, Generator random) {
  std::vector<Row> fold_of_unit(units.size());
  size_t next = 0;
  for (std::vector<Row>& stratum : units_by_stratum(units, grouping)) {
    shuffle_rows(stratum, random);
    std::map<double, std::vector<Row>> by_class;  // a mixed cluster goes by its mean class
    for (const Row unit : stratum) {
      double sum = 0;
      for (const Row row : units[unit]) sum += response.classes > 0 ? response.values[row] : 0;
      by_class[sum / static_cast<double>(units[unit].size())].push_back(unit);
    }
    for (const auto& [mean_class, alike] : by_class) {
      for (const Row unit : alike) {
        fold_of_unit[unit] = next;
        next = next + 1 == count ? 0 : next + 1;
      }
    }
  }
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

Round out_of_bag(const Units& units, const Grouping& grouping, Generator random) {
  const auto strata = units_by_stratum(units, grouping);
  Round round{.training = Round::Training::first};
  while (round.held.empty()) {
    std::vector<size_t> copies(units.size());
    for (const std::vector<Row>& stratum : strata) {
      for (size_t i = 0; i < stratum.size(); ++i) ++copies[stratum[random.below(stratum.size())]];
    }
    round.rows.clear();
    for (size_t unit = 0; unit < units.size(); ++unit) {
      std::vector<Row>& side = copies[unit] == 0 ? round.held : round.rows;
      for (size_t copy = 0; copy < std::max<size_t>(1, copies[unit]); ++copy) {
        side.insert(side.end(), units[unit].begin(), units[unit].end());
      }
    }
  }
  round.folds = {{0, round.held.size()}};
  round.train_ends = {round.rows.size()};
  return round;
}

Round training_round(size_t rows) {
  return {Round::Training::all, first_rows(rows), first_rows(rows), {{0, rows}}};
}

Response shuffled_response(const Response& response, const Units& units, const Grouping& grouping,
                           Generator random) {
  const Vector& values = response.values;
  const bool is_of_units = std::ranges::all_of(units.ranges, [&](Range range) {
    const auto rows = range.of(std::span(units.rows));
    return std::ranges::all_of(rows, [&](Row row) { return values[row] == values[rows[0]]; });
  });
  Response shuffled = response;
  for (const std::vector<Row>& stratum : units_by_stratum(units, grouping)) {
    std::vector<Row> donors = stratum;
    if (is_of_units) shuffle_rows(donors, random);
    for (size_t i = 0; i < stratum.size(); ++i) {
      const auto rows = units[stratum[i]];
      std::vector<Row> from(rows.begin(), rows.end());
      is_of_units ? void(std::ranges::fill(from, units[donors[i]][0])) : shuffle_rows(from, random);
      for (size_t at = 0; at < rows.size(); ++at) shuffled.values[rows[at]] = values[from[at]];
    }
  }
  return shuffled;
}

}  // namespace restrap
