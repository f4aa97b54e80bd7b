#include "method/policy/comparison.hpp"

#include <algorithm>
#include <cmath>
#include <map>

#include "statistic/leaves/masked_leaf.hpp"
#include "statistic/reshape.hpp"

namespace restrap {
namespace {

// Each pair, or each cluster of pairs, as a cluster of rows with two masks.
Sample pairs_as_clusters(std::span<const Arm> arms) {
  const Design& pairs = arms[0].sample.design;
  const Sample both = with_masks(arms[0].sample, arms[1].sample);
  std::vector<Row> rows;
  for (Row row = 0; row < pairs.rows; ++row)
    rows.insert(rows.end(), {row, static_cast<Row>(pairs.rows + row)});
  Sample joint{{}, pairs};
  joint.design.rows *= 2;
  joint.design.clusters.clear();
  for (size_t unit = 0; unit < pairs.units(); ++unit) {
    joint.design.clusters.push_back({2 * pairs.rows_of(unit).begin, 2 * pairs.rows_of(unit).end});
  }
  for (const Values& column : both.columns) joint.columns.push_back(column.at_rows(rows));
  return joint;
}

std::shared_ptr<const Plan> cliffs_delta(const Comparison& comparison) {
  static const Definition definition(Statistic("2 * auc(group, x) - 1"));
  const auto& arms = comparison.arms;
  Sample both = comparison.grouping == GroupLayout::independent
                    ? with_masks(arms[0].sample, arms[1].sample)
                : comparison.grouping == GroupLayout::paired ? pairs_as_clusters(arms)
                                                             : *comparison.shared;
  const Values& of_other = both.columns.back();
  std::vector<Values> columns = {where_positive(of_other), both.columns[0]};
  if (comparison.weights.empty()) return plan_for(definition, {std::move(columns), both.design});
  std::vector<double> weights;
  if (comparison.shared) {
    std::ranges::transform(both.columns[1], of_other, std::back_inserter(weights), std::plus());
  } else {
    for (const Values& own : comparison.weights)
      weights.insert(weights.end(), own.begin(), own.end());
  }
  columns.emplace_back(std::move(weights));
  return std::make_shared<const Plan>(std::vector{Sample{std::move(columns), both.design}},
                                      [](Parts& parts) {
                                        parts[0].weigh_by(parts[0].variable(2));
                                        return definition.build(parts[0]);
                                      });
}

// Calls `visit` with each row and the number of its stratum.
template <class Visit>
void for_each_row(const Design& design, std::span<const uint32_t> numbers, const Visit& visit) {
  for (size_t own = 0; own < design.strata.size(); ++own) {
    const Range rows = design.rows_of(design.strata[own]);
    for (size_t row = rows.begin; row < rows.end; ++row)
      visit(row, numbers.empty() ? own : numbers[own]);
  }
}

// Clusters of unequal sizes upset the strata's shares in a resample. Moving every stratum to the
// common mean changes neither group's mean, and leaves those shares nothing to act on.
void level_strata(std::span<Sample> samples,
                  const std::array<std::span<const uint32_t>, 2>& numbers) {
  std::map<size_t, ByGroup> of_stratum;  // its weighted total, and its weight
  ByGroup whole{};
  for (size_t index = 0; index < samples.size(); ++index) {
    const Sample& sample = samples[index];
    for_each_row(sample.design, numbers[index], [&](size_t row, size_t stratum) {
      for (const Values& weights : std::span(sample.columns).subspan(1)) {
        for (ByGroup* sums : {&of_stratum[stratum], &whole}) {
          (*sums)[0] += weights[row] * sample.design.count(row) * sample.columns[0][row];
          (*sums)[1] += weights[row] * sample.design.count(row);
        }
      }
    });
  }
  for (size_t index = 0; index < samples.size(); ++index) {
    Values& column = samples[index].columns[0];
    std::vector<double> values(column.begin(), column.end());
    for_each_row(samples[index].design, numbers[index], [&](size_t row, size_t stratum) {
      values[row] += whole[0] / whole[1] - of_stratum[stratum][0] / of_stratum[stratum][1];
    });
    column = std::move(values);
  }
}

}  // namespace

std::vector<ByGroup> stratum_weights(std::span<const ByGroup> sizes) {
  const auto share = [](const ByGroup& n) { return n[0] * n[1] / (n[0] + n[1]); };
  double shares = 0;
  ByGroup totals{};
  for (const ByGroup& n : sizes) {
    if (!(share(n) > 0)) continue;
    shares += share(n);
    totals = {totals[0] + n[0], totals[1] + n[1]};
  }
  std::vector<ByGroup> weights(sizes.size());
  bool are_even = true;
  for (size_t stratum = 0; stratum < sizes.size(); ++stratum) {
    for (size_t group = 0; group < 2; ++group) {
      const double n = sizes[stratum][group];
      if (n == 0) continue;
      weights[stratum][group] = share(sizes[stratum]) / shares * totals[group] / n;
      are_even = are_even && std::abs(weights[stratum][group] - 1) < 1e-13;
    }
  }
  return are_even ? std::vector<ByGroup>() : weights;
}

Comparison Comparison::of_one(Sample sample) {
  Comparison alone{GroupLayout::one, {}};
  alone.arms.push_back({std::move(sample), {}});
  return alone;
}

void Comparison::standardise() {
  if (grouping == GroupLayout::paired || arms[0].strata.size() < 2) return;
  std::vector<ByGroup> sizes(std::ranges::max(arms[0].strata) + 1);
  for (size_t group = 0; group < 2; ++group) {
    const Design& design = arms[group].sample.design;
    for_each_row(design, arms[group].strata,
                 [&](size_t row, size_t stratum) { sizes[stratum][group] += design.count(row); });
  }
  const std::vector<ByGroup> of_stratum = stratum_weights(sizes);
  for (size_t group = 0; group < 2 && !of_stratum.empty(); ++group) {
    std::vector<double> own(arms[group].sample.design.rows);
    for_each_row(arms[group].sample.design, arms[group].strata,
                 [&](size_t row, size_t stratum) { own[row] = of_stratum[stratum][group]; });
    weights.emplace_back(std::move(own));
    if (!shared) continue;
    Values& mask = shared->columns[arms[0].sample.columns.size() + group];
    std::vector<double> weighted(mask.begin(), mask.end());
    for_each_row(shared->design, arms[0].strata,
                 [&](size_t row, size_t stratum) { weighted[row] *= of_stratum[stratum][group]; });
    mask = std::move(weighted);
  }
}

std::vector<Sample> Comparison::samples(const Definition& definition) const {
  std::vector<Sample> all;
  if (shared) all.push_back(*shared);
  for (size_t group = 0; !shared && group < arms.size(); ++group) {
    all.push_back(arms[group].sample);
    if (!weights.empty()) all.back().columns.push_back(weights[group]);
  }
  if (!weights.empty() && all[0].design.clustered() && definition.traits().is_mean())
    level_strata(all, {arms[0].strata, arms[1].strata});
  for (Sample& sample : all) {
    if (sample.design.scheme.subsample > 0) sample = expand_counts(sample);
  }
  return all;
}

std::function<std::pair<Part*, size_t>(Parts&, size_t)> Comparison::entrance() const {
  return [width = arms[0].sample.columns.size(), kind = grouping, is_weighted = !weights.empty()](
             Parts& parts, size_t group) {
    Part& part = parts[kind == GroupLayout::independent ? group : 0];
    if (kind == GroupLayout::joint || is_weighted)
      part.weigh_by(part.variable(width + (kind == GroupLayout::joint ? group : 0)));
    return std::pair(&part, kind == GroupLayout::paired ? group * width : 0);
  };
}

Recipe Comparison::recipe(const Definition& definition,
                          const std::function<Term(Term, Term)>& of) const {
  return [&definition, of, enter = entrance()](Parts& parts) {
    std::array<Term, 2> values{};
    for (size_t group = 0; group < 2; ++group) {
      const auto [part, column] = enter(parts, group);
      values[group] = definition.build(*part, column);
    }
    return of(values[0], values[1]);
  };
}

Recipe Comparison::per_pooled_sd(bool is_corrected) const {
  return [is_corrected, enter = entrance()](Parts& parts) {
    std::array<Term, 2> squares{};
    std::array<Term, 2> df{};
    for (size_t group = 0; group < 2; ++group) {
      const auto [part, column] = enter(parts, group);
      const Variable& x = part->variable(column);
      df[group] = part->count() - 1.0;
      squares[group] = df[group] * aggregates::var(*part, {x, x, 0});
    }
    const Term all = df[0] + df[1];
    const Term pooled = sqrt((squares[0] + squares[1]) / all);
    return is_corrected ? hedges_factor(all) / pooled : 1.0 / pooled;
  };
}

std::shared_ptr<const Plan> Comparison::plan(const Definition& definition, Effect effect) const {
  if (grouping == GroupLayout::one) return plan_for(definition, arms[0].sample);
  if (effect == Effect::cliffs_delta) return cliffs_delta(*this);
  if (grouping == GroupLayout::paired && effect == Effect::difference &&
      definition.traits().is_mean()) {
    Scores changes = shifted_scores(shared->columns[1], shared->columns[0]);
    for (double& change : changes.values) change /= changes.factor;
    return plan_for(plain_mean(), {{std::move(changes.values)}, shared->design});
  }
  const Recipe contrast = recipe(definition, [effect](Term reference, Term other) {
    return effect == Effect::ratio ? quotient(other, reference) : other - reference;
  });
  if (effect != Effect::hedges_g)
    return std::make_shared<const Plan>(samples(definition), contrast);
  return std::make_shared<const Plan>(samples(definition),
                                      [contrast, factor = per_pooled_sd(true)](Parts& parts) {
                                        const Term difference = contrast(parts);
                                        return difference * factor(parts);
                                      });
}

std::shared_ptr<const Plan> Comparison::plan_of_group(const Definition& definition,
                                                      size_t group) const {
  Sample sample = arms[group].sample;
  if (weights.empty()) return plan_for(definition, std::move(sample));
  sample.columns.push_back(weights[group]);
  sample.design.scheme.subsample = 0;
  return std::make_shared<const Plan>(std::vector{std::move(sample)}, [&definition](Parts& parts) {
    parts[0].weigh_by(parts[0].variable(definition.arguments().size()));
    return definition.build(parts[0]);
  });
}

std::shared_ptr<const Plan> plan_for(const Definition& definition, Sample sample) {
  std::vector<Sample> samples;
  samples.push_back(sample.design.scheme.subsample > 0 ? expand_counts(sample) : std::move(sample));
  return std::make_shared<const Plan>(std::move(samples),
                                      [&](Parts& parts) { return definition.build(parts[0]); });
}

Sample with_masks(const Sample& reference, const Sample& other) {
  Sample both = concatenate(reference, other);
  for (const double mark : {1, 0}) {
    std::vector<double> mask(reference.design.rows, mark);
    mask.resize(both.design.rows, 1 - mark);
    both.columns.emplace_back(std::move(mask));
  }
  return both;
}

}  // namespace restrap
