#include <cmath>

#include "arguments.hpp"
#include "restrap/bindings.hpp"
#include "restrap/error.hpp"

namespace restrap::python {
namespace {

void make_file(File* file, const nb::bytes& path, std::optional<std::string_view> sep,
               std::optional<std::string_view> decimal, const std::string& encoding,
               const std::string& sheet) {
  new (file) File{std::string(path.c_str(), path.size()),
                  sep ? std::optional(separator_from(*sep)) : std::nullopt,
                  decimal ? std::optional(decimal_from(*decimal)) : std::nullopt,
                  encoding,
                  sheet,
                  handle_signals};
}

nb::list exact_numbers(const FileColumn& column) {
  const auto whole = [](double value) { return nb::int_(nb::float_(value)); };
  nb::list numbers;
  for (size_t row = 0; row < column.numbers.size(); ++row) {
    const double value = column.numbers[row];
    const double remainder = column.remainders[row];
    const bool is_long = std::abs(value) >= 0x1p53;
    numbers.append(is_long ? whole(value) + whole(remainder) : nb::object(nb::float_(value)));
  }
  return numbers;
}

nb::object cells_of(const FileColumn& column) {
  if (!column.refusal.empty()) return nb::cast(with_keywords(column.refusal));
  if (!column.remainders.empty()) return exact_numbers(column);
  if (!column.numbers.empty()) return numpy_copy(column.numbers);
  const nb::object levels = nb::cast(column.levels);
  nb::list texts;
  for (const uint32_t code : column.codes)
    texts.append(code < column.levels.size() ? nb::object(levels[code]) : nb::none());
  return texts;
}

// A column that cannot be used has the reason in its place.
nb::tuple columns_of_file(nb::handle source) {
  const Data data = Arguments().data(source);
  const auto [rows, all] = without_gil([&] { return read_columns(data); });
  nb::dict columns;
  for (const FileColumn& column : all) columns[nb::cast(column.name)] = cells_of(column);
  return nb::make_tuple(rows, columns);
}

// Each row's place among the distinct rows of bytes, and the first row of each of those.
nb::tuple factorize(const Array<const uint8_t, 2>& rows) {
  const auto* bytes = reinterpret_cast<const char*>(rows.data());
  std::vector<int32_t> places(rows.shape(0));
  std::vector<int64_t> firsts;
  without_gil([&, width = rows.shape(1)] {
    Dictionary distinct;
    for (size_t row = 0; row < places.size(); ++row) {
      places[row] = static_cast<int32_t>(distinct.number({bytes + row * width, width}));
      if (distinct.size() > firsts.size()) firsts.push_back(static_cast<int64_t>(row));
    }
  });
  return nb::make_tuple(numpy_copy(places), numpy_copy(firsts));
}

}  // namespace

void bind_tables(nb::module_& module) {
  using namespace nb::literals;
  nb::class_<File>(module, "File")
      .def("__init__", make_file, "path"_a, "sep"_a = nb::none(), "decimal"_a = nb::none(),
           "encoding"_a = "", "sheet"_a = "");
  module.def("read_columns", columns_of_file);
  module.def("factorize", factorize);
}

}  // namespace restrap::python
