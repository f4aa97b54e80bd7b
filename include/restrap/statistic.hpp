#pragma once

#include <concepts>
#include <functional>
#include <initializer_list>
#include <span>
#include <string>
#include <utility>
#include <vector>

#pragma GCC visibility push(default)
namespace restrap {

/// The columns of one resample, in the order that the statistic lists them.
using Resample = std::span<const std::span<const double>>;

/// Several resamples of one size. Each column holds the first resample's rows, then the second's.
struct Resamples {
  std::span<const std::span<const double>> columns;
  size_t count;
  size_t rows;  ///< in each
};

/// A formula such as "sd(ms)/mean(ms)", or a function of a resample. A function returns NaN where
/// it has no value, and is called from one thread unless `Options::threads` asks for more.
class Statistic {
 public:
  using Function = std::function<double(Resample)>;
  /// Writes the value of each resample in turn. A call gets a few megabytes, or one resample.
  using Vectorised = std::function<void(const Resamples&, std::span<double> values)>;

  Statistic(const char* formula) : name_(formula) {}
  Statistic(std::string formula) : name_(std::move(formula)) {}

  /// A function of the data's only numeric column.
  template <std::invocable<std::span<const double>> OfColumn>
  Statistic(OfColumn function)
      : Statistic("statistic", {},
                  [function](Resample columns) mutable { return function(columns[0]); }) {}

  /// A function of the named columns, or of the only numeric one if none is named.
  Statistic(std::string name, std::vector<std::string> columns, Function function);
  Statistic(std::string name, std::vector<std::string> columns, Vectorised function)
      : name_(std::move(name)), columns_(std::move(columns)), function_(std::move(function)) {}

  const std::string& name() const { return name_; }
  const std::vector<std::string>& columns() const { return columns_; }
  const Vectorised& function() const { return function_; }

 private:
  std::string name_;
  std::vector<std::string> columns_;
  Vectorised function_;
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

/// A statistic for each component of a function that writes, for each resample in turn, one value
/// for each name. The components share its calls, up to 256 MB of remembered values.
Statistics components(const std::vector<std::string>& names,
                      const std::vector<std::string>& columns, Statistic::Vectorised function);

}  // namespace restrap
#pragma GCC visibility pop
