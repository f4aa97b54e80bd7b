#include "bindings.hpp"
#include "restrap/restrap.hpp"

namespace restrap::python {

std::function<void(double)> progress_to(nb::handle show) {
  return [show](double share_done) {
    const nb::gil_scoped_acquire python;
    if (PyErr_CheckSignals() != 0) throw nb::python_error();
    if (!show.is_none()) show(share_done);
  };
}

}  // namespace restrap::python

NB_MODULE(_core, module) {
  using namespace restrap::python;
  // Arrays that a caller's function keeps until the interpreter ends are no leak.
  nb::set_leak_warnings(false);
  const nb::exception<restrap::Error> error(module, "Error", PyExc_ValueError);
  error.attr("__module__") = "restrap";
  error.attr("__doc__") = "Bad data, a bad formula or bad options.";
  module.attr("version") = restrap::version();
  bind_record(module);
  bind_verbs(module);
  bind_learners(module);
  bind_scipy(module);
  bind_cluster(module);
  bind_partitions(module);
}
