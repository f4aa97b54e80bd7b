#pragma once

#include <span>

// A margin is the log odds that a model gives to a row's true class. Both work in place.
namespace restrap {

/// 1/(1 + exp(margin)): the chance given to the wrong class.
void to_miss_chances(std::span<double> margins);

/// log(1 + exp(-margin)).
void to_log_losses(std::span<double> margins);

}  // namespace restrap
