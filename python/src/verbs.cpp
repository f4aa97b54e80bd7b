#include "restrap/verbs.hpp"

#include <map>

#include "arguments.hpp"
#include "support/fail.hpp"
#include "support/text.hpp"
#include "table/table.hpp"

namespace restrap::python {
namespace {

struct Call {
  std::vector<Data> data;
  Statistics statistics;
  Options options;

  std::vector<std::string> formulas() const {
    std::vector<std::string> all;
    for (const Statistic& each : statistics.list) all.push_back(each.name());
    return all;
  }
};

const std::map<std::string_view, Record (*)(const Call&)> kVerbs = {
    {"ci", [](const Call& c) { return ci(c.data.at(0), c.statistics, c.options); }},
    {"compare",
     [](const Call& c) {
       return c.data.size() == 2 ? compare_tables(c.data[0], c.data[1], c.statistics, c.options)
                                 : compare(c.data.at(0), c.statistics, c.options);
     }},
    {"test", [](const Call& c) { return test(c.data.at(0), c.statistics, c.options); }},
    {"jackknife", [](const Call& c) { return jackknife(c.data.at(0), c.statistics, c.options); }},
    {"features", [](const Call& c) { return features(c.data.at(0), c.options); }},
    {"regress", [](const Call& c) { return regress(c.data.at(0), c.formulas().at(0), c.options); }},
    {"cv", [](const Call& c) { return cv(c.data.at(0), c.formulas(), c.options); }},
    {"simulate", [](const Call& c) {
       return c.data.empty() ? simulate(c.statistics, c.options)
                             : simulate(c.data[0], c.statistics, c.options);
     }}};

Record run(std::string_view verb, const nb::list& sources, const nb::list& statistics,
           const nb::dict& keywords) {
  Arguments arguments;
  Call call{{}, statistics_from(statistics), arguments.options(keywords)};
  for (const nb::handle source : sources) call.data.push_back(arguments.data(source));
  return without_gil([&] { return kVerbs.at(verb)(call); });
}

nb::list describe_options(std::string_view verb) {
  nb::list all;
  for (const OptionInfo& option : option_table()) {
    if (!verb.empty() && !option.applies_to(verb)) continue;
    all.append(nb::make_tuple(keyword_of(option), option.value, option.help));
  }
  return all;
}

std::optional<char> one_character(std::string_view option, const std::optional<std::string>& text) {
  if (text && text->size() != 1)
    fail("{} must be one character, not {}.", option, in_quotes(*text));
  return text ? std::optional(text->front()) : std::nullopt;
}

void make_file(File* file, const nb::bytes& path, const std::optional<std::string>& sep,
               const std::optional<std::string>& decimal,
               const std::optional<std::string>& encoding,
               const std::optional<std::string>& sheet) {
  new (file) File{std::string(path.c_str(), path.size()), one_character("sep", sep),
                  one_character("decimal", decimal), encoding.value_or(""), sheet.value_or("")};
}

// Every column of a file, as numbers or as text, for a caller's function or model.
nb::dict read_columns(const File& file) {
  const Table table =
      without_gil([&] { return load_table(file, {.uses = {}, .all_either = true}); });
  nb::dict columns;
  for (const std::string& name : table.names()) {
    const TableColumn& column = table.column(name);
    if (!column.first_text) {
      columns[nb::cast(name)] = numpy_copy(column.numbers);
      continue;
    }
    const nb::object levels = nb::cast(column.labels.levels);
    nb::list texts;
    for (const uint32_t code : column.labels.codes) {
      texts.append(code == Labels::kMissing ? nb::none() : nb::object(levels[code]));
    }
    columns[nb::cast(name)] = texts;
  }
  return columns;
}

}  // namespace

void bind_verbs(nb::module_& module) {
  using namespace nb::literals;
  nb::class_<File>(module, "File")
      .def("__init__", make_file, "path"_a, "sep"_a = nb::none(), "decimal"_a = nb::none(),
           "encoding"_a = nb::none(), "sheet"_a = nb::none())
      .def("read", read_columns);
  module.def("run", run);
  module.def("options", describe_options);
}

}  // namespace restrap::python
