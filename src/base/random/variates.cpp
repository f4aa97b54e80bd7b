#include "base/random/variates.hpp"

#include <boost/random/binomial_distribution.hpp>
#include <boost/random/exponential_distribution.hpp>
#include <boost/random/normal_distribution.hpp>
#include <cmath>

namespace restrap {

double draw_normal(Generator& random) { return boost::random::normal_distribution<>()(random); }

double draw_exponential(Generator& random) {
  return boost::random::exponential_distribution<>()(random);
}

int64_t draw_binomial(Generator& random, int64_t trials, double chance) {
  if (trials == 0 || chance >= 1) return trials;
  return boost::random::binomial_distribution<int64_t>(trials, chance)(random);
}

GammaSampler::GammaSampler(double shape)
    : shape_(shape), mode_(shape - 1.0 / 3), step_(1 / std::sqrt(9 * mode_)) {}

// Marsaglia and Tsang (2000). Boost's sampler calls tan and exp for each try, and is far slower.
double GammaSampler::operator()(Generator& random) const {
  if (shape_ == 1) return draw_exponential(random);
  while (true) {
    const double normal = draw_normal(random);
    const double root = 1 + step_ * normal;
    if (root <= 0) continue;
    const double cube = root * root * root;
    const double squared = normal * normal;
    const double u = random.uniform();
    if (u < 1 - 0.0331 * squared * squared ||
        std::log(u) < squared / 2 + mode_ * (1 - cube + std::log(cube))) {
      return mode_ * cube;
    }
  }
}

}  // namespace restrap
