#include "bindings.hpp"
#include "restrap/bindings.hpp"

namespace restrap::python {
namespace {

std::string_view view_of(const nb::bytes& bytes) { return {bytes.c_str(), bytes.size()}; }

nb::object lead_verb(size_t width, nb::handle fetch, nb::handle verb) {
  nb::object record;
  const Fetch fetch_with_gil = [&](size_t count) {
    const Locked python;
    return std::string(view_of(nb::cast<nb::bytes>(call(fetch, count))));
  };
  lead(width, fetch_with_gil, [&] { record = verb(); });
  return record;
}

nb::bytes follow_verb(size_t width, const nb::bytes& history, size_t first, size_t end,
                      nb::handle verb) {
  const std::string outputs = follow(width, view_of(history), first, end, [&] { verb(); });
  return nb::bytes(outputs.data(), outputs.size());
}

}  // namespace

void bind_cluster(nb::module_& module) {
  module.def("lead", lead_verb);
  module.def("follow", follow_verb);
}

}  // namespace restrap::python
