#pragma once

#include <nanobind/nanobind.h>
#include <nanobind/ndarray.h>
#include <nanobind/stl/optional.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/string_view.h>
#include <nanobind/stl/vector.h>

#include <algorithm>
#include <functional>
#include <numeric>
#include <span>

#include "interpreter.hpp"

namespace restrap::python {

namespace nb = nanobind;

template <class T, size_t Dimensions = 1>
using Array = nb::ndarray<T, nb::ndim<Dimensions>, nb::c_contig, nb::device::cpu>;

template <class... Traits>
auto span_of(const nb::ndarray<Traits...>& array) {
  return std::span(array.data(), array.size());
}

/// A NumPy array with memory of its own, which Python may keep or change. NumPy would let go of the
/// GIL to make the copy.
template <class T>
nb::object numpy_copy(const T* values, std::initializer_list<size_t> shape) {
  const size_t size = std::accumulate(shape.begin(), shape.end(), size_t{1}, std::multiplies());
  T* const copy = new T[size];
  const nb::capsule owner(copy, [](void* held) noexcept { delete[] static_cast<T*>(held); });
  std::copy_n(values, size, copy);
  return nb::ndarray<nb::numpy, T>(copy, shape, owner).cast();
}

template <class Values>
nb::object numpy_copy(const Values& values) {
  return numpy_copy(values.data(), {values.size()});
}

/// A message of the core, with test_stat="rank" for ⟦test-stat=rank⟧ and exact=True for ⟦exact⟧.
std::string with_keywords(std::string_view text);

/// Lets Python handle signals, such as Ctrl-C, from a thread that need not hold the GIL.
void handle_signals();

/// Does that, and then calls `show` unless it is None.
std::function<void(double)> progress_to(nb::handle show);

void bind_record(nb::module_& module);
void bind_tables(nb::module_& module);
void bind_verbs(nb::module_& module);
void bind_learners(nb::module_& module);
void bind_scipy(nb::module_& module);
void bind_cluster(nb::module_& module);
void bind_partitions(nb::module_& module);

}  // namespace restrap::python
