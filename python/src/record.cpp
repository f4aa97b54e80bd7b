#include <map>

#include "fields.hpp"
#include "restrap/report.hpp"

namespace restrap::python {
namespace {

std::string render(const Record& record, std::string_view form) {
  static const std::map<std::string_view, std::string (*)(const Record&)> kForms = {
      {"text", to_text},
      {"json", to_json},
      {"csv", to_csv},
      {"svg", to_svg},
      {"html", [](const Record& whole) { return to_html(whole, ""); }},
      {"folds", folds_csv},
      {"predictions", predictions_csv}};
  return without_gil([&] { return kForms.at(form)(record); });
}

nb::list warnings_of(const Record& record) {
  nb::list all;
  for (const Warning& each : record.warnings)
    all.append(nb::make_tuple(each.code, with_keywords(each.text)));
  return all;
}

}  // namespace

void bind_record(nb::module_& module) {
  nb::class_<Record>(module, "Record")
      .def_prop_ro("has_folds", [](const Record& record) { return record.held_out.has_value(); })
      .def("render", render)
      .def("warnings", warnings_of)
      .def("objects", nb::overload_cast<const Record&, nb::handle>(objects_of))
      .def("result", [](const Record& record, size_t index,
                        nb::handle make) { return objects_of(record.results.at(index), make); })
      .def("columns", columns_of)
      .def("replicates", [](const Record& record, size_t index) {
        return numpy_copy(record.results.at(index).replicates);
      });
}

}  // namespace restrap::python
