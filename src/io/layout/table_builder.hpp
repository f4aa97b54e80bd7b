#pragma once

#include <array>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "data/table/column_builder.hpp"
#include "io/delimited/tokenizer.hpp"
#include "io/layout/body_rows.hpp"
#include "io/layout/header.hpp"
#include "io/layout/spare_cells.hpp"
#include "io/layout/totals.hpp"

namespace restrap {

/// Makes a table of a file's rows. It holds back the first, to find the header and how numbers
/// are written, and the last, to find totals.
class TableBuilder {
 public:
  struct Origin {
    std::string source;
    std::optional<Separator> separator{};  ///< none for a worksheet
    std::optional<char> decimal{};
    uint64_t expected_bytes = 0;
  };

  /// What a worksheet says besides its cells' text. Columns count from 0.
  struct Layout {
    struct Merge {
      size_t column;
      size_t first_line;
      size_t last_line;
    };
    /// A formula with an error for its value, or with none.
    struct Fault {
      size_t column;
      size_t line;
    };
    std::vector<Merge> merges;
    std::vector<Fault> faults;
    std::set<size_t> columns_of_seconds;
  };

  TableBuilder(Origin origin, const Request& request);

  /// Leaves some other row in its place.
  void add(TextRow& row);
  Table finish(const Layout& layout = {});

 private:
  static constexpr size_t kHeldBack = 12;

  void start();
  void choose_columns(std::span<const StyleEvidence> evidence);
  void choose_styles(std::span<const StyleEvidence> evidence);
  void choose_others();
  bool blanks_are_missing() const;
  void check_replicates(std::span<const StyleEvidence> evidence) const;
  void note_what_is_above();
  void note(std::span<const size_t> cells, std::string_view what);
  void hold(TextRow& row);
  void keep(const TextRow& row);
  void keep_last_rows();
  void apply(const Layout& layout);

  Origin origin_;
  const Request& request_;
  std::vector<TextRow> first_rows_;
  size_t first_size_ = 0;
  size_t plain_rows_ = 0;  ///< among them, since the last that looks like a setting
  std::array<TextRow, kHeldBack> last_rows_;
  size_t held_ = 0;

  Frame frame_;
  std::optional<BodyRows> body_;  ///< set once the first rows have been read
  std::optional<Totals> totals_;
  std::vector<ColumnBuilder> builders_;  ///< one for each cell of a row
  std::vector<size_t> columns_;          ///< the cells that are the table's columns
  std::vector<size_t> wanted_;           ///< those of them that are kept
  std::vector<std::string> names_;
  bool sets_row_names_aside_ = false;
  SpareCells spare_;
  std::vector<uint32_t> lines_;
  std::vector<std::string> notes_;
};

}  // namespace restrap
