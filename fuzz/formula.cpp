#include <array>
#include <cstdlib>

#include "data/formula/model_formula.hpp"
#include "data/formula/row_values.hpp"
#include "data/formula/syntax.hpp"
#include "restrap/error.hpp"

namespace restrap {
namespace {

bool has_call(const Syntax& node, size_t length) {
  if (node.begin > node.end || node.end > length) std::abort();
  bool found = node.kind == Syntax::Kind::call;
  for (const Syntax& child : node.children) found = has_call(child, length) || found;
  return found;
}

void parse_and_evaluate(std::string_view formula) {
  static const std::array kNumbers = {1.5, 0.0, -2.0, kNaN};
  static const std::array<std::string, 4> kTexts = {"a", "b", "", "a"};
  if (formula.find('~') != std::string_view::npos) {
    const ModelFormula model{std::string(formula)};
    has_call(model.response.expression, formula.size());
    return;
  }
  const Syntax tree = parse_formula(formula);
  if (has_call(tree, formula.size())) return;
  Request request;
  request_columns(tree, formula, request);
  const Table table = load_table({Column("x", kNumbers), Column("g", kTexts)}, request);
  std::vector<Warning> warnings;
  if (row_values(tree, table, warnings).size() != table.rows()) std::abort();
}

}  // namespace
}  // namespace restrap

// NOLINTNEXTLINE(readability-identifier-naming): libFuzzer's name
extern "C" int LLVMFuzzerTestOneInput(const char* data, size_t size) {
  try {
    restrap::parse_and_evaluate({data, size});
  } catch (const restrap::Error&) {
    // A refusal is the right answer to most inputs.
  }
  return 0;
}
