#pragma once

#include <optional>
#include <string>
#include <vector>

#include "data/formula/syntax.hpp"
#include "data/table/table.hpp"
#include "restrap/statistic.hpp"
#include "statistic/identities.hpp"
#include "statistic/metric_inputs.hpp"

namespace restrap {

/// A change of units: times `scale`, plus `offset`.
struct Rescaling {
  double scale = 1;
  double offset = 0;

  double operator()(double value) const { return scale * value + offset; }
  double back(double value) const { return (value - offset) / scale; }
  bool change_nothing() const { return scale == 1 && offset == 0; }
};

/// A statistic as the user gave it, checked but not yet bound to data. Formulas that mean the same
/// are brought to one form: a core, in some units.
class Definition {
 public:
  /// A row expression that some aggregate takes. It becomes one column of a sample.
  struct Argument {
    Syntax expression;
    Aggregate::Domain domain = Aggregate::Domain::any;
    bool takes_logs = false;
    std::string_view user{};  ///< the aggregate that restricts its domain
    /// If set, the expression is a call of this metric, and the column is one that it makes.
    const Metric* metric = nullptr;
    Metric::Column make = nullptr;
    bool is_only_counted = false;  ///< so it may be text
  };

  using Call = AggregateCall;

  explicit Definition(const Statistic& statistic);

  const std::string& name() const { return statistic_.name(); }
  /// The name with the column filled in, such as mean(ms) for mean.
  std::string formula() const;
  MetricCall call_of(const Argument& argument) const {
    return {*argument.metric, argument.expression, name()};
  }
  const std::vector<Argument>& arguments() const { return arguments_; }
  /// The arguments as they were typed. A row must have them all.
  const std::vector<Argument>& inputs() const { return inputs_; }
  const std::vector<Call>& calls() const { return calls_; }
  /// The call, if the statistic is one aggregate and nothing else.
  const Call* sole_call() const;
  const Traits& traits() const { return traits_; }
  /// The statistic without its units, on the same arguments: mean(x) for 100 * mean(x).
  const Definition& core() const { return core_ ? *core_ : *this; }
  const Rescaling& units() const { return units_; }
  bool is_function() const { return static_cast<bool>(statistic_.function()); }

  /// Whether it needs to be told its column, as a bare `mean` does.
  bool is_bare() const { return is_bare_; }
  void set_bare_column(const std::string& column);
  void request_columns(Request& request) const;

  /// The statistic on a part whose columns, from `first_column` on, are the arguments.
  Term build(Part& part, size_t first_column = 0) const;

 private:
  void check_outer(Syntax& node);
  void check_rows(const Syntax& node) const;
  Call check_call(const Syntax& node);
  size_t add_argument(const Syntax& expression, const Aggregate& aggregate, size_t position);
  std::vector<size_t> add_metric_columns(const Syntax& call, const Metric& metric);
  double constant(const Syntax& node, const Aggregate& aggregate) const;
  void simplify();
  void become(const LinearForm& form);
  void settle_traits();
  Traits traits_of(const Syntax& node) const;
  std::string where(const Syntax& node) const { return point_at(name(), node.begin, node.end); }

  Statistic statistic_;
  Syntax syntax_;  ///< of the core; a call's `number` is its place in `calls_`
  Rescaling units_;
  Traits traits_;
  std::shared_ptr<const Definition> core_;
  std::vector<Argument> inputs_;
  std::vector<Argument> arguments_;
  std::vector<Call> calls_;
  bool is_bare_ = false;
  std::string bare_column_;
  std::vector<size_t> bare_ends_;
};

/// The mean of a first column.
const Definition& plain_mean();

}  // namespace restrap
