#include "engine/extracts.hpp"

#include <algorithm>

#include "engine/routes/observed.hpp"
#include "statistic/leaves/sum_leaf.hpp"
#include "statistic/reshape.hpp"

namespace restrap {
namespace {

Sample extract(const Sample& sample, std::span<const PerLane<Row>> picks, size_t lane) {
  std::vector<Row> units(picks.size());
  for (size_t i = 0; i < units.size(); ++i) units[i] = picks[i][lane];
  std::vector<Range> strata;
  for (size_t stratum = 0, end = 0; stratum < sample.design.strata.size(); ++stratum) {
    const size_t begin = end;
    end += sample.design.subsample_of(stratum);
    strata.push_back({begin, end});
  }
  Sample picked = of_units(sample, std::move(units), std::move(strata));
  picked.design.scheme.subsample = 0;
  picked.design.extracted_from = sample.design.units();
  return picked;
}

}  // namespace

// Rough costs in nanoseconds, of a route's passes over all the rows and of an extract.
bool Extracts::pay(const Plan& plan, bool errors) {
  double in_place = 0;
  double extracted = errors ? 5000 : 2000;
  for (const Part& part : plan.parts()) {
    const Design& design = part.design();
    if (design.scheme.subsample == 0 || part.kind() == Leaf::Kind::opaque) return false;
    const auto rows = static_cast<double>(design.rows);
    const bool needs_ranking = part.quantiles_of_one_variable().empty();
    extracted += (needs_ranking ? 20 : 8) * rows * static_cast<double>(design.subsample_size()) /
                 static_cast<double>(design.units());
    if (errors && design.scheme.blocks) {
      in_place += 4 * rows;
    } else if (part.leaves_if_all<SumLeaf>().empty()) {
      in_place += (errors ? 0.7 : 0.2) * rows;
    }
  }
  return extracted < in_place;
}

void Extracts::operator()(Batch batch, std::span<const BatchOutput> outputs) {
  const auto [values, errors] = outputs[0];
  std::vector<std::vector<PerLane<Row>>> picks;
  for (const Part& part : plan_.parts()) {
    Randomness random(key_.child(picks.size()), batch.index);
    auto& own = picks.emplace_back();
    own.reserve(part.design().subsample_size());
    for (size_t stratum = 0; stratum < part.design().strata.size(); ++stratum) {
      picker_.draw(part.design(), stratum, random,
                   [&](const PerLane<Row>& units) { own.push_back(units); });
    }
  }
  for (size_t lane = 0; lane < batch.lanes; ++lane) {
    std::vector<Sample> samples;
    for (const Part& part : plan_.parts()) {
      samples.push_back(extract(part.sample(), picks[samples.size()], lane));
    }
    const Estimate estimate =
        observe(Plan(std::move(samples), plan_.recipe()), !errors.empty(), progress_);
    values[lane] = estimate.value;
    if (!errors.empty()) errors[lane] = estimate.error;
  }
}

}  // namespace restrap
