#pragma once

#include <vector>

#include "restrap/statistic.hpp"
#include "statistic/leaf.hpp"

namespace restrap {

/// The caller's function, on copies of the drawn rows.
class CallbackLeaf final : public Leaf {
 public:
  CallbackLeaf(const Statistic::Function& function, std::vector<Values> columns)
      : function_(function), columns_(std::move(columns)) {}

  double value(const Draw& draw) const override {
    const std::vector<Row> rows = draw.rows_in_order();
    std::vector<Values> drawn;
    for (const Values& column : columns_) drawn.push_back(column.at_rows(rows));
    return function_(std::vector<std::span<const double>>(drawn.begin(), drawn.end()));
  }

  Kind kind() const override { return Kind::opaque; }

 private:
  const Statistic::Function& function_;
  std::vector<Values> columns_;
};

}  // namespace restrap
