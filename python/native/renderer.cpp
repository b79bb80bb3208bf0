// The renderer and the server in terms of JSON, dicts and addresses; see weft/_native.pyi.

#include "renderer.h"

#include "held.h"
#include "session.h"
#include "weft/encodings.h"
#include "weft/kept_picture.h"

namespace weft::python {
namespace {

using SharedRanks = std::shared_ptr<Communicator>;

Options renderer_options_of(const py::dict& given) {
  Options options;
  Keywords keywords(given);
  keywords.take("device", options.device);
  keywords.take("threads", options.threads);
  keywords.take("compositor", options.compositor);
  keywords.take("ranks_per_node", options.ranks_per_node);
  keywords.take("decomposition", options.decomposition);
  keywords.take("groups", options.groups);
  keywords.take("balance", options.balance);
  keywords.take("clusters", options.clusters);
  keywords.take("expected_frames", options.expected_frames);
  keywords.take("gpus", options.gpus);
  keywords.take("gpu_memory", options.gpu_memory);
  keywords.refuse_the_rest();
  return options;
}

ServerOptions server_options_of(const py::dict& given) {
  ServerOptions options;
  Keywords keywords(given);
  keywords.take("address", options.address);
  keywords.take("port", options.port);
  keywords.take("certificate", options.certificate);
  keywords.take("key", options.key);
  keywords.take("hosts", options.hosts);
  std::string display;
  keywords.take("display", display);
  keywords.refuse_the_rest();
  if (!display.empty()) options.display = load_display(display);
  return options;
}

py::tuple urls_of(const ServerAddress& address) {
  const py::dict screens;
  for (const ServerAddress::Screen& screen : address.screens)
    screens[screen.name.c_str()] = screen.url;
  return py::make_tuple(address.url, address.view_only_url, screens);
}

/// A picture that outlives the renderer's next call.
struct Pixels {
  std::shared_ptr<Rgba8[]> memory;
  std::size_t bytes = 0;
};

py::object render(Session& self, const Scene& scene, std::size_t step, bool unchanged) {
  SituPicture made;
  const double caller_ms = std::exchange(self.caller_ms, 0);
  if (Session::names_held_data(scene)) {
    self.require_same(scene);
    self.with_situ([&](Situ& situ) {
      made = situ.render(scene, unchanged ? Arrays::unchanged : Arrays::changed);
    });
  } else {
    self.with_renderer(scene, [&](Renderer& renderer) {
      renderer.add_load(caller_ms);
      made.picture = renderer.render(scene, step);
    });
  }
  const Picture& picture = made.picture;
  if (picture.pixels.empty()) return py::none();
  return py::make_tuple(Pixels{keep(picture), picture.pixels.size_bytes()}, picture.width,
                        picture.height, static_cast<int>(made.completeness));
}

py::bytes describe(Session& self, const Scene& scene) {
  std::string list;
  const TimeChoice time = scene.time.kind == TimeChoice::Kind::all ? TimeChoice{} : scene.time;
  const auto add_all = [&](Renderer& renderer) {
    for (const DataSpec& data : data_of(scene))
      list +=
          (list.empty() ? "" : ",") + description_to_json(data.path, renderer.describe(data, time));
  };
  self.with_renderer(scene, add_all, /*glances=*/true);
  return "[" + list + "]";
}

py::list probe(Session& self, const Scene& scene, std::size_t step, Address points,
               std::size_t count, std::vector<std::string> fields, bool interpolate) {
  const auto* first = pointer_to<const Triple>(points);
  const Probe asked{{first, first + count}, std::move(fields), interpolate};
  ProbeResult result;
  self.with_renderer(scene,
                     [&](Renderer& renderer) { result = renderer.probe(scene, asked, step); });
  py::list found;
  for (const ProbedField& field : result.fields)
    found.append(py::make_tuple(py::bytes(field.name), field.components,
                                py::bytes(reinterpret_cast<const char*>(field.values.data()),
                                          field.values.size() * sizeof(double))));
  return found;
}

std::vector<double> times(Session& self, const Scene& scene) {
  std::vector<double> all;
  self.with_renderer(scene, [&](Renderer& renderer) { all = renderer.times(scene); });
  return all;
}

void extract(Session& self, const Scene& scene, std::size_t step, const std::string& path) {
  self.with_renderer(scene, [&](Renderer& renderer) { renderer.extract(scene, path, step); });
}

py::list loads(Session& self) {
  py::list all;
  for (const RankLoad& load : self.loads())
    all.append(py::make_tuple(load.render_ms, load.composite_ms, load.migrate_ms, load.triangles,
                              load.caller_ms));
  return all;
}

py::list notes(Session& self) {
  py::list all;
  for (const std::string& note : self.take_notes()) all.append(printable(note));
  return all;
}

py::tuple serve(Session& self, const Scene& scene, const ServerOptions& options, double share) {
  ServerAddress address;
  self.with_situ([&](Situ& situ) {
    address = situ.serve(scene, options, share);
    self.serving = true;
  });
  return urls_of(address);
}

/// A solver's step at `time`, or so many seconds of attending to viewers.
bool attend(Session& self, bool is_step, double time_or_seconds, const py::object& prepare) {
  if (is_step) self.time = time_or_seconds;
  Situ* const situ = self.server();
  if (!situ) return false;
  bool was_read = false;
  const auto call = [&] { self.interruptions.call_python([&] { prepare(); }); };
  self.interruptions.run([&] {
    if (is_step)
      was_read = situ->step(time_or_seconds, call);
    else
      situ->linger(time_or_seconds, call);
  });
  return was_read;
}

void stop_serving(Session& self) {
  if (Situ* const situ = self.server()) self.interruptions.run([&] { situ->stop_serving(); });
  self.serving = false;
}

void define_session(py::module_& module) {
  py::class_<Session>(module, "Session")
      .def(py::init<SharedRanks, Options>())
      .def("render", render)
      .def("describe", describe)
      .def("probe", probe)
      .def("times", times)
      .def("extract", extract)
      .def("loads", loads)
      .def("add_load", [](Session& self, double milliseconds) { self.caller_ms += milliseconds; })
      .def("notes", notes)
      .def("hold", [](Session& self, const std::string& name, const std::string& kind,
                      const py::dict& whole,
                      const py::list& blocks) { self.hold(name, held_of(kind, whole, blocks)); })
      .def("release", &Session::release)
      .def("set_time", [](Session& self, std::optional<double> time) { self.time = time; })
      .def("keep_view", [](Session& self) { self.keep_view = true; })
      .def("serve", serve)
      .def("serving", [](Session& self) { return self.serving; })
      .def("attend", attend)
      .def("viewers", [](Session& self) { return self.server() ? self.server()->viewers() : 0; })
      .def("stop_serving", stop_serving)
      .def("close", &Session::close);
}

/// A Server with ranks of its own, as it runs beside the program's other calls.
struct FileServer {
  FileServer(Communicator& given, const Scene& scene, const ServerOptions& server_options,
             const Options& options)
      : ranks(given.duplicate()), server(*ranks, scene, server_options, options) {}

