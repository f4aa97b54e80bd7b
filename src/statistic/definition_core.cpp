// How a Definition finds its core, its units and its traits.
#include <algorithm>
#include <cmath>

#include "statistic/definition.hpp"

namespace restrap {
namespace {

using Kind = Syntax::Kind;

// NaN unless the node is made of numbers alone.
double value_of(const Syntax& node) {
  if (node.kind != Kind::operation) return node.kind == Kind::number ? node.number : kNaN;
  const double first = value_of(node.children.front());
  return apply(node.op, first, node.children.size() > 1 ? value_of(node.children.back()) : first);
}

// Moves the outermost constant factors, and with `offsets` the constant terms, into the units.
void peel(Syntax& node, Rescaling& units, bool offsets) {
  while (node.kind == Kind::operation) {
    const bool is_binary = node.children.size() > 1;
    const size_t varying = is_binary && !std::isnan(value_of(node.children[0])) ? 1 : 0;
    const double number = is_binary ? value_of(node.children[1 - varying]) : 0;
    if (std::isnan(number) && (node.op == Op::multiply || node.op == Op::divide)) {
      Rescaling left;
      Rescaling right;
      peel(node.children[0], left, false);
      peel(node.children[1], right, false);
      units.scale *= apply(node.op, left.scale, right.scale);
      return;
    }
    Rescaling inner;
    if (node.op == Op::negate) {
      inner.scale = -1;
    } else if (node.op == Op::multiply || (node.op == Op::divide && varying == 0)) {
      inner.scale = apply(node.op, 1, number);
    } else if (offsets && (node.op == Op::add || node.op == Op::subtract)) {
      const double sign = node.op == Op::add ? 1 : -1;
      inner = varying == 0 ? Rescaling{1, sign * number} : Rescaling{sign, number};
    } else {
      return;
    }
    if (inner.scale == 0 || !std::isfinite(inner.scale + inner.offset)) return;
    units = {units.scale * inner.scale, units(inner.offset)};
    node = Syntax(std::move(node.children[varying]));
  }
}

Syntax operation(Op op, Syntax a, Syntax b) {
  return {.kind = Kind::operation,
          .begin = a.begin,
          .end = std::max(a.end, b.end),
          .op = op,
          .children = {std::move(a), std::move(b)}};
}

ValueRange bounds_of(const Syntax& node, ValueRange of_columns) {
  if (node.kind == Kind::number) return {node.number, node.number};
  if (node.kind != Kind::operation) return of_columns;
  const ValueRange first = bounds_of(node.children.front(), of_columns);
  return combine(node.op, first,
                 node.children.size() > 1 ? bounds_of(node.children.back(), of_columns) : first);
}

}  // namespace

void Definition::simplify() {
  peel(syntax_, units_, true);
  const auto form = syntax_.kind == Kind::operation ? linear_form(syntax_, calls_) : std::nullopt;
  if (form && (form->terms.size() == 1 || !is_bare_)) become(*form);
  if (syntax_.kind != Kind::operation && calls_[0].aggregate->build == aggregates::mean)
    peel(arguments_[0].expression, units_, false);

  // The mean of two quartiles is a location, though their sum is not.
  const double shift = traits_of(syntax_).shift;
  if (std::isfinite(shift) && shift != 0 && shift != 1) {
    syntax_ = operation(Op::divide, std::move(syntax_), {.number = shift});
    units_.scale *= shift;
  }
}

// Several means are the mean of one row expression.
void Definition::become(const LinearForm& form) {
  const auto& [scale, first] = form.terms[0];
  units_ = {units_.scale * scale, units_(form.offset)};
  syntax_ = {.kind = Kind::call};
  calls_ = {first};
  arguments_.clear();
  std::vector<size_t> kept;
  for (size_t& column : calls_[0].columns) {
    const size_t place = std::ranges::find(kept, column) - kept.begin();
    if (place == kept.size()) arguments_.push_back(inputs_[kept.emplace_back(column)]);
    column = place;
  }
  Syntax& sum = arguments_[0].expression;
  for (const auto& [factor, call] : std::span(form.terms).subspan(1)) {
    const Syntax& term = inputs_[call.columns[0]].expression;
    sum = operation(Op::add, std::move(sum),
                    operation(Op::multiply, term, {.number = factor / scale}));
  }
}

Traits Definition::traits_of(const Syntax& node) const {
  if (node.kind == Kind::number) return Traits::of_constant(node.number);
  if (node.kind == Kind::operation) {
    const Traits first = traits_of(node.children.front());
    return combine(node.op, first,
                   node.children.size() > 1 ? traits_of(node.children.back()) : first);
  }
  const Call& call = calls_[static_cast<size_t>(node.number)];
  Traits traits = call.aggregate->traits;
  if (traits.kind == Traits::Kind::quantile) traits.is_central = call.parameter == 0.5;
  if (traits.is_location() && traits.metric == nullptr) {
    const Syntax& values = arguments_[call.columns[0]].expression;
    traits.range = bounds_of(values, {});
    traits.range_if_positive = {std::max(0.0, traits.range.lowest), traits.range.highest};
  }
  const auto uses = std::ranges::count(call.columns, size_t{0});
  if (uses == 0) {
    traits.shift = traits.degree = 0;
  } else if (uses > 1 || call.columns[0] != 0) {
    traits.shift = traits.degree = kNaN;
  }
  return traits;
}

void Definition::settle_traits() {
  core_.reset();
  const Traits own = traits_of(syntax_);
  traits_ = own;
  traits_.columns = arguments_.size();
  if (units_.change_nothing()) return;
  auto core = std::make_shared<Definition>(*this);
  core->units_ = {};
  core_ = std::move(core);
  traits_ = combine(Op::multiply, own, Traits::of_constant(units_.scale));
  if (units_.offset != 0) traits_ = combine(Op::add, traits_, Traits::of_constant(units_.offset));
  traits_.columns = arguments_.size();
}

}  // namespace restrap
