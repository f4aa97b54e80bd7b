#pragma once

#include "data/formula/syntax.hpp"
#include "data/table/table.hpp"
#include "restrap/error.hpp"
#include "verb/options/job.hpp"

namespace restrap {

struct NoCompleteRows : Error {
  using Error::Error;
};

/// Warns that the rows are dropped from `formula`, or refuses if the settings say so.
void report_missing(const MissingRows& missing, const Table& table, std::string_view formula,
                    Job& job);

/// The missing rows, and those with a count of 0.
MissingRows unused_rows(MissingRows missing, const Table& table, const Options& options);

/// A row expression's values, which must be finite in the rows that are used.
Values finite_values(const Syntax& expression, std::string_view formula, const Table& table,
                     const MissingRows& unused, Job& job);

}  // namespace restrap
