// twinlight._core: the public header, as Python sees it. The package's own source gives it its manners.
#include <nanobind/stl/array.h>
#include <nanobind/stl/filesystem.h>
#include <nanobind/stl/optional.h>
#include <nanobind/stl/pair.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/vector.h>

#include <chrono>

#include "arrays.h"

namespace twinlight::python {
namespace {

using namespace nb::literals;
using std::uint32_t;
using std::filesystem::path;
using WithoutLock = nb::call_guard<nb::gil_scoped_release>;

// Names in files, and names of files, need not be UTF-8.
nb::object text_of(std::string_view bytes) {
  return nb::steal(PyUnicode_DecodeUTF8(bytes.data(), Py_ssize_t(bytes.size()), "replace"));
}

nb::object from_errors(const char* name) { return nb::module_::import_("twinlight._errors").attr(name); }

void translate(const std::exception_ptr& thrown, void* /*payload*/) {
  const auto raise = [](const char* type, const std::exception& error) {
    PyErr_SetObject(from_errors(type).ptr(), text_of(error.what()).ptr());
  };
  try {
    std::rethrow_exception(thrown);
  } catch (const FileError& error) {
    raise("FileError", error);
  } catch (const UsageError& error) {
    raise("UsageError", error);
  } catch (const DeviceError& error) {
    raise("DeviceError", error);
  }
}

void warn(const std::string& message) {
  const nb::gil_scoped_acquire lock;
  from_errors("warn")(text_of(message));
}

// A busy Python thread gives up the interpreter's lock only after 5 ms, so this does not ask often.
struct WatchSignals {
  std::chrono::steady_clock::time_point last = std::chrono::steady_clock::now();

