#include "verb/input/usable_rows.hpp"

#include <algorithm>
#include <cmath>

#include "base/simd/reductions.hpp"
#include "base/support/text.hpp"
#include "data/formula/row_values.hpp"
#include "restrap/internal/fail.hpp"

namespace restrap {

void report_missing(const MissingRows& missing, const Table& table, std::string_view formula,
                    Job& job) {
  if (!missing.any()) return;
  size_t dropped = 0;
  size_t first = 0;
  for (size_t row = table.rows(); row-- > 0;) {
    dropped += missing.has(row) ? 1 : 0;
    first = missing.has(row) ? row : first;
  }
  const std::string subject = printable(formula);
  if (!job.settings.drops_missing) {
    fail("A value that {} needs is missing in {}, and ⟦missing⟧ is error.", subject,
         table.place(first));
  }
  if (dropped == table.rows()) {
    throw NoCompleteRows(fmt::format("Every row lacks a value that {} needs.", subject));
  }
  job.record.warnings.push_back(
      {"missing",
       fmt::format("{}: dropped {} of {} for a missing value, the first in {}. That is fair only "
                   "if values are missing by chance; ⟦missing=error⟧ refuses such rows.",
                   subject, with_commas(static_cast<double>(dropped)),
                   counted(static_cast<double>(table.rows()), "row"), table.place(first))});
}

MissingRows unused_rows(MissingRows missing, const Table& table, const Options& options) {
  if (options.counts.empty()) return missing;
  const Values& counts = table.numbers(options.counts);
  std::vector<double> present(counts.begin(), counts.end());
  std::ranges::replace(present, 0.0, kNaN);
  missing.add(Values(std::move(present)));
  return missing;
}

Values finite_values(const Syntax& expression, std::string_view formula, const Table& table,
                     const MissingRows& unused, Job& job) {
  Values values = row_values(expression, table, job.record.warnings);
  if (expression.kind == Syntax::Kind::name || all_finite(values)) return values;
  for (size_t row = 0; row < values.size(); ++row) {
    if (unused.has(row) || std::isfinite(values[row])) continue;
    fail(
        "{} has no finite value in {}. Look for a division by 0, or the log or root of a number "
        "that has none.",
        in_quotes(text_in(formula, expression)), table.place(row));
  }
  return values;
}

}  // namespace restrap
