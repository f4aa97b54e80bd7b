#include <cmath>

#include "arguments.hpp"
#include "restrap/error.hpp"
#include "table/dictionary.hpp"
#include "table/file_options.hpp"
#include "table/table.hpp"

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

nb::list exact_numbers(const TableColumn& column) {
  const auto whole = [](double value) { return nb::int_(nb::float_(value)); };
  nb::list numbers;
  for (size_t row = 0; row < column.numbers.size(); ++row) {
    const double value = column.numbers[row];
    const double remainder = column.remainders[row];
    const bool is_long = std::abs(value) >= kFirstInexactWhole;
    numbers.append(is_long ? whole(value) + whole(remainder) : nb::object(nb::float_(value)));
  }
  return numbers;
}

nb::object texts_of(const Table& table, const std::string& name) {
  try {
    const Labels& labels = table.labels(name);
    const nb::object levels = nb::cast(labels.levels);
    nb::list texts;
    for (const uint32_t code : labels.codes) {
      texts.append(code == Labels::kMissing ? nb::none() : nb::object(levels[code]));
    }
    return texts;
  } catch (const Error& error) {
    return nb::cast(error.what());
  }
}

// A file's number of rows and every column, as numbers or as text, for a caller's function or
// model. A column that cannot be used has the reason in its place.
nb::tuple read_columns(nb::handle source) {
  const Data data = Arguments().data(source);
  const Table table =
      without_gil([&] { return load_table(data, {.uses = {}, .all_either = true}); });
  nb::dict columns;
  for (const std::string& name : table.names()) {
    const TableColumn& column = table.column(name);
    if (column.first_text) {
      columns[nb::cast(name)] = texts_of(table, name);
    } else {
      columns[nb::cast(name)] = column.remainders.empty() ? numpy_copy(column.numbers)
                                                          : nb::object(exact_numbers(column));
    }
  }
  return nb::make_tuple(table.rows(), columns);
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
  module.def("read_columns", read_columns);
  module.def("factorize", factorize);
}

}  // namespace restrap::python
