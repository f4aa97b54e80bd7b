#pragma once

#include <string>
#include <vector>

#include "data/table/table.hpp"
#include "design/permutations/permutation_scheme.hpp"
#include "verb/options/job.hpp"

namespace restrap {

/// The samples in use, stratum by stratum. A pair is a stratum with one sample of each group.
struct Samples {
  std::vector<std::string> groups;  ///< the reference first
  std::vector<Row> rows;            ///< of the sheet
  PermutationScheme permutations;
  bool are_pairs = false;
};

/// Reads the design options from the sheet. Each group needs `fewest` samples.
Samples samples_of(const Table& sheet, Job& job, size_t fewest);

}  // namespace restrap
