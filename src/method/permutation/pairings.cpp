#include <algorithm>
#include <cmath>
#include <numeric>

#include "base/simd/concordance.hpp"
#include "base/simd/reductions.hpp"
#include "engine/routes/observed.hpp"
#include "method/permutation/hypotheses.hpp"
#include "statistic/reshape.hpp"

namespace restrap {
namespace {

Values standardised(const Values& column, bool by_rank, const Design& design) {
  std::vector<double> values = by_rank ? doubled_ranks(column) : typed_scores(column).values;
  centre_within(design.strata, values);
  const double length = std::sqrt(dot(values, values));
  for (double& value : values) value = length > 0 ? value / length : 0;
  return values;
}

// The studentized form holds its level for columns that are uncorrelated but not independent
// (DiCiccio and Romano, 2017). Without Fisher's z it could never pass the root of n.
BatchStatistic correlation_of(const Values& x, const Values& y, bool studentized) {
  return [=](Arrangements& arrangements, LaneValues& out) {
    arrangements.for_each_of(y, [&](size_t lane, std::span<const double> moved) {
      const auto [sum, squares] = product_sums(x, moved);
      out[lane] = studentized ? studentize(kFisherScale.forward(apply(Op::within_one, sum, sum)),
                                           std::sqrt(squares))
                              : sum;
    });
  };
}

double untied_pairs(const Ranking& ranking) {
  std::vector<double> ties(ranking.levels);
  for (const Row level : ranking.level) ties[level] += 1;
  return (square(static_cast<double>(ranking.level.size())) - dot(ties, ties)) / 2;
}

// Moving a column leaves its ties alone, so only the numerator of tau-b changes.
BatchStatistic kendall_of(const Sample& sample) {
  const auto x =
      std::make_shared<const Ranking>(Variable(sample.columns[0], sample.design).ranking());
  const auto y =
      std::make_shared<const Ranking>(Variable(sample.columns[1], sample.design).ranking());
  std::vector<Row> ends(x->levels);
  for (Row place = 0; place < x->order.size(); ++place) ends[x->level[x->order[place]]] = place + 1;
  return [x, y, ends = std::move(ends), pairs = std::sqrt(untied_pairs(*x) * untied_pairs(*y)),
          moved = std::vector<Row>(x->order.size()),
          scratch = std::vector<uint32_t>()](Arrangements& arrangements, LaneValues& out) mutable {
    arrangements.for_each([&](size_t lane, std::span<const uint32_t> partners) {
      for (size_t i = 0; i < moved.size(); ++i) moved[i] = y->level[partners[x->order[i]]];
      out[lane] = static_cast<double>(rises_less_falls(moved, ends, y->levels, scratch)) / pairs;
    });
  };
}

}  // namespace

Permutation pairing_permutation(const Hypothesis& hypothesis, const Sample& counted,
                                Progress& progress) {
  const Sample sample = expand_counts(counted);
  const Design& design = sample.design;
  const auto rows = static_cast<double>(design.rows);
  PermutationScheme permutations{std::vector<uint32_t>(design.rows), design.strata, design.rows};
  std::iota(permutations.labels.begin(), permutations.labels.end(), 0);

  const Traits& traits = hypothesis.definition.traits();
  const bool by_rank = traits.kind == Traits::Kind::spearman || hypothesis.stat == TestStat::rank;
  if (by_rank || (traits.is_association() && traits.kind != Traits::Kind::kendall)) {
    const bool studentized = hypothesis.stat == TestStat::studentized;
    return {std::string(studentized ? "studentized " : "") +
                (by_rank ? "rank correlation" : "correlation"),
            std::move(permutations),
            correlation_of(standardised(sample.columns[0], by_rank, design),
                           standardised(sample.columns[1], by_rank, design), studentized),
            20 + rows};
  }
  if (traits.kind == Traits::Kind::kendall)
    return {"kendall", std::move(permutations), kendall_of(sample), 30 + 4 * rows};
  const auto statistic = [sample, &definition = hypothesis.definition, &progress](
                             Arrangements& arrangements, LaneValues& out) {
    arrangements.for_each([&](size_t lane, std::span<const uint32_t> partners) {
      const Plan plan({{{sample.columns[0], sample.columns[1].at_rows(partners)}, sample.design}},
                      [&](Parts& parts) { return definition.build(parts[0]); });
      out[lane] = observe(plan, false, progress).value;
    });
  };
  return {"statistic", std::move(permutations), statistic, 4000 + 100 * rows};
}

}  // namespace restrap
