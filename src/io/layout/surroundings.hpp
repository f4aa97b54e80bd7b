#pragma once

#include <span>

#include "data/table/table.hpp"
#include "io/layout/text_row.hpp"

// Titles, settings and notes, which exports put above and below their table.
namespace restrap {

/// Whether it starts as such lines do: "!Series", "* Chemistry", "[Results]", "Source: ONS".
bool is_marked_as_note(const TextRow& row);

/// The places in `kept`, from `top` and before `end`, of the rows that make the table.
struct Bounds {
  size_t top;
  size_t end;
};

/// `kept` lists the rows that are not blank, comments or ruled lines. Where nothing shows that some
/// of them lie outside the table, it has them all.
Bounds bounds_of_table(std::span<const TextRow> rows, std::span<const size_t> kept,
                       const Request& request);

}  // namespace restrap
