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
  /// From a pair: a File or a list of (name, rows, function, is_index), and the texts of `na`. The
  /// function is told whether the column is to give labels and, for a glance, how many rows. It
  /// returns the fields of a `Column::Converted` or a `Column::Coded`, or None if a glance fails.
  Data data(nb::handle source);
  /// From keywords as `option_table` names them, and `samples`, `keep_replicates` and `progress`.
  Options options(const nb::dict& keywords);

 private:
  Data columns(nb::handle source);
  Column::Cells cells(nb::handle values);

  std::vector<Array<const double>> arrays_;
  std::vector<Array<const int32_t>> places_;
  std::deque<std::vector<std::string>> levels_;
};

/// From formulas, and from (names, columns, function) where the function is vectorised.
Statistics statistics_from(const nb::list& given);

/// The option's name as a keyword.
std::string keyword_of(const OptionInfo& option);

}  // namespace restrap::python
