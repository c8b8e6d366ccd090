#include "arrays.h"

#include <nanobind/stl/optional.h>
#include <nanobind/stl/vector.h>

namespace twinlight::python {
namespace {

nb::dlpack::dtype dtype_of(const Array& array) {
  if (array.type == Array::Type::uint8) return nb::dtype<std::uint8_t>();
  return array.type == Array::Type::uint32 ? nb::dtype<std::uint32_t>() : nb::dtype<float>();
}

template <class... Framework>
nb::object share(const Array& array, CudaStream stream) {
  using Holder = std::shared_ptr<Loan>;
  void* data = array.data(stream);
  const nb::capsule owner(new Holder(array.loan),
                          [](void* held) noexcept { delete static_cast<Holder*>(held); });
  return nb::ndarray<Framework...>(
             data, array.shape.size(), array.shape.data(), owner, nullptr, dtype_of(array),
             array.gpu ? nb::device::cuda::value : nb::device::cpu::value, array.gpu.value_or(0))
      .cast();
}

}  // namespace

nb::dict to_python(const Arrays& arrays) {
  nb::dict all;
  for (const auto& [name, array] : arrays)
    all[name.c_str()] = array.gpu ? nb::cast(array) : share<nb::numpy>(array, nullptr);
  return all;
}

Arrays from_python(const nb::dict& arrays) {
  Arrays all;
  for (const auto& [name, given] : arrays) {
    const auto array = nb::cast<nb::ndarray<nb::ro, nb::c_contig, nb::device::cpu>>(given);
    const Array::Type type = array.itemsize() == 1                 ? Array::Type::uint8
                             : array.dtype() == nb::dtype<float>() ? Array::Type::float32
                                                                   : Array::Type::uint32;
    all[nb::str(name).c_str()] =
        Array::of(type, {array.shape_ptr(), array.shape_ptr() + array.ndim()}, array.data());
  }
  return all;
}

void bind_array(nb::module_& module) {
  nb::class_<Array>(module, "Array")
      .def_ro("shape", &Array::shape)
      .def_ro("gpu", &Array::gpu)
      .def_prop_ro(
          "dtype",
          [](const Array& array) { return std::array{"uint8", "uint32", "float32"}[size_t(array.type)]; })
      .def("address",
           [](const Array& array, std::uintptr_t stream) {
             return std::bit_cast<std::uintptr_t>(array.data(as_stream(stream)));
           })
      .def("capsule",
           [](const Array& array, std::uintptr_t stream) { return share<>(array, as_stream(stream)); })
      .def("copy_to", [](const Array& array, const nb::ndarray<nb::c_contig, nb::device::cpu>& target) {
        if (target.nbytes() != array.byte_count()) throw UsageError("the arrays differ in size");
        const nb::gil_scoped_release release;
        array.copy_to_host(target.data());
      });
}

}  // namespace twinlight::python
