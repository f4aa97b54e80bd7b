#include "design/folds/given_folds.hpp"

#include <algorithm>
#include <optional>

#include "base/linalg/algebra.hpp"

namespace restrap {
namespace {

bool is_each_row_once(std::vector<Row> some, std::span<const Row> more, size_t rows) {
  some.insert(some.end(), more.begin(), more.end());
  std::ranges::sort(some);
  return some == first_rows(rows);
}

std::optional<std::vector<Round>> as_partitions(std::span<const Split> splits, size_t rows) {
  std::vector<Round> rounds;
  for (const Split& split : splits) {
    if (!is_each_row_once(split.train, split.test, rows)) return std::nullopt;
    if (rounds.empty() || rounds.back().held.size() >= rows) {
      rounds.push_back({.rows = first_rows(rows)});
    }
    rounds.back().add_fold(split.test);
  }
  const auto is_whole = [&](const Round& round) {
    return round.folds.size() == rounds[0].folds.size() && is_each_row_once(round.held, {}, rows);
  };
  return std::ranges::all_of(rounds, is_whole) ? std::optional(rounds) : std::nullopt;
}

}  // namespace

std::vector<Round> given_rounds(std::vector<Split> splits, size_t rows) {
  if (auto rounds = as_partitions(splits, rows)) return *std::move(rounds);
  std::vector<Round> rounds;
  for (Split& split : splits) {
    Round& round = rounds.emplace_back(Round{Round::Training::first, std::move(split.train)});
    round.add_fold(split.test);
    round.train_ends = {round.rows.size()};
  }
  return rounds;
}

}  // namespace restrap
