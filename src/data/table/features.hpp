#pragma once

#include <string>
#include <vector>

#include "data/table/table.hpp"

namespace restrap {

/// A matrix of features by samples, cut down to the samples of a sheet and put in its order.
struct FeatureTable {
  Table sheet;
  std::vector<std::string> features;
  std::vector<Values> samples;  ///< one for each row of the sheet, with a value for each feature
  std::vector<std::string> notes;
};

/// The sheet's first column names the samples. `request` says what else the sheet must give.
FeatureTable load_features(const Data& matrix, const Data& sheet, Request request);

}  // namespace restrap
