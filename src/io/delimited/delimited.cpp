#include "io/delimited/delimited.hpp"

#include "io/delimited/separator.hpp"
#include "io/delimited/text_lines.hpp"
#include "io/layout/table_builder.hpp"
#include "io/limits.hpp"

namespace restrap {
namespace {

// Takes Excel's "sep=;" off the text, but for the end of its line.
std::optional<char> take_stated_separator(std::string_view& text) {
  const std::string_view line = text.substr(0, text.find_first_of("\r\n"));
  const std::string_view statement = line.substr(line.starts_with('"') ? 1 : 0);
  if (statement.size() < 5 || !same_ignoring_case(statement.substr(0, 4), "sep=")) return {};
  if (statement[4] == '"' || statement[4] < 0) return {};
  text.remove_prefix(line.size());
  return statement.substr(4, 2) == "\\t" ? '\t' : statement[4];
}

}  // namespace

Table read_delimited(Bytes& bytes, const File& file, const Request& request) {
  constexpr size_t kFirstPieces = 8;
  if (!file.sheet.empty()) fail("⟦sheet⟧ does not apply: {} is not a workbook.", bytes.source());
  TextLines input(bytes, file.encoding);
  std::string text;
  for (size_t piece = 0; piece < kFirstPieces && text.size() < kLongestLine; ++piece) {
    if (!input.append_to(text)) break;
  }
  std::string_view start = text;
  if (start.starts_with("\uFEFF")) start.remove_prefix(3);
  std::optional<char> separator = take_stated_separator(start);
  if (file.sep) separator = file.sep;
  if (!separator) separator = find_separator(start, bytes.source(), request, file.decimal);

  TableBuilder builder({bytes.source(), separator, file.decimal, bytes.expected()}, request);
  Tokenizer tokenizer(*separator, bytes.source(), [&](TextRow& row) { builder.add(row); });
  tokenizer.feed(start);
  for (text = std::string(); input.append_to(text); text.clear()) tokenizer.feed(text);
  tokenizer.finish();
  return builder.finish();
}

}  // namespace restrap
