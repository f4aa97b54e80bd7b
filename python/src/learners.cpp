#include "arguments.hpp"
#include "restrap/learner.hpp"

namespace restrap::python {
namespace {

template <class T>
std::vector<T> vector_of(nb::handle array) {
  const auto values = nb::cast<Array<const T>>(array);
  return {values.data(), values.data() + values.size()};
}

// From (name, what it predicts, function).
Learner learner_from(nb::handle given) {
  return {nb::cast<std::string>(given[0]), static_cast<Learner::Predicts>(nb::cast<int>(given[1])),
          [function = nb::handle(given[2])](const Fold& fold) {
            const Locked python;
            const nb::object made = call(function, numpy_copy(fold.train), numpy_copy(fold.test),
                                         numpy_copy(fold.response), fold.classes);
            return Predictions{vector_of<double>(made[0]), vector_of<double>(made[1])};
          }};
}

Record cv_learners(nb::handle source, const std::string& response, const nb::list& given,
                   const nb::dict& keywords, const nb::list& pairs) {
  Arguments arguments;
  const Data data = arguments.data(source);
  const Options options = arguments.options(keywords);
  std::vector<Learner> learners;
  for (const nb::handle each : given) learners.push_back(learner_from(each));
  std::vector<Split> made;
  for (const nb::handle pair : pairs)
    made.push_back({vector_of<uint32_t>(pair[0]), vector_of<uint32_t>(pair[1])});
  return without_gil([&] { return cv(data, response, learners, options, made); });
}

Splits make_splits(nb::handle source, const std::string& response, const nb::dict& keywords,
                   bool has_classes) {
  Arguments arguments;
  const Data data = arguments.data(source);
  const Options options = arguments.options(keywords);
  return without_gil([&] { return splits(data, response, options, has_classes); });
}

}  // namespace

void bind_learners(nb::module_& module) {
  nb::class_<Splits>(module, "Splits")
      .def_ro("size", &Splits::size)
      .def_ro("seed", &Splits::seed)
      .def("at", [](const Splits& all, size_t index) {
        const Split split = all.at(index);
        return nb::make_tuple(numpy_copy(split.train), numpy_copy(split.test));
      });
  module.def("splits", make_splits);
  module.def("cv_learners", cv_learners);
}

}  // namespace restrap::python
