// The module tandem._native. Keep tandem/_native.pyi in step with it.

#include <nanobind/nanobind.h>
#include <nanobind/stl/array.h>
#include <nanobind/stl/optional.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/vector.h>
#include <tandem/viewer.hpp>

#include "array.hpp"
#include "gil.hpp"

namespace tandem::python {
namespace {

using namespace nb::literals;

ArrayView view_of(const Array& array) {
  ArrayView view = array.view;
  if (array.hold && !view.on_host) view.owner = share(array.source);
  return view;
}

void open_viewer(Viewer* place, const std::string& title, int width, int height, bool vsync,
                 std::optional<bool> serve, int port, const std::string& backend,
                 std::optional<int> device, const nb::bytes& program) {
  const ViewerOptions options{.width = width,
                              .height = height,
                              .vsync = vsync,
                              .serve = !serve   ? Serve::without_display
                                       : *serve ? Serve::always
                                                : Serve::never,
                              .port = port,
                              .backend = backend,
                              .device = device,
                              .program = program.c_str(),
                              .while_waiting = check_signals};
  const WithoutGil released;
  new (place) Viewer(title, options);
}

bool show(Viewer& viewer, const Array& array, std::string name, std::optional<ViewKind> kind,
          std::optional<std::array<double, 2>> range, std::string color_map, const Array* colors,
          const Array* faces, std::string camera) {
  ArrayView view = view_of(array);
  ShowOptions options{.name = std::move(name),
                      .kind = kind,
                      .range = range,
                      .color_map = std::move(color_map),
                      .camera = std::move(camera)};
  if (colors != nullptr) options.colors = view_of(*colors);
  if (faces != nullptr) options.faces = view_of(*faces);

  const WithoutGil released;
  // These copies end first, so an owner that the viewer does not keep is released by this call.
  return viewer.show(ArrayView(std::move(view)), ShowOptions(std::move(options)));
}

nb::tuple snapshot(Viewer& viewer, const std::string& name) {
  const Snapshot picture = [&] {
    const WithoutGil released;
    return viewer.snapshot(name);
  }();
  return nb::make_tuple(
      nb::bytearray(picture.pixels.data(), picture.pixels.size() * sizeof(uchar4)), picture.height,
      picture.width);
}

/// Messages quote the viewer's output, which need not be UTF-8.
nb::object to_text(std::string_view message) {
  return nb::bytes(message.data(), message.size()).attr("decode")("utf-8", "replace");
}

nb::object failure(const Viewer& viewer) {
  return to_text([&] {
    const WithoutGil released;
    return viewer.failure();
  }());
}

void define_errors(nb::module_& module) {
  PyObject* const error_type = PyErr_NewExceptionWithDoc(
      "tandem.Error", "The viewer cannot start or answer, or a CUDA call has failed.",
      PyExc_RuntimeError, nullptr);
  if (error_type == nullptr) throw nb::python_error();
  module.attr("Error") = nb::handle(error_type);
  nb::register_exception_translator(
      [](const std::exception_ptr& thrown, void* type) {
        try {
          std::rethrow_exception(thrown);
        } catch (const Error& error) {
          const bool is_misuse = error.code() == ErrorCode::invalid_argument;
          PyErr_SetObject(is_misuse ? PyExc_ValueError : static_cast<PyObject*>(type),
                          to_text(error.what()).ptr());
        }
      },
      error_type);
}

void define_arrays(nb::module_& module) {
  nb::class_<Array>(module, "Array")
      .def_rw("device", &Array::device)
      .def_ro("hold", &Array::hold)
      .def_prop_ro("on_host", [](const Array& array) { return array.view.on_host; })
      .def_prop_ro("stream", [](const Array& array) {
        return reinterpret_cast<std::uintptr_t>(array.view.stream);
      });
  module.def("from_capsule", from_capsule, "capsule"_a.none(), "stream"_a, "hold"_a);
  module.def("from_exchange_api", from_exchange_api, "array"_a, "api"_a);
  module.def("from_interface", from_interface, "source"_a, "interface"_a, "stream"_a.none(),
             "hold"_a);
}

void define_viewer(nb::module_& module) {
  nb::enum_<ViewKind>(module, "Kind")
      .value("image", ViewKind::image)
      .value("volume", ViewKind::volume)
      .value("points", ViewKind::points)
      .value("mesh", ViewKind::mesh)
      .value("plot", ViewKind::plot);

  const nb::call_guard<WithoutGil> without_gil;
  nb::class_<Viewer>(module, "Viewer")
      .def("__init__", open_viewer, "title"_a, "width"_a, "height"_a, "vsync"_a, "serve"_a.none(),
           "port"_a, "backend"_a, "device"_a.none(), "program"_a)
      .def("show", show, "array"_a, "name"_a, "kind"_a.none(), "range"_a.none(), "colormap"_a,
           "colors"_a.none(), "faces"_a.none(), "camera"_a)
      .def("snapshot", snapshot, "name"_a)
      .def("slider", &Viewer::slider, "name"_a, "value"_a, "low"_a, "high"_a, without_gil)
      .def("button", &Viewer::button, "name"_a, without_gil)
      .def("plot", &Viewer::plot, "name"_a, "value"_a, without_gil)
      .def("wait", &Viewer::wait, without_gil)
      .def("close", &Viewer::close, without_gil)
      .def("detach", &Viewer::detach, without_gil)
      .def("is_open", &Viewer::is_open, without_gil)
      .def("url", &Viewer::url, without_gil)
      .def("process_id", &Viewer::process_id, without_gil)
      .def("failure", failure)
      .def("copies_through_host", &Viewer::copies_through_host, without_gil);
}

}  // namespace
}  // namespace tandem::python

NB_MODULE(_native, module) {
  // A daemon thread may still hold a viewer when the interpreter ends.
  nanobind::set_leak_warnings(false);
  tandem::python::define_errors(module);
  tandem::python::define_arrays(module);
  tandem::python::define_viewer(module);
}
