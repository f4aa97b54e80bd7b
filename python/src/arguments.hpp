#pragma once

#include <deque>
#include <string>
#include <vector>

#include "bindings.hpp"
#include "restrap/options.hpp"
#include "restrap/statistic.hpp"

namespace restrap::python {

/// Turns one call's arguments into the core's, and holds what those borrow. The Python objects
/// must outlive it. What it returns may be used without the GIL.
class Arguments {
 public:
  /// From a File, or from a list of (name, rows, cells). Cells are an array, a list of text, or a
  /// function that gives one of those.
  Data data(nb::handle source);
  /// From keywords as `option_table` names them, and `samples`, `keep_replicates` and `progress`.
  Options options(const nb::dict& keywords);

 private:
  Column::Cells cells(nb::handle values);

  std::vector<Array<const double>> arrays_;
  std::deque<std::vector<std::string>> texts_;
};

/// From formulas, and from (names, columns, function) where the function is vectorised.
Statistics statistics_from(const nb::list& given);

/// The option's name as a keyword.
std::string keyword_of(const OptionInfo& option);

}  // namespace restrap::python
