#include "statistic/leaves/ranked_leaf.hpp"

#include <algorithm>

#include "statistic/leaves/ranks.hpp"

namespace restrap {

RankedLeaf::RankedLeaf(RankScore score, const Values& truth, const Ranking& ranking)
    : score_(score), truth_(truth), ranking_(ranking) {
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
  if (score_ == RankScore::average_precision) {
    precision_without_each(draw, out);
    return true;
  }
  const Contest all = contest(draw, out);
  for (size_t row = 0; row < out.size(); ++row) {
    Contest left = all;
    left.remove(truth_[row] == 1, 1, out[row]);
    out[row] = left.auc();
  }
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

void RankedLeaf::Contest::remove(bool is_positive, double copies, double placement) {
  (is_positive ? positives : negatives) -= copies;
  wins -= copies * placement;
}

// DeLong's placement values.
RankedLeaf::Contest RankedLeaf::contest(const Draw& draw, std::span<double> placements) const {
  const std::vector<Tally> steps = tallies(draw);
  Contest all{steps.back().positives, steps.back().negatives, 0};
  for (size_t step = 0; step < steps.size(); ++step) {
    const Tally& at = steps[step];
    const double beaten = all.negatives - (at.higher + at.negatives) / 2;
    all.wins += at.gained * beaten;
    fill(step, {at.positives - at.gained, at.positives - at.gained / 2, beaten}, placements);
  }
  return all;
}

// The pairs within a cluster are taken away twice, and so are put back once.
bool RankedLeaf::without_each_cluster(const Draw& observed, std::span<double> out) const {
  if (score_ != RankScore::auc) return false;
  std::vector<double> placements(truth_.size());
  const Contest all = contest(observed, placements);
  for (size_t unit = 0; unit < out.size(); ++unit) {
    const Range rows = observed.design->clusters[unit];
    Contest left = all;
    for (size_t row = rows.begin; row < rows.end; ++row) {
      left.remove(truth_[row] == 1, observed.weights[row], placements[row]);
    }
    const Design cluster = observed.design->of_rows(rows);
    const Ranking ranking = ranking_within(ranking_, rows);
    const RankedLeaf within(score_, Values(rows.of(std::span<const double>(truth_))), ranking);
    left.wins += within.contest(Draw(cluster), rows.of(std::span(placements))).wins;
    out[unit] = left.auc();
  }
  return true;
}

// Each lane of a scan leaves out another cluster.
bool RankedLeaf::recompute_together(const Draw& draw, Progress& progress,
                                    std::span<double> out) const {
  const Design& design = *draw.design;
  if (!draw.is_observed || !design.counts.empty()) return false;
  const Thresholds of_units = thresholds_of_units(design);
  LaneCounts in_all;
  in_all.fill(1);
  std::vector<LaneCounts> counts(out.size(), in_all);
  for (size_t first = 0; first < out.size(); first += kLanes) {
    progress.poll();
    const size_t lanes = std::min(kLanes, out.size() - first);
    for (size_t lane = 0; lane < lanes; ++lane) counts[first + lane][lane] = 0;
    std::copy_n(rank_scores(score_, of_units, counts).begin(), lanes, &out[first]);
    std::fill_n(&counts[first], lanes, in_all);
  }
  return true;
}

Thresholds RankedLeaf::thresholds_of_units(const Design& design) const {
  std::vector<Row> unit_of_row(design.rows);
  for (size_t unit = 0; unit < design.units(); ++unit) {
    std::ranges::fill(design.rows_of(unit).of(std::span(unit_of_row)), unit);
  }
  Thresholds of_units = thresholds_;
  for (Row& row : of_units.rows) row = unit_of_row[row];
  return of_units;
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
