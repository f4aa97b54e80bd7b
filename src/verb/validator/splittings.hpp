#pragma once

#include "method/validation/validation_run.hpp"
#include "restrap/learner.hpp"
#include "verb/input/model_data.hpp"

namespace restrap {

/// How the design and the options of cv split the rows in use, which are numbered from 0.
struct Splittings {
  Splittings(const ModelData& data, const Options& options, std::span<const Split> given = {});

  /// Such as "10-fold".
  std::string name_of(const Splitting& splitting) const;
  /// All of them in full, for a methods section.
  std::string describe(bool has_classes) const;

  Grouping grouping;
  Units units;
  std::string unit_noun;
  std::string design;  ///< the rows and units, in words
  std::vector<Splitting> all;
};

/// How many bootstrap resamples, or repetitions of nested cross-validation.
size_t validation_resamples(const Options& options);

}  // namespace restrap
