#include "bindings.hpp"
#include "restrap/restrap.hpp"
#include "support/time_left.hpp"

namespace restrap::python {
namespace {

void raise_with_keywords(const std::exception_ptr& thrown, void* type) {
  try {
    std::rethrow_exception(thrown);
  } catch (const Error& error) {
    if (PyErr_CheckSignals() != 0)
      return;  // Ctrl-C ends a pipe's writer too, which looks like bad data
    const nb::object spell = nb::module_::import_("restrap._spelling").attr("with_keywords");
    PyErr_SetObject(static_cast<PyObject*>(type), call(spell, error.what()).ptr());
  }
}

}  // namespace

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
