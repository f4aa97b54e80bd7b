#pragma once

#include "data/formula/classes.hpp"
#include "data/formula/model_formula.hpp"
#include "model/coding.hpp"
#include "verb/input/layout.hpp"
#include "verb/input/reference.hpp"
#include "verb/input/table_clues.hpp"
#include "verb/options/job.hpp"

namespace restrap {

/// A table read for models of one response. All of them get the same complete rows.
class ModelData {
 public:
  ModelData(const Data& data, std::vector<ModelFormula> formulas, Job& job);
  ModelData(const ModelData&) = delete;
  ModelData& operator=(const ModelData&) = delete;

  const Table& table() const { return source_.table; }
  const DesignColumns& design_columns() const { return design_columns_; }
  const TableClues& clues() const { return *clues_; }
  const std::vector<ModelFormula>& formulas() const { return formulas_; }
  /// The rows in use, rising.
  const std::vector<Row>& rows() const { return rows_; }
  /// Each row's name, if there is a sample sheet.
  std::vector<std::string> sample_names() const;

  /// Names the reference level of each category in the first formula.
  std::vector<std::string> reference_notes() const;

  const std::string& response_name() const { return formulas_[0].response.name; }
  /// Whether the response is a category, and so cannot be numbers.
  bool response_is_category() const { return !response_.levels.empty(); }
  bool response_has_two_values() const;

  /// The response at these rows. With `classes` it is taken as classes, whose names go there.
  Response response(std::span<const Row> rows, std::vector<std::string>* classes) const;
  Features features(size_t formula, std::span<const Row> rows, bool every_level) const;

 private:
  struct Source {
    Table table;
    size_t first_feature;  ///< the dot starts at this column
  };
  /// A factor, with its column's place if the dot found it.
  struct Located {
    const ModelFormula::Factor* factor;
    size_t column;
  };
  using LocatedTerms = std::vector<std::vector<Located>>;

  static Source load(const Data& data, std::span<const ModelFormula> formulas, Job& job);
  LocatedTerms locate_terms(const ModelFormula& formula) const;
  const TableColumn* column_of(const Located& located) const;
  bool is_text(const Located& located) const;
  void mark_missing(const Located& located, MissingRows& missing) const;
  void order_levels(const Located& located, FactorValues& factor, NamedReferences& named) const;
  FactorValues values_of(const Located& located, const ModelFormula& formula) const;

  Job& job_;
  std::vector<ModelFormula> formulas_;
  Source source_;
  DesignColumns design_columns_;
  std::optional<TableClues> clues_;
  MissingRows unused_;
  std::vector<Row> rows_;
  FactorValues response_;
  std::vector<std::vector<TermValues>> terms_;
};

}  // namespace restrap
