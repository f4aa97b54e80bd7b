#pragma once

#include <functional>
#include <string>
#include <vector>

#include "base/random/generator.hpp"

#include "statistic/definition.hpp"

namespace restrap {

/// A distribution to simulate from, with a column x and perhaps a column y.
///
/// Values start as standard normals, which take on any dependence, and are then mapped to the
/// margin. So every margin can be clustered, and its quantiles and moments are known.
class NamedPopulation {
 public:
  NamedPopulation(const std::string& name, size_t cluster_size, double icc);

  const std::string& name() const { return name_; }
  bool has_pairs() const { return has_pairs_; }
  bool is_binary() const { return margin_name_ == "bernoulli"; }

  /// The second group of a comparison: moved by `shift` and stretched about `centre`.
  NamedPopulation changed(double shift, double spread, double centre) const;

  std::vector<std::vector<double>> draw(size_t rows, Generator& random) const;

  /// Rows and counts that stand for the whole distribution, to many digits.
  struct Grid {
    std::vector<std::vector<double>> columns;
    std::vector<double> counts;
  };
  Grid grid() const;

  /// The mean, quantile or moment in closed form, where the grid would miss a long tail.
  /// Refuses a statistic that has no true value here.
  std::optional<double> known_truth(const Definition& definition) const;

 private:
  double value_at(double z) const;

  std::string name_;
  std::string margin_name_;
  double parameter_ = 0;
  double serial_ = 0;
  double correlation_ = 0;
  bool has_pairs_ = false;
  size_t cluster_size_;
  double icc_;
  double offset_ = 0;
  double scale_ = 1;
};

}  // namespace restrap
