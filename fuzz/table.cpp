#include "table/table.hpp"

#include <sys/mman.h>
#include <unistd.h>

#include <array>
#include <cmath>
#include <cstdlib>
#include <fstream>

#include "restrap/error.hpp"
#include "support/text.hpp"
#include "table/packing.hpp"
#include "table/times.hpp"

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
    for (const double number : column.numbers) require(!std::isinf(number));
    for (const uint32_t code : column.labels.codes) {
      require(code == Labels::kMissing || code < column.labels.levels.size());
    }
  }
  if (table.names().empty()) return;
  if (!table.column(size_t{0}).labels.codes.empty()) times_of_levels(table, table.names()[0]);
  table.numbers(table.names().back());
}

// The first byte chooses the request and the packing, and the rest is the file.
void read_table(unsigned choice, std::string_view bytes) {
  static const std::string kPath = "/proc/self/fd/" + std::to_string(memfd_create("table", 0));
  static const std::array<Request, 4> kRequests = {
      Request{.uses = {}, .all_either = true},
      Request{.uses = {{"a"}, {"b", Request::View::labels}}},
      Request{.uses = {{"a"}, {"b"}}, .uneven_columns = true},
      Request{.uses = {}, .first_as_labels = true, .all_numbers = true}};
  File file = {kPath};
  const unsigned form = choice / kRequests.size() % 8;
  if (form == 1) file.decimal = ',';
  if (form == 2) file.encoding = "shift_jis";
  if (form == 3) {
    testing::write_zip(kPath, testing::workbook(bytes));
  } else {
    std::ofstream(kPath, std::ios::binary) << bytes;
  }
  try {
    check_table(load_table(file, kRequests[choice % kRequests.size()]));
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
