#include "io/delimited/delimited.hpp"
#include "io/xlsx/workbook.hpp"
#include "restrap/internal/fail.hpp"

namespace restrap {
namespace {

void refuse_other_formats(const Bytes& bytes) {
  using Format = std::pair<std::string_view, std::string_view>;
  constexpr std::string_view kFrame = "Save it as CSV";
  constexpr std::string_view kUnpack = "Unpack it into standard input, or pack it with gzip";
  for (const auto& [signature, format] : std::initializer_list<std::pair<std::string_view, Format>>{
           {"PAR1", {"a Parquet file", kFrame}},
           {{"ARROW1\0\0", 8}, {"an Arrow file", kFrame}},
           {"\xD0\xCF\x11\xE0",
            {"an old xls workbook, or one with a password", "Save it as plain xlsx or CSV"}},
           {"\x28\xB5\x2F\xFD", {"packed with zstd", kUnpack}},
           {"\3757zXZ", {"packed with xz", kUnpack}},
           {"BZh91AY", {"packed with bzip2", kUnpack}},
           {"%PDF-", {"a PDF file", "Save the table as CSV"}}}) {
    if (bytes.starts_with(signature)) {
      fail_as(format.second == kFrame ? "frame-format" : "input", "{} is {}. {}.", bytes.source(),
              format.first, format.second);
    }
  }
}

Table read_file(const File& file, const Request& request) {
  if (file.decimal && file.decimal != '.' && file.decimal != ',') {
    fail("The decimal mark must be a point or a comma.");
  }
  Bytes bytes(file.path, file.poll);
  refuse_other_formats(bytes);
  const bool is_zip = bytes.starts_with("PK\3\4");
  return is_zip ? read_workbook(bytes, file, request) : read_delimited(bytes, file, request);
}

}  // namespace

Data::Data(File file) : source_(std::move(file)), reader_(read_file) {}

}  // namespace restrap
