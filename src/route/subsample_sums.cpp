// Formulas of sums over subsamples: only the picked rows are touched.
#include "route/route.hpp"
#include "route/sum_features.hpp"
#include "scheme/subsample.hpp"

namespace restrap {

Route subsample_sums_route(const PartJob& job) {
  const Design& design = job.part.design();
  const auto leaves = job.part.leaves_if_all<SumLeaf>();
  if (leaves.empty() || design.subsample == 0 || design.blocks) return {};
  const auto shared = std::make_shared<const SumFeatures>(leaves, design, job.errors);
  return [job, &design, shared, picker = SubsamplePicker()](Batch batch,
                                                            Evaluator& evaluator) mutable {
    Randomness random(job.key, batch.index);
    const auto features = shared->features();
    for (size_t stratum = 0; stratum < design.strata.size(); ++stratum) {
      std::vector<LaneValues> sums(features.size());
      for (size_t lane = 0; lane < batch.lanes; ++lane) {
        job.progress.poll();
        const auto picked = picker.pick(design, stratum, random);
        for (size_t k = 0; k < features.size(); ++k) {
          double sum = 0;
          for (const Row unit : picked) {
            double product = 1;
            for (const double* column : features[k]) {
              product *= column[design.strata[stratum].begin + unit];
            }
            sum += product;
          }
          sums[k][lane] = sum;
        }
      }
      shared->add_stratum(sums, static_cast<double>(design.subsample_of(stratum)), stratum == 0,
                          job.index, evaluator);
    }
  };
}

}  // namespace restrap
