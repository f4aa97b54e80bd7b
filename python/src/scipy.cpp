// What restrap.scipy asks of the core. A matrix has a row for each value of the statistic.
#include "bindings.hpp"
#include "engine/replicates.hpp"
#include "method/comparison.hpp"
#include "procedure/given_replicates.hpp"
#include "route/observed.hpp"
#include "scheme/index_draws.hpp"

namespace restrap::python {
namespace {

using Matrix = Array<const double, 2>;
using Indices = Array<int64_t, 2>;

std::span<const double> row_of(const Matrix& matrix, size_t row) {
  return span_of(matrix).subspan(row * matrix.shape(1), matrix.shape(1));
}

nb::tuple bootstrap_formula(const std::string& formula, const Array<const double>& values,
                            uint64_t seed, size_t count, bool wants_acceleration) {
  Progress progress(progress_to(nb::none()), {});
  const Definition definition{Statistic(formula)};
  const auto [replicates, acceleration] = without_gil([&] {
    const std::vector columns(definition.arguments().size(), Values(span_of(values)));
    const auto plan = plan_for(definition, {columns, Design(values.size())});
    return std::tuple(
        count > 0 ? resample(*plan, Key(seed), count, false, Workers(0, progress)) : Replicates(),
        wants_acceleration ? jackknife_of(leave_one_out(*plan, true, progress)).acceleration : 0);
  });
  return nb::make_tuple(numpy_copy(replicates.values), acceleration);
}

nb::object accelerations(const std::vector<Matrix>& samples, const Array<const double>& estimates,
                         double epsilon) {
  std::vector<double> found;
  for (size_t row = 0; row < estimates.size(); ++row) {
    std::vector<std::span<const double>> values_without;
    for (const Matrix& sample : samples) values_without.push_back(row_of(sample, row));
    found.push_back(acceleration_from(values_without, estimates(row), epsilon));
  }
  return numpy_copy(found);
}

// Each row has the low end, the high end, the standard error and whether the ends are defined.
nb::object intervals(std::string_view method, const Matrix& replicates,
                     const Array<const double>& estimates, const Array<const double>& accelerations,
                     double level, int alternative, double epsilon) {
  std::vector<double> found;
  without_gil([&] {
    for (size_t row = 0; row < estimates.size(); ++row) {
      const GivenInterval one =
          interval_from(method, row_of(replicates, row), estimates(row), accelerations(row),
                        {level, static_cast<Alternative>(alternative)}, epsilon);
      found.insert(found.end(), {one.low, one.high, one.error, one.is_defined ? 1.0 : 0.0});
    }
  });
  return numpy_copy(found.data(), {estimates.size(), 4});
}

nb::object p_values(const Matrix& null, const Array<const double>& observed, bool is_exact,
                    int alternative, double epsilon, const Array<const double>& roundings) {
  std::vector<double> found;
  without_gil([&] {
    for (size_t row = 0; row < observed.size(); ++row) {
      found.push_back(
          p_values_from(row_of(null, row), observed(row), is_exact, epsilon, roundings(row))
              .p(static_cast<Alternative>(alternative), true));
    }
  });
  return numpy_copy(found);
}

nb::object roundings(const Matrix& values, double epsilon) {
  std::vector<double> found(values.shape(0));
  for (size_t row = 0; row < found.size(); ++row) {
    found[row] = relative_rounding(row_of(values, row), epsilon);
  }
  return numpy_copy(found);
}

}  // namespace

void bind_scipy(nb::module_& module) {
  using namespace nb::literals;
  const auto unlocked = nb::call_guard<Unlocked>();
  const auto fill = [](auto& draws, const Indices& out) { draws.next(span_of(out)); };
  nb::class_<BootstrapIndices>(module, "BootstrapIndices")
      .def("__init__",
           [](BootstrapIndices* self, size_t size, uint64_t seed, size_t sample, uint64_t first) {
             new (self) BootstrapIndices(size, Key(seed).child(sample), first);
           })
      .def(
          "fill", [fill](BootstrapIndices& self, const Indices& out) { fill(self, out); },
          "out"_a.noconvert(), unlocked);
  nb::class_<PermutationIndices>(module, "PermutationIndices")
      .def("__init__",
           [](PermutationIndices* self, int moves, const std::vector<size_t>& sizes, uint64_t seed,
              double most) {
             new (self) PermutationIndices(static_cast<PermutationIndices::Moves>(moves), sizes,
                                           Key(seed), most);
           })
      .def_prop_ro("is_exact", &PermutationIndices::is_exact)
      .def_prop_ro("arrangements", &PermutationIndices::arrangements)
      .def(
          "fill", [fill](PermutationIndices& self, const Indices& out) { fill(self, out); },
          "out"_a.noconvert(), unlocked);
  module.def(
      "fill_leave_out",
      [](size_t first, const Indices& out) {
        leave_out_indices(out.shape(1) + 1, first, span_of(out));
      },
      "first"_a, "out"_a.noconvert());
  module.def("bootstrap_formula", bootstrap_formula);
  module.def("accelerations", accelerations);
  module.def("intervals", intervals);
  module.def("p_values", p_values);
  module.def("roundings", roundings);
}

}  // namespace restrap::python
