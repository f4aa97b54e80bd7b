#pragma once

#include <concepts>
#include <functional>
#include <initializer_list>
#include <span>
#include <string>
#include <utility>
#include <vector>

namespace restrap {

/// The columns of one resample, in the order that the statistic lists them.
using Resample = std::span<const std::span<const double>>;

/// A formula such as "sd(ms)/mean(ms)", or a function of a resample. A function returns NaN where
/// it has no value, and is called from one thread unless `Options::threads` asks for more.
class Statistic {
 public:
  using Function = std::function<double(Resample)>;

  Statistic(const char* formula) : name_(formula) {}
  Statistic(std::string formula) : name_(std::move(formula)) {}

  /// A function of the data's only numeric column.
  template <std::invocable<std::span<const double>> OfColumn>
  Statistic(OfColumn function)
      : name_("statistic"),
        function_([function](Resample columns) mutable { return function(columns[0]); }) {}

  /// A function of the named columns.
  Statistic(std::string name, std::vector<std::string> columns, Function function)
      : name_(std::move(name)), columns_(std::move(columns)), function_(std::move(function)) {}

  const std::string& name() const { return name_; }
  const std::vector<std::string>& columns() const { return columns_; }
  const Function& function() const { return function_; }

 private:
  std::string name_;
  std::vector<std::string> columns_;
  Function function_;
};

/// One statistic or a braced list of them. None means the mean.
struct Statistics {
  Statistics() = default;
  template <std::convertible_to<Statistic> One>
  Statistics(One one) : list{Statistic(std::move(one))} {}
  Statistics(std::initializer_list<Statistic> several) : list(several) {}
  Statistics(const std::vector<std::string>& formulas) : list(formulas.begin(), formulas.end()) {}

  std::vector<Statistic> list;
};

}  // namespace restrap
