// What restrap.scipy asks of the core. `Rows` has a row for each value of the statistic.
#include "bindings.hpp"
#include "restrap/bindings.hpp"

namespace restrap::python {
namespace {

using Rows = Array<const double, 2>;
using Places = Array<int64_t, 2>;

std::span<const double> row_of(const Rows& matrix, size_t row) {
  return span_of(matrix).subspan(row * matrix.shape(1), matrix.shape(1));
}

nb::tuple replicates_of(const std::string& formula, const Array<const double>& values,
                        uint64_t seed, size_t count, bool wants_acceleration) {
  const auto [replicates, acceleration] = without_gil([&, show = progress_to(nb::none())] {
    return bootstrap_formula(formula, span_of(values), seed, count, wants_acceleration, show);
  });
  return nb::make_tuple(numpy_copy(replicates), acceleration);
}

nb::object accelerations(const std::vector<Rows>& samples, const Array<const double>& estimates,
                         double epsilon) {
  std::vector<double> found;
  for (size_t row = 0; row < estimates.size(); ++row) {
    std::vector<std::span<const double>> values_without;
    for (const Rows& sample : samples) values_without.push_back(row_of(sample, row));
    found.push_back(acceleration_from(values_without, estimates(row), epsilon));
  }
  return numpy_copy(found);
}

// Each row has the low end, the high end, the standard error and whether the ends are defined.
nb::object intervals(std::string_view method, const Rows& replicates,
                     const Array<const double>& estimates, const Array<const double>& accelerations,
                     double level, int alternative, double epsilon) {
  std::vector<double> found;
  without_gil([&] {
    for (size_t row = 0; row < estimates.size(); ++row) {
      const GivenInterval one = interval_from(method, row_of(replicates, row), estimates(row),
                                              accelerations(row), level, alternative, epsilon);
      found.insert(found.end(), {one.low, one.high, one.error, one.is_defined ? 1.0 : 0.0});
    }
  });
  return numpy_copy(found.data(), {estimates.size(), 4});
}

nb::object p_values(const Rows& null, const Array<const double>& observed, bool is_exact,
                    int alternative, double epsilon, const Array<const double>& roundings) {
  std::vector<double> found;
  without_gil([&] {
    for (size_t row = 0; row < observed.size(); ++row) {
      found.push_back(p_value_from(row_of(null, row), observed(row), is_exact, alternative, epsilon,
                                   roundings(row)));
    }
  });
  return numpy_copy(found);
}

nb::object roundings(const Rows& values, double epsilon) {
  std::vector<double> found(values.shape(0));
  for (size_t row = 0; row < found.size(); ++row) {
    found[row] = relative_rounding(row_of(values, row), epsilon);
  }
  return numpy_copy(found);
}

}  // namespace

void bind_scipy(nb::module_& module) {
  using namespace nb::literals;
  nb::class_<Indices>(module, "Indices")
      .def_ro("is_exact", &Indices::is_exact)
      .def_ro("arrangements", &Indices::arrangements)
      .def(
          "fill", [](Indices& self, const Places& out) { self.fill(span_of(out)); },
          "out"_a.noconvert(), nb::call_guard<Unlocked>());
  module.def("bootstrap_indices", bootstrap_indices);
  module.def("permutation_indices",
             [](int moves, const std::vector<size_t>& sizes, uint64_t seed, double most) {
               return permutation_indices(moves, sizes, seed, most);
             });
  module.def(
      "fill_leave_out",
      [](size_t first, const Places& out) {
        leave_out_indices(out.shape(1) + 1, first, span_of(out));
      },
      "first"_a, "out"_a.noconvert());
  module.def("bootstrap_formula", replicates_of);
  module.def("accelerations", accelerations);
  module.def("intervals", intervals);
  module.def("p_values", p_values);
  module.def("roundings", roundings);
}

}  // namespace restrap::python
