#include "bindings.hpp"
#include "restrap/bindings.hpp"
#include "restrap/restrap.hpp"

namespace restrap::python {
namespace {

void raise_with_keywords(const std::exception_ptr& thrown, void* type) {
  try {
    std::rethrow_exception(thrown);
  } catch (const Error& error) {
    if (PyErr_CheckSignals() != 0)
      return;  // Ctrl-C ends a pipe's writer too, which looks like bad data
    const char* advice = error.code() != "needs-all-rows"
                             ? ""
                             : " Or call .compute() first, on the columns or on a sample; client= "
                               "then still shares the work.";
    if (error.code() == "frame-format")
      advice = " Or read it with pandas, Polars or Arrow, and pass the table.";
    PyErr_SetString(static_cast<PyObject*>(type), (with_keywords(error.text()) + advice).c_str());
  }
}

}  // namespace

std::string with_keywords(std::string_view text) {
  return with_options_spelled(text, [](std::string_view option, std::string_view value) {
    std::string keyword(option);
    std::ranges::replace(keyword, '-', '_');
    const auto known = std::ranges::find(option_table(), option, &OptionInfo::name);
    if (known != option_table().end() && known->value.empty()) return keyword + "=True";
    const bool is_bare = value.find_first_not_of("0123456789.e-") == std::string_view::npos ||
                         value.starts_with('\'') || value == "COLUMN" || value == "SHEET";
    return is_bare ? fmt::format("{}={}", keyword, value)
                   : fmt::format("{}=\"{}\"", keyword, value);
  });
}

void handle_signals() {
  const Locked python;
  if (PyErr_CheckSignals() != 0) throw nb::python_error();
}

std::function<void(double)> progress_to(nb::handle show) {
  return [show](double share_done) {
    const Locked python;
    handle_signals();
    if (!show.is_none()) call(show, share_done);
  };
}

}  // namespace restrap::python

NB_MODULE(_core, module) {
  using namespace restrap::python;
  // Arrays that a caller's function keeps until the interpreter ends are no leak.
  nb::set_leak_warnings(false);
  PyObject* const error = PyErr_NewExceptionWithDoc(
      "restrap.Error", "Bad data, a bad formula or bad options.", PyExc_ValueError, nullptr);
  module.attr("Error") = nb::handle(error);
  nb::register_exception_translator(raise_with_keywords, error);
  module.attr("version") = restrap::version();
  module.def("time_left_text", restrap::time_left_text);
  module.def("long_run_notice", restrap::long_run_notice);
  bind_record(module);
  bind_tables(module);
  bind_verbs(module);
  bind_learners(module);
  bind_scipy(module);
  bind_cluster(module);
  bind_partitions(module);
}
