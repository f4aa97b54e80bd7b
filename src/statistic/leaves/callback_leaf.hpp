#pragma once

#include <vector>

#include "restrap/statistic.hpp"
#include "statistic/leaves/leaf.hpp"

namespace restrap {

/// A function of one resample, as a vectorised one.
struct OneAtATime {
  Statistic::Function function;

  void operator()(const Resamples& resamples, std::span<double> values) const;
};

/// The caller's function, on copies of the drawn rows.
class CallbackLeaf final : public Leaf {
 public:
  CallbackLeaf(const Statistic::Vectorised& function, std::vector<Values> columns)
      : function_(function), columns_(std::move(columns)) {}

  double value(const Draw& draw) const override;
  bool recompute_together(const Draw& draw, Progress& progress,
                          std::span<double> out) const override;
  Kind kind() const override { return Kind::opaque; }

  /// Collects resamples, and calls the function for as many at once as have the same size and fit
  /// in the cache. Each thread needs its own.
  class Queue {
   public:
    explicit Queue(const CallbackLeaf& leaf) : leaf_(&leaf), cells_(leaf.columns_.size()) {}

    /// Starts a resample of this many rows. Its value is in `value` by the end of the next `flush`.
    void start(size_t rows, double& value);
    /// Adds rows to that resample, counted from row `first`.
    void append(std::span<const Row> rows, size_t first = 0);
    void flush();

   private:
    const CallbackLeaf* leaf_;
    std::vector<std::vector<double>> cells_;  ///< of each column
    size_t filled_ = 0;
    size_t rows_ = 0;
    std::vector<double*> targets_;
  };

 private:
  const Statistic::Vectorised& function_;
  std::vector<Values> columns_;
};

}  // namespace restrap
