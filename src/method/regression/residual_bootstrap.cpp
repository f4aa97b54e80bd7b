#include <cmath>

#include "base/simd/arithmetic.hpp"
#include "base/simd/indices.hpp"
#include "base/simd/reductions.hpp"
#include "method/regression/coefficient_batches.hpp"
#include "method/regression/coefficients.hpp"
#include "model/linear/lane_fits.hpp"

namespace restrap {
namespace {

// One row of a Matrix, whose large pages make reading it at random cheaper.
Matrix residual_pool(const Regression& regression) {
  const Design& design = regression.design();
  const double n = regression.observations();
  const double inflation = std::sqrt(n / (n - static_cast<double>(regression.size())));
  Matrix kept(1, design.rows);
  const auto pool = kept[0];
  for (size_t row = 0; row < pool.size(); ++row) {
    pool[row] = regression.rows()[row].back() * inflation;
  }
  for (const Range stratum : design.strata) {
    const auto part = design.rows_of(stratum).of(pool);
    const double mean = total(part) / static_cast<double>(part.size());
    for (double& residual : part) residual -= mean;
  }
  return kept;
}

// The basis is orthonormal, so a refit's solution is its product with the drawn residuals.
class Residuals {
 public:
  Residuals(const Regression& regression, std::span<const double> pool, const Key& key,
            Progress& progress)
      : regression_(regression),
        design_(regression.design()),
        pool_(pool),
        key_(key),
        progress_(progress),
        k_(regression.size()),
        drawn_(kLanes, kLanes) {}

  CoefficientBatch operator()(Batch batch) {
    Matrix solutions(k_, kLanes);
    LaneValues squares{};
    for (const Range stratum : design_.strata) {
      each_tile(batch, stratum, [&](Range rows) {
        add_product(basis(rows).transposed(), drawn_.all(), solutions.from());
        mix(1, squares, 1, lane_dots(drawn_, drawn_, rows.size()), 0);
      });
    }
    return {product(regression_.back().all(), solutions), design_.clustered()
                                                              ? cluster_errors(batch, solutions)
                                                              : model_errors(squares, solutions)};
  }

 private:
  Strided basis(Range rows) const {
    Strided part = regression_.rows().slice(rows.begin, rows.size());
    part.columns = k_;
    return part;
  }

  // Fills `drawn_` for some rows at a time. They never span two clusters.
  template <class Use>
  void each_tile(Batch batch, Range stratum, Use use) {
    Streams streams(key_, Purpose::residuals, batch.index, stratum.begin);
    const double* first = &pool_[design_.rows_of(stratum.begin).begin];
    in_tiles(stratum, kLanes, [&](Range units) {
      progress_.poll();
      const auto donors = draw_indices(streams, stratum.size(), units.size() * kLanes, buffer_);
      if (!design_.clustered()) {
        std::ranges::transform(donors, drawn_.data(), [first](uint32_t row) { return first[row]; });
        return use(units);
      }
      for (size_t unit = units.begin; unit < units.end; ++unit) {
        const Range own = design_.clusters[unit];
        in_tiles(own, kLanes, [&](Range rows) {
          std::array<const double*, kLanes> lines;
          for (size_t lane = 0; lane < kLanes; ++lane) {
            lines[lane] = first + donors[(unit - units.begin) * kLanes + lane] * own.size() +
                          (rows.begin - own.begin);
          }
          lines_to_columns(lines, LaneValues{}.data(), rows.size(), drawn_.from());
          use(rows);
        });
      }
    });
  }

  Matrix model_errors(const LaneValues& squares, const Matrix& solutions) const {
    LaneValues norms = lane_dots(solutions, solutions, k_);
    for (size_t lane = 0; lane < kLanes; ++lane) {
      norms[lane] = std::sqrt(excess(squares[lane], norms[lane]));
    }
    return product(as_row(regression_.model_errors()).transposed(), padded_row(norms));
  }

  // CR1, as `sampling_covariances` gives it.
  Matrix cluster_errors(Batch batch, Matrix solutions) {
    for (double& cell : solutions.cells()) cell = -cell;
    Matrix errors(k_, kLanes);
    Matrix scores = errors;
    Matrix influences = errors;
    Matrix squared = errors;
    for (const Range stratum : design_.strata) {
      if (stratum.size() <= 1) continue;
      Matrix sums(k_, kLanes);
      Matrix squares = sums;
      each_tile(batch, stratum, [&](Range rows) {
        add_product(basis(rows), solutions.all(), drawn_.from());
        add_product(basis(rows).transposed(), drawn_.all(), scores.from());
        if (rows.end % design_.clusters[0].size() != 0) return;
        set_product(regression_.back().all(), scores.all(), influences.from());
        scores.clear();
        apply(Op::multiply, influences.data(), influences.data(), squared.data(), k_ * kLanes);
        add_times(sums, 1, influences);
        add_times(squares, 1, squared);
      });
      const auto units = static_cast<double>(stratum.size());
      for (size_t at = 0; at < k_ * kLanes; ++at) {
        errors.data()[at] +=
            units / (units - 1) * excess(squares.data()[at], square(sums.data()[at]) / units);
      }
    }
    for (double& cell : errors.cells()) cell = std::sqrt(cell * regression_.variance_correction());
    return errors;
  }

  const Regression& regression_;
  const Design& design_;
  std::span<const double> pool_;
  Key key_;
  Progress& progress_;
  size_t k_;
  Matrix drawn_;
  std::vector<uint32_t> buffer_;
};

}  // namespace

std::vector<Replicates> residual_bootstrap(const Regression& regression, const Key& key,
                                           size_t count, const Workers& workers) {
  const Matrix pool = residual_pool(regression);
  return run_batches(regression, Residuals(regression, pool[0], key, workers.progress()), count,
                     workers);
}

}  // namespace restrap
