#include "data/table/table.hpp"

#include <sys/mman.h>
#include <unistd.h>

#include <array>
#include <cmath>
#include <cstdlib>
#include <fstream>

#include "base/support/text.hpp"
#include "data/table/other_columns.hpp"
#include "data/table/times.hpp"
#include "io/packing.hpp"
#include "restrap/error.hpp"

namespace restrap {
namespace {

void require(bool holds) {
  if (!holds) std::abort();
}

void require_printable(std::string_view message) {
  for (const std::string_view line : split(message, '\n')) require(printable(line) == line);
}

void check_table(const Table& table) {
  for (const std::string& note : table.notes) require_printable(note);
  for (size_t index = 0; index < table.names().size(); ++index) {
    const TableColumn& column = table.column(index);
    require(column.numbers.empty() || column.numbers.size() == table.rows());
    require(column.labels.codes.empty() || column.labels.codes.size() == table.rows());
    require(column.remainders.empty() || column.remainders.size() == table.rows());
    for (const double number : column.numbers) require(!std::isinf(number));
    for (const uint32_t code : column.labels.codes) {
      require(code == Labels::kMissing || code < column.labels.levels.size());
    }
  }
  for (const OtherColumn& other : table.others()) {
    require(other.head().numbers.size() == std::min(table.rows(), OtherColumn::kHeadRows));
    require(other.whole() == nullptr || other.whole()->codes.size() == table.rows());
    times_in(other.head());
  }
  if (table.names().empty()) return;
  if (!table.column(size_t{0}).labels.codes.empty()) times_of_levels(table, table.names()[0]);
  table.numbers(table.names().back());
}

// Any other part of a workbook, in place of a sound one.
testing::Parts workbook_with(unsigned part, std::string_view text) {
  constexpr std::array kParts = {"xl/workbook.xml", "xl/_rels/workbook.xml.rels", "xl/styles.xml",
                                 "xl/sharedStrings.xml"};
  testing::Parts parts = testing::workbook(
      R"(<row><c t="s"><v>0</v></c><c t="s"><v>1</v></c></row><row><c s="1"><v>45352</v></c><c s="2"><v>0.5</v></c></row>)");
  parts[kParts[part % kParts.size()]] = text;
  return parts;
}

// The first byte chooses the request and the packing, and the rest is the file.
void read_table(unsigned choice, std::string_view bytes) {
  static const std::string kPath = "/proc/self/fd/" + std::to_string(memfd_create("table", 0));
  static const std::array<Request, 4> kRequests = {
      Request{.uses = {}, .all_either = true},
      Request{.uses = {{"a"}, {"b", Request::View::labels}},
              .keeps_whole = [](std::string_view name) { return name == "id"; }},
      Request{.uses = {{"a"}, {"b"}}, .uneven_columns = true},
      Request{.uses = {}, .first_as_labels = true, .all_numbers = true}};
  File file = {kPath};
  const unsigned form = choice / kRequests.size() % 8;
  if (form == 1) file.decimal = ',';
  if (form == 2) file.encoding = "shift_jis";
  if (form == 3) {
    testing::write_zip(kPath, testing::workbook(bytes));
  } else if (form == 4) {
    testing::write_zip(kPath, workbook_with(choice / 32, bytes));
  } else {
    std::ofstream(kPath, std::ios::binary) << bytes;
  }
  Data data(file);
  if (form == 5) data.na = {"-99", "x"};
  try {
    check_table(load_table(data, kRequests[choice % kRequests.size()]));
  } catch (const Error& error) {
    require_printable(error.what());
  }
}

}  // namespace
}  // namespace restrap

// NOLINTNEXTLINE(readability-identifier-naming): libFuzzer's name
extern "C" int LLVMFuzzerTestOneInput(const char* data, size_t size) {
  if (size > 0) restrap::read_table(static_cast<unsigned char>(data[0]), {data + 1, size - 1});
  return 0;
}
