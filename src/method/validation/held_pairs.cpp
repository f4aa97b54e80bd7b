#include "method/validation/held_pairs.hpp"

#include <algorithm>

#include "base/simd/reductions.hpp"
#include "statistic/leaves/ranked_leaf.hpp"

namespace restrap {
namespace {

bool holds_class(std::span<const Row> rows, const Response& response, double kind) {
  return std::ranges::any_of(rows, [&](Row row) { return response.values[row] == kind; });
}

}  // namespace

HeldPairs::HeldPairs(const Units& units, const Response& response, size_t most, Generator random)
    : round{.rows = units.rows} {
  std::array<std::vector<Row>, 2> with;
  for (size_t kind = 0; kind < 2; ++kind) {
    for (Row unit = 0; unit < units.size(); ++unit) {
      if (holds_class(units[unit], response, static_cast<double>(kind))) with[kind].push_back(unit);
    }
  }
  const size_t more = with[1].size() > with[0].size() ? 1 : 0;
  const size_t fewer = with[1 - more].size();
  const size_t shifts = std::min(fewer, (most + with[more].size() - 1) / with[more].size());
  is_sampled = shifts < fewer;
  for (size_t kind = 0; is_sampled && kind < 2; ++kind) shuffle_rows(with[kind], random);
  for (size_t shift = 0; shift < shifts; ++shift) {
    for (size_t index = 0; index < with[more].size(); ++index) {
      std::array<Row, 2> pair{};
      pair[more] = with[more][index];
      pair[1 - more] = with[1 - more][(index + shift) % fewer];
      if (pair[0] == pair[1]) continue;
      round.add_fold(units[pair[1]], units[pair[0]]);
      first_sizes.push_back(units[pair[1]].size());
    }
  }
}

double HeldPairs::auc(const Response& response, const Predictions& predictions) const {
  double wins = 0;
  double pairs = 0;
  for (size_t fold = 0; fold < round.folds.size(); ++fold) {
    const Range held = round.folds[fold];
    Vector truth;
    Vector scores;
    for (size_t at = held.begin; at < held.end; ++at) {
      const double kind = at - held.begin < first_sizes[fold] ? 1 : 0;
      if (response.values[round.held[at]] != kind) continue;
      truth.push_back(kind);
      scores.push_back(predictions.scores[at]);
    }
    const Design design(truth.size());
    const Variable variable(std::move(scores), design);
    const RankedLeaf leaf(RankScore::auc, Values(std::span(truth)), variable.ranking());
    const double count = total(truth) * (static_cast<double>(truth.size()) - total(truth));
    wins += count * leaf.value(Draw(design));
    pairs += count;
  }
  return wins / pairs;
}

bool has_one_sided_fold(const Round& round, const Response& response) {
  for (size_t fold = 0; fold < round.folds.size(); ++fold) {
    const auto rows = round.test(fold);
    if (!holds_class(rows, response, 0) || !holds_class(rows, response, 1)) return true;
  }
  return false;
}

}  // namespace restrap
