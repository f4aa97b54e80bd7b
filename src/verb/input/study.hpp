#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "statistic/definition.hpp"
#include "verb/input/layout.hpp"
#include "verb/input/table_clues.hpp"
#include "verb/options/job.hpp"

namespace restrap {

/// The rows of one level of --by, or all of them, ready for one statistic.
struct Group {
  std::optional<std::string> label;
  size_t level;  ///< its place among the labels, whichever groups a statistic leaves empty
  Layout layout;
  std::vector<Values> columns;

  Sample sample() const { return {columns, layout.design}; }
};

/// The same rows, or those at the places that it `keeps`, in the order that another design needs.
Group rearranged(const Group& group, const DesignColumns& design,
                 const std::vector<bool>& keeps = {});

/// A table together with the statistics and the design that a verb applies to it.
class Study {
 public:
  Study(const Data& data, const Statistics& statistics, Job& job);
  Study(const Study&) = delete;
  Study& operator=(const Study&) = delete;

  const Table& table() const { return table_; }
  const DesignColumns& design_columns() const { return design_columns_; }
  const TableClues& clues() const { return *clues_; }
  const std::vector<Definition>& definitions() const { return definitions_; }

  /// The statistic's complete rows, by group in the order of the input. Rows that it cannot use
  /// are dropped with a warning, or refused.
  std::vector<Group> groups(const Definition& definition) const;

 private:
  std::string choose_bare_column(const Request& taken);
  std::vector<Group> row_groups(const Definition& definition) const;
  MissingRows incomplete_rows(const Definition& definition) const;
  std::vector<Values> argument_values(const Definition& definition,
                                      const MissingRows& missing) const;

  Job& job_;
  std::vector<Definition> definitions_;
  Request request_;
  Table table_;
  DesignColumns design_columns_;
  std::optional<TableClues> clues_;
};

/// The rough work of one resample of so many rows, as a number of rows of a sum.
double cost_of_resample(const Definition& definition, size_t rows);

/// A result with its names and size filled in.
Result result_for(const Definition& definition, const Group& group);

}  // namespace restrap
