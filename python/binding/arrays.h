// Arrays between Python and the library, without copies.
#pragma once

#include <nanobind/nanobind.h>
#include <nanobind/ndarray.h>
#include <twinlight/twinlight.h>

#include <bit>

namespace twinlight::python {

namespace nb = nanobind;

template <class T>
using Anywhere = nb::ndarray<const T, nb::c_contig>;
template <class T>
using OnHost = nb::ndarray<const T, nb::c_contig, nb::device::cpu>;

/// As items of one or more values each. An absent array has none.
template <class Item, class T, class... Traits>
std::span<const Item> items_of(const nb::ndarray<const T, Traits...>& array) {
  if (!array.is_valid()) return {};
  return {reinterpret_cast<const Item*>(array.data()), array.nbytes() / sizeof(Item)};
}

inline CudaStream as_stream(std::uintptr_t handle) { return std::bit_cast<CudaStream>(handle); }

/// Those on the host become NumPy's.
nb::dict to_python(const Arrays& arrays);

/// Copies those that to_python() has made.
Arrays from_python(const nb::dict& arrays);

void bind_array(nb::module_& module);

}  // namespace twinlight::python
