#include "design/schemes/order_statistics.hpp"

namespace restrap {

UniformOrderStatistics::UniformOrderStatistics(std::span<const double> ranks, double n) {
  double previous = -1;
  for (const double rank : ranks) {
    gaps_.emplace_back(rank - previous);
    previous = rank;
  }
  gaps_.emplace_back(n - previous);
}

void UniformOrderStatistics::draw(Generator& random, double low, double high,
                                  std::span<double> out) const {
  double reached = 0;
  for (size_t i = 0; i < out.size(); ++i) out[i] = reached += gaps_[i](random);
  const double scale = (high - low) / (reached + gaps_.back()(random));
  for (double& value : out) value = low + value * scale;
}

}  // namespace restrap
