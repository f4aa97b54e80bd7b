#include "statistic/ranked_leaf.hpp"

#include <algorithm>

namespace restrap {

RankedLeaf::RankedLeaf(RankScore score, const Values& truth, const Ranking& ranking)
    : score_(score) {
  auto& rows = thresholds_.rows;
  auto& steps = thresholds_.steps;
  rows.reserve(truth.size());
  for (auto start = ranking.order.rbegin(); start != ranking.order.rend();) {
    const auto end = std::find_if(start, ranking.order.rend(), [&](Row row) {
      return ranking.level[row] != ranking.level[*start];
    });
    const auto add = [&](double kind) {
      std::copy_if(start, end, std::back_inserter(rows),
                   [&](Row row) { return truth[row] == kind; });
      return static_cast<Row>(rows.size());
    };
    const Thresholds::Step step{static_cast<Row>(rows.size()), add(0), add(1)};
    if (step.positives > step.tied_negatives) steps.push_back(step);
    start = end;
  }
  // A last step with no positives holds the negatives below them all.
  const auto size = static_cast<Row>(rows.size());
  steps.push_back({size, size, size});
}

double RankedLeaf::value(const Draw& draw) const {
  return rank_score(score_, thresholds_, draw.weights);
}

bool RankedLeaf::without_each_row(const Draw& draw, std::span<double> out) const {
  score_ == RankScore::auc ? auc_without_each(draw, out) : precision_without_each(draw, out);
  return true;
}

std::vector<RankedLeaf::Tally> RankedLeaf::tallies(const Draw& draw) const {
  std::vector<Tally> all;
  all.reserve(thresholds_.steps.size());
  size_t at = 0;
  const auto up_to = [&](Row end) {
    double sum = 0;
    for (; at < end; ++at) sum += draw.weights[thresholds_.rows[at]];
    return sum;
  };
  Tally tally{};
  for (const Thresholds::Step& step : thresholds_.steps) {
    tally.higher = tally.negatives + up_to(step.higher_negatives);
    tally.negatives = tally.higher + up_to(step.tied_negatives);
    tally.gained = up_to(step.positives);
    tally.positives += tally.gained;
    all.push_back(tally);
  }
  return all;
}

void RankedLeaf::fill(size_t step, const std::array<double, 3>& values,
                      std::span<double> out) const {
  const Thresholds::Step& ends = thresholds_.steps[step];
  size_t at = step == 0 ? 0 : thresholds_.steps[step - 1].positives;
  for (; at < ends.higher_negatives; ++at) out[thresholds_.rows[at]] = values[0];
  for (; at < ends.tied_negatives; ++at) out[thresholds_.rows[at]] = values[1];
  for (; at < ends.positives; ++at) out[thresholds_.rows[at]] = values[2];
}

// A row takes away the pairs that it is in: DeLong's placement values.
void RankedLeaf::auc_without_each(const Draw& draw, std::span<double> out) const {
  const std::vector<Tally> steps = tallies(draw);
  const double positives = steps.back().positives;
  const double negatives = steps.back().negatives;
  const auto beaten = [&](const Tally& at) { return negatives - (at.higher + at.negatives) / 2; };
  double wins = 0;
  for (const Tally& at : steps) wins += at.gained * beaten(at);
  const auto without = [&](double lost, double pairs) {
    return pairs > 0 ? (wins - lost) / pairs : kNaN;
  };
  for (size_t step = 0; step < steps.size(); ++step) {
    const Tally& at = steps[step];
    fill(step,
         {without(at.positives - at.gained, positives * (negatives - 1)),
          without(at.positives - at.gained / 2, positives * (negatives - 1)),
          without(beaten(at), (positives - 1) * negatives)},
         out);
  }
}

// A row leaves the steps above it as they were, and every step from its own on is one row short.
void RankedLeaf::precision_without_each(const Draw& draw, std::span<double> out) const {
  const std::vector<Tally> steps = tallies(draw);
  const double positives = steps.back().positives;
  const auto term = [](double gained, double hits, double called) {
    return called > 0 ? gained * hits / called : 0;
  };
  std::vector<double> above(steps.size());
  for (size_t step = 1; step < steps.size(); ++step) {
    const Tally& at = steps[step - 1];
    above[step] = above[step - 1] + term(at.gained, at.positives, at.positives + at.negatives);
  }
  double less_a_negative = 0;
  double less_a_positive = 0;
  for (size_t step = steps.size(); step-- > 0;) {
    const Tally& at = steps[step];
    const double called = at.positives + at.negatives - 1;
    less_a_negative += term(at.gained, at.positives, called);
    const double negative = (above[step] + less_a_negative) / positives;
    const double positive =
        above[step] + term(at.gained - 1, at.positives - 1, called) + less_a_positive;
    fill(step, {negative, negative, positives > 1 ? positive / (positives - 1) : kNaN}, out);
    less_a_positive += term(at.gained, at.positives - 1, called);
  }
}

}  // namespace restrap