  void operator()(double /*share*/) {
    const auto now = std::chrono::steady_clock::now();
    if (now - last < std::chrono::milliseconds(100)) return;
    last = now;
    const nb::gil_scoped_acquire lock;
    if (PyErr_CheckSignals() != 0) throw nb::python_error();
  }
};

// Keeps alive what its spans point to.
struct HeldCameras {
  OnHost<double> poses;
  bool are_opencv, are_world_to_camera;
  OnHost<double> intrinsics, projections;
};

using ByteOptions = std::vector<std::pair<std::string, nb::bytes>>;

Options options_of(const ByteOptions& given) {
  Options options;
  for (const auto& [name, text] : given) options.emplace_back(name, std::string(text.c_str(), text.size()));
  return options;
}

Job job_of(const ByteOptions& options, std::vector<std::string> passes, const HeldCameras* held,
           std::uintptr_t stream) {
  Job job = {options_of(options), std::move(passes), {}, as_stream(stream), WatchSignals()};
  if (held)
    job.cameras = {
        items_of<Matrix>(held->poses),       held->are_opencv ? Cameras::Axes::opencv : Cameras::Axes::opengl,
        held->are_world_to_camera,           items_of<std::array<double, 9>>(held->intrinsics),
        items_of<Matrix>(held->projections), held->poses.ndim() == 2};
  return job;
}

template <class Work>
auto without_lock(Work work) {
  const nb::gil_scoped_release release;
  return work();
}

template <class T>
nb::object to_numpy(std::vector<T> values) {
  return nb::ndarray<nb::numpy, T>(values.data(), {values.size() / 3, 3}).cast(nb::rv_policy::copy);
}

template <auto names_of>
nb::list names(const World& world) {
  nb::list all;
  for (const std::string& name : without_lock([&] { return (world.*names_of)(); })) all.append(text_of(name));
  return all;
}

void bind_frame(nb::module_& module) {
  nb::class_<HeldCameras>(module, "Cameras")
      .def(nb::init<OnHost<double>, bool, bool, OnHost<double>, OnHost<double>>(), "poses"_a, "are_opencv"_a,
           "are_world_to_camera"_a, "intrinsics"_a.none(), "projections"_a.none());
  nb::class_<Frame>(module, "Frame")
      .def("__init__",
           [](Frame* frame, const nb::dict& passes, const Matrix& pose, std::array<double, 4> lens,
              double depth_scale) { new (frame) Frame{from_python(passes), pose, lens, depth_scale}; })
      .def_ro("depth_scale", &Frame::depth_scale)
      .def("passes", [](const Frame& frame) { return to_python(frame.passes); })
      .def_ro("camera_to_world", &Frame::camera_to_world)
      .def_ro("intrinsics", &Frame::intrinsics)
      .def("save", &Frame::save, WithoutLock())
      .def("encode", [](const Frame& frame, const path& file, const std::string& pass) {
        const std::string bytes = without_lock([&] { return frame.encode(file, pass, 0); });
        return nb::bytes(bytes.data(), bytes.size());
      });
  module.def(
      "render",
      [](const path& input, const ByteOptions& options, std::vector<std::string> passes,
         const HeldCameras* cameras, std::uintptr_t stream) {
        const Job job = job_of(options, std::move(passes), cameras, stream);
        return without_lock([&] { return render(input, job, warn); });
      },
      "input"_a, "options"_a, "passes"_a, "cameras"_a.none(), "stream"_a);
}

uint32_t add_mesh(World& world, const OnHost<float>& vertices, const OnHost<uint32_t>& faces,
                  const OnHost<float>& normals, bool is_smooth, const OnHost<float>& colors,
                  const OnHost<float>& uvs, const OnHost<std::uint8_t>& texture, const std::string& name,
                  const std::string& material) {
  const MeshData mesh = {items_of<float>(vertices),
                         items_of<uint32_t>(faces),
                         faces.is_valid() ? int(faces.shape(1)) : 1,
                         items_of<float>(normals),
                         is_smooth,
                         items_of<float>(colors),
                         items_of<float>(uvs),
                         items_of<std::uint8_t>(texture),
                         texture.is_valid() ? int(texture.shape(1)) : 0};
  return without_lock([&] { return world.add_mesh(mesh, name, material); });
}

void bind_world(nb::module_& module) {
  nb::class_<World>(module, "World")
      .def("__init__",
           [](World* world, const path& input, const ByteOptions& given) {
             const Options options = options_of(given);
             without_lock([&] { new (world) World(input, options, warn); });
           })
      .def_prop_ro("gpu", &World::gpu)
      .def("object_names", names<&World::object_names>)
      .def("material_names", names<&World::material_names>)
      .def("vertices",
           [](World& world, uint32_t object) {
             return to_numpy(without_lock([&] { return world.vertices(object); }));
           })
      .def("triangles",
           [](World& world, uint32_t object) {
             return to_numpy(without_lock([&] { return world.triangles(object); }));
           })
      .def("transform", &World::transform, WithoutLock())
      .def("add_mesh", add_mesh, "vertices"_a, "faces"_a.none(), "normals"_a.none(), "is_smooth"_a,
           "colors"_a.none(), "uvs"_a.none(), "texture"_a.none(), "name"_a, "material"_a)
      .def(
          "set_vertices",
          [](World& world, uint32_t object, const Anywhere<float>& vertices, const Anywhere<float>& normals,
             std::uintptr_t stream) {
            world.set_vertices(object, items_of<float>(vertices), items_of<float>(normals),
                               as_stream(stream));
          },
          "object"_a, "vertices"_a, "normals"_a.none(), "stream"_a, WithoutLock())
      .def(
          "set_transforms",
          [](World& world, const std::vector<uint32_t>& objects, const OnHost<double>& transforms) {
            world.set_transforms(objects, items_of<Matrix>(transforms));
          },
          WithoutLock())
      .def("set_material", &World::set_material, WithoutLock())
      .def("add_light", &World::add_light, WithoutLock())
      .def("clear_lights", &World::clear_lights, WithoutLock())
      .def(
          "render",
          [](World& world, const ByteOptions& options, std::vector<std::string> passes,
             const HeldCameras* cameras, std::uintptr_t stream) {
            const Job job = job_of(options, std::move(passes), cameras, stream);
            return without_lock([&] { return world.render(job); });
          },
          "options"_a, "passes"_a, "cameras"_a.none(), "stream"_a)
      .def("cast_rays", [](World& world, const Anywhere<float>& origins, const Anywhere<float>& directions,
                           float max_distance, std::uintptr_t stream) {
        return to_python(without_lock([&] {
          return world.cast_rays(items_of<float>(origins), items_of<float>(directions), max_distance,
                                 as_stream(stream));
        }));
      });
}

}  // namespace

NB_MODULE(_core, module) {       // NOLINT(performance-unnecessary-value-param)
  nb::set_leak_warnings(false);  // a notebook or a daemon thread may hold frames to the very end
  nb::register_exception_translator(translate);
  module.attr("VERSION") = TWINLIGHT_VERSION;
  bind_array(module);
  bind_frame(module);
  bind_world(module);
}

}  // namespace twinlight::python
