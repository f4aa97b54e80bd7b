#include "model/dataset.hpp"

#include <fmt/format.h>

#include "base/simd/reductions.hpp"
#include "base/support/text.hpp"

namespace restrap {

std::vector<bool> Features::indicators() const {
  std::vector<bool> marks(x.columns());
  for (const Range category : categories) {
    for (size_t j = category.begin; j < category.end; ++j) marks[j] = true;
  }
  return marks;
}

Response Response::at(std::span<const Row> rows) const {
  Response picked{Vector(rows.size()), classes};
  for (size_t i = 0; i < rows.size(); ++i) picked.values[i] = values[rows[i]];
  return picked;
}

double Response::centre() {
  const double mean = classes > 0 ? 0 : total(values) / static_cast<double>(values.size());
  for (double& value : values) value -= mean;
  return mean;
}

void refuse(const Unfit& unfit, std::span<const std::string> names, std::string_view where,
            std::string_view remedy) {
  std::vector<std::string> blamed;
  for (const size_t column : unfit.columns) {
    if (column > 0) blamed.push_back(names[column]);
  }
  if (unfit.cause == Unfit::Cause::separated) {
    throw NoFit(fmt::format(
        "In {}, {} can separate some rows of one class from all of the other, so logistic "
        "regression has no finite fit. Leave out or merge what separates them{}.",
        where, listed(blamed), remedy));
  }
  if (blamed.size() == 1) {
    throw NoFit(fmt::format(
        "In {}, {} never varies, so its effect cannot be estimated. Leave it out, or merge a rare "
        "category with another{}.",
        where, listed(blamed), remedy));
  }
  throw NoFit(fmt::format(
      "In {}, these columns are collinear, so their effects cannot be told apart: {}. Leave one "
      "out, or merge a rare category with another{}.",
      where, listed(blamed), remedy));
}

}  // namespace restrap
