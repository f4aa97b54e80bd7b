#pragma once

#include <string>
#include <vector>

#include "scheme/labelling.hpp"
#include "table/table.hpp"
#include "verb/job.hpp"

namespace restrap {

/// The samples in use, stratum by stratum. A pair is a stratum with one sample of each group.
struct Samples {
  std::vector<std::string> groups;  ///< the reference first
  std::vector<Row> rows;            ///< of the sheet
  Labelling labelling;
  bool are_pairs = false;
};

/// Reads the design options from the sheet. Each group needs `fewest` samples.
Samples samples_of(const Table& sheet, Job& job, size_t fewest);

}  // namespace restrap
