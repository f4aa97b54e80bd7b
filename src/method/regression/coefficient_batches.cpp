#include "method/regression/coefficient_batches.hpp"

#include "design/schemes/covariance.hpp"

namespace restrap {

void CoefficientBatch::refit(const Regression& regression, const Draw& draw, size_t lane) {
  const Regression::Refit fit = regression.refit(draw);
  const Vector found = regression.errors(draw, fit);
  for (size_t j = 0; j < found.size(); ++j) {
    changes[j][lane] = fit.changes[j];
    errors[j][lane] = found[j];
  }
}

std::vector<Replicates> run_batches(const Regression& regression, const CoefficientRoute& route,
                                    size_t count, const Workers& workers) {
  workers.progress().expect(static_cast<double>(count));
  const auto estimator = [&regression, route](Batch batch, std::span<const BatchOutput> outputs) {
    const CoefficientBatch found = route(batch);
    for (size_t j = 0; j < outputs.size(); ++j) {
      for (size_t lane = 0; lane < batch.lanes; ++lane) {
        outputs[j].values[lane] = regression.estimates()[j] + found.changes[j][lane];
        outputs[j].errors[lane] = found.errors[j][lane];
      }
    }
  };
  return replicate(estimator,
                   {regression.size(), count, true, 1, regression.rows().rows() > 10'000}, workers);
}

void write_unit_products(const Regression& regression, Cells out) {
  const Design& design = regression.design();
  for (size_t unit = 0; unit < design.units(); ++unit, out.data += out.stride) {
    const Range rows = design.rows_of(unit);
    for (size_t row = rows.begin; row < rows.end; ++row) {
      const auto values = regression.rows()[row];
      for (size_t a = 0; a < values.size(); ++a) {
        double* sums = out.data + pair_index(a, 0);
        for (size_t b = 0; b <= a; ++b) sums[b] += values[a] * values[b];
      }
    }
  }
}

Matrix residual_weights(const Matrix& solutions) {
  Matrix weights(solutions.rows() + 1, kLanes);
  std::ranges::transform(solutions.cells(solutions.rows()), weights.data(), std::negate());
  std::ranges::fill(weights[solutions.rows()], 1);
  return weights;
}

Matrix scores_in(const Matrix& sums, size_t size) {
  Matrix scores(size, kLanes);
  std::copy_n(sums[pair_index(size, 0)].data(), size * kLanes, scores.data());
  return scores;
}

}  // namespace restrap
