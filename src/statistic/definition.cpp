#include "statistic/definition.hpp"

#include <algorithm>
#include <cmath>

#include "base/support/text.hpp"
#include "data/formula/classes.hpp"
#include "data/formula/row_values.hpp"
#include "data/table/column_builder.hpp"
#include "restrap/internal/fail.hpp"
#include "statistic/leaves/callback_leaf.hpp"

namespace restrap {
namespace {

using Kind = Syntax::Kind;

// Stands for the column of a bare name until that is known.
const Syntax kBareColumn{.kind = Kind::name};

bool is_placeholder(const Syntax& node) { return node.kind == Kind::name && node.end == 0; }

const Aggregate* find_aggregate(std::string_view name) {
  const auto found = std::ranges::find_if(
      catalogue(), [&](const Aggregate& each) { return same_ignoring_case(each.name, name); });
  return found == catalogue().end() ? nullptr : &*found;
}

// 0.999 for p99.9.
std::optional<double> percentile_in(std::string_view name) {
  if (name.size() < 2 || (name[0] != 'p' && name[0] != 'P') ||
      name.find_first_not_of("0123456789.", 1) != std::string_view::npos) {
    return std::nullopt;
  }
  return parse_cell(std::string(name.substr(1)) + "e-2");
}

std::string suggest_name(std::string_view wanted) {
  std::vector<std::string> names = function_names();
  for (const Aggregate& aggregate : catalogue()) names.emplace_back(aggregate.name);
  for (const auto& [other, ours] : {std::pair("avg", "mean"),
                                    {"average", "mean"},
                                    {"std", "sd"},
                                    {"stdev", "sd"},
                                    {"stddev", "sd"},
                                    {"variance", "var"},
                                    {"correlation", "cor"},
                                    {"pearson", "cor"},
                                    {"ln", "log"},
                                    {"percentile", "quantile"},
                                    {"roc_auc", "auc"},
                                    {"sensitivity", "recall"},
                                    {"logloss", "log_loss"}}) {
    if (same_ignoring_case(wanted, other)) wanted = ours;
  }
  return did_you_mean(names, wanted);
}

}  // namespace

Definition::Definition(const Statistic& statistic) : statistic_(statistic) {
  if (is_function()) {
    for (const std::string& column : statistic.columns()) {
      arguments_.push_back({{.kind = Kind::name, .end = 1, .text = column}});
    }
    is_bare_ = arguments_.empty();
    if (is_bare_) arguments_.push_back({kBareColumn});
    inputs_ = arguments_;
    traits_ = {.smoothness = Traits::Smoothness::opaque, .columns = arguments_.size()};
    return;
  }
  syntax_ = parse_formula(name());
  check_outer(syntax_);
  if (calls_.empty()) {
    fail("The formula {} uses no data. It needs an aggregate, as in mean(x).", in_quotes(name()));
  }
  inputs_ = arguments_;
  simplify();
  settle_traits();
}

void Definition::check_outer(Syntax& node) {
  if (node.kind == Kind::text) {
    fail("Text belongs inside an aggregate, as in mean(arm == \"b\").{}", where(node));
  }
  if (node.kind == Kind::name || node.kind == Kind::call) {
    calls_.push_back(check_call(node));
    node.number = static_cast<double>(calls_.size() - 1);
    return;
  }
  for (Syntax& child : node.children) check_outer(child);
}

void Definition::check_rows(const Syntax& node) const {
  if (node.kind == Kind::call) {
    if (find_aggregate(node.text) != nullptr || percentile_in(node.text)) {
      fail(
          "One aggregate cannot stand inside another. Combine them outside, as in "
          "mean(x) - median(x).{}",
          where(node));
    }
    fail("There is no function {}.{} The functions of a row are {}.{}", in_quotes(node.text),
         suggest_name(node.text), listed(function_names()), where(node));
  }
  for (const Syntax& child : node.children) check_rows(child);
}

Definition::Call Definition::check_call(const Syntax& node) {
  const auto percentile = percentile_in(node.text);
  const Aggregate* aggregate = find_aggregate(percentile ? "quantile" : node.text);
  if (aggregate == nullptr) {
    fail("{} is not a statistic.{}{}{}", in_quotes(node.text), suggest_name(node.text),
         node.kind == Kind::name ? fmt::format(" A column goes inside one, as in mean({}).",
                                               printable(spelled(node.text)))
                                 : "",
         where(node));
  }
  if (percentile > 1) fail("A percentile runs from p0 to p100, as in p99.9.{}", where(node));

  const bool takes_parameter = aggregate->parameter != nullptr && !percentile;
  const size_t wanted = aggregate->columns.size() + (takes_parameter ? 1 : 0);
  Call call{aggregate, {}, percentile.value_or(aggregate->fixed_parameter)};
  if (node.children.empty() && wanted == 1) {
    is_bare_ = true;
    if (node.kind == Kind::name) bare_ends_.push_back(node.end);
    call.columns.push_back(add_argument(kBareColumn, *aggregate, 0));
    return call;
  }
  if (node.children.size() != wanted) {
    fail("{} takes {}, as in {}.{}", node.text, counted(static_cast<double>(wanted), "argument"),
         percentile ? node.text + "(x)" : std::string(aggregate->usage), where(node));
  }
  if (aggregate->name == "count" && node.children[0].is_comparison()) {
    fail("count counts every row. For the rows where a comparison holds, use sum.{}", where(node));
  }
  for (size_t position = 0; position < aggregate->columns.size(); ++position) {
    check_rows(node.children[position]);
  }
  if (aggregate->metric != nullptr) {
    call.columns = add_metric_columns(node, *aggregate->metric);
    return call;
  }
  for (size_t position = 0; position < aggregate->columns.size(); ++position) {
    call.columns.push_back(add_argument(node.children[position], *aggregate, position));
  }
  if (takes_parameter) {
    call.parameter = constant(node.children.back(), *aggregate);
    if (!aggregate->parameter->allows(call.parameter)) {
      fail("The last argument of {} is {}, but it must be {}.{}", aggregate->name, call.parameter,
           aggregate->parameter->rule, where(node.children.back()));
    }
  }
  return call;
}

size_t Definition::add_argument(const Syntax& expression, const Aggregate& aggregate,
                                size_t position) {
  const bool takes_logs = aggregate.takes_logs;
  auto found = std::ranges::find_if(arguments_, [&](const Argument& known) {
    return known.expression.same_as(expression) && known.takes_logs == takes_logs;
  });
  if (found == arguments_.end()) {
    found = arguments_.insert(
        found, {.expression = expression, .takes_logs = takes_logs, .is_only_counted = true});
  }
  if (aggregate.build != aggregates::count || is_placeholder(expression)) {
    found->is_only_counted = false;
  }
  if (aggregate.columns[position] > found->domain) {
    found->domain = aggregate.columns[position];
    found->user = aggregate.name;
  }
  return found - arguments_.begin();
}

std::vector<size_t> Definition::add_metric_columns(const Syntax& call, const Metric& metric) {
  std::vector<size_t> columns;
  for (const Metric::Column make : metric.columns) {
    columns.push_back(arguments_.size());
    arguments_.push_back({.expression = call, .metric = &metric, .make = make});
  }
  return columns;
}

double Definition::constant(const Syntax& node, const Aggregate& aggregate) const {
  if (node.kind == Kind::number) return node.number;
  if (node.kind != Kind::operation) {
    fail("The last argument of {} must be a number, as in {}.{}", aggregate.name, aggregate.usage,
         where(node));
  }
  const double left = constant(node.children[0], aggregate);
  return apply(node.op, left, node.children.size() > 1 ? constant(node.children[1], aggregate) : 0);
}

std::string Definition::formula() const {
  std::string text = name();
  std::vector<size_t> ends = bare_ends_;
  std::ranges::sort(ends, std::greater());
  for (const size_t end : ends) text.insert(end, "(" + spelled(bare_column_) + ")");
  return text;
}

const Definition::Call* Definition::sole_call() const {
  const bool is_sole = !is_function() && syntax_.kind != Kind::operation && units_.change_nothing();
  return is_sole ? calls_.data() : nullptr;
}

void Definition::set_bare_column(const std::string& column) {
  bare_column_ = column;
  for (auto* arguments : {&inputs_, &arguments_}) {
    for (Argument& argument : *arguments) {
      if (is_placeholder(argument.expression)) argument.expression.text = column;
    }
  }
  if (core_) settle_traits();
}

void Definition::request_columns(Request& request) const {
  request.all_numbers = request.all_numbers || is_bare_;
  for (const std::string& column : statistic_.columns()) request.uses.push_back({column});
  for (const Argument& argument : inputs_) {
    if (is_function() || is_placeholder(argument.expression)) continue;
    if (argument.metric != nullptr) {
      restrap::request_columns(call_of(argument), request);
    } else if (argument.is_only_counted) {
      request_classes(argument.expression, name(), request);
    } else {
      restrap::request_columns(argument.expression, name(), request);
    }
  }
}

Term Definition::build(Part& part, size_t first_column) const {
  if (is_function()) {
    if (!part.design().scheme.weights.empty())
      fail(
          "{} is a function, which takes rows and not the weights of ⟦bayesian⟧. Write it as a "
          "formula.",
          printable(name()));
    const auto columns = std::span(part.sample().columns).subspan(first_column, arguments_.size());
    return part.add(std::make_unique<CallbackLeaf>(statistic_.function(),
                                                   std::vector(columns.begin(), columns.end())));
  }
  std::vector<Term> terms;
  for (const Call& call : calls_) {
    std::vector<const Variable*> columns;
    for (const size_t column : call.columns)
      columns.push_back(&part.variable(first_column + column));
    if (columns.size() == 1) columns.push_back(columns[0]);
    terms.push_back(call.aggregate->build(
        part, {*columns[0], *columns[1], call.parameter, std::span(columns).subspan(2)}));
  }
  Graph& graph = *terms[0].graph;
  const auto assemble = [&](const auto& self, const Syntax& node) -> Term {
    if (node.kind == Kind::number) return graph.constant(node.number);
    if (node.kind != Kind::operation) return terms[static_cast<size_t>(node.number)];
    const Term left = self(self, node.children[0]);
    return graph.make(node.op == Op::divide ? Op::quotient : node.op, left,
                      node.children.size() > 1 ? self(self, node.children[1]) : left);
  };
  return assemble(assemble, syntax_) * units_.scale + units_.offset;
}

const Definition& plain_mean() {
  static const Definition mean(Statistic("mean(x)"));
  return mean;
}

}  // namespace restrap