  std::unique_ptr<Communicator> ranks;
  Server server;
};

void define_server(py::module_& module) {
  py::class_<FileServer>(module, "Server")
      .def(py::init([](Communicator& ranks, const Scene& scene, const ServerOptions& server_options,
                       const Options& options) {
        const py::gil_scoped_release unlocked;
        return std::make_unique<FileServer>(ranks, scene, server_options, options);
      }))
      .def("run",
           [](FileServer& self, const py::object& on_ready) {
             const py::gil_scoped_release unlocked;
             self.server.run([&](const ServerAddress& address) {
               const py::gil_scoped_acquire locked;
               on_ready(urls_of(address));
             });
           })
      .def("stop", [](FileServer& self) { self.server.stop(); });
}

Picture picture_at(Address pixels, int width, int height) {
  return {width, height, {pointer_to<const Rgba8>(pixels), std::size_t(width) * height}};
}

void define_pictures(py::module_& module) {
  py::class_<Pixels>(module, "Pixels", py::buffer_protocol()).def_buffer([](const Pixels& self) {
    return py::buffer_info(&self.memory[0].r, static_cast<py::ssize_t>(self.bytes));
  });
  module.def("write_picture", [](Address pixels, int width, int height, const std::string& path) {
    const py::gil_scoped_release unlocked;
    write_picture(picture_at(pixels, width, height), path);
  });
  module.def("png_of", [](Address pixels, int width, int height) {
    const std::vector<std::byte> bytes = [&] {
      const py::gil_scoped_release unlocked;
      return png_of(picture_at(pixels, width, height));
    }();
    return py::bytes(reinterpret_cast<const char*>(bytes.data()), bytes.size());
  });
}

}  // namespace

void define_renderer(py::module_& module) {
  py::class_<Scene>(module, "Scene")
      .def(py::init(&scene_from_json))
      .def_static("load", load_scene)
      .def("json", scene_to_json)
      .def("set_data", [](Scene& self, const std::string& path) { self.data.path = path; });
  py::class_<Options>(module, "Options").def(py::init(&renderer_options_of));
  py::class_<ServerOptions>(module, "ServerOptions").def(py::init(&server_options_of));
  define_pictures(module);
  define_session(module);
  define_server(module);
}

}  // namespace weft::python
