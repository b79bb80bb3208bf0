// weft._native: the compositor in terms of addresses and tuples. The package's Python code checks
// the arrays; weft/_native.pyi describes what is here.

#include <unistd.h>

#include <cstdlib>
#include <cstring>

#include "keywords.h"
#include "renderer.h"
#include "shared_compositor.h"
#include "weft/mpi.h"

namespace weft::python {

template <>
void read(const py::handle& value, Choice& into) {
  into = value.is_none() ? Choice::automatic : value.cast<bool>() ? Choice::on : Choice::off;
}

template <>
void read(const py::handle& value, ProgressMode& into) {
  into = named<ProgressMode>("progress", value.cast<std::string>(), {"calls", "steps", "thread"});
}

namespace {

using Size = std::array<int, 2>;
using Corners = std::array<int, 4>;
using Strided = std::tuple<Address, std::ptrdiff_t, std::ptrdiff_t>;
using Counted = std::pair<Address, std::size_t>;

template <class T>
PixelArray<T> array_of(const Strided& array) {
  const auto [address, row_stride, pixel_stride] = array;
  return {pointer_to<T>(address), row_stride, pixel_stride};
}

Rect rect_of(const Corners& corners) { return {corners[0], corners[1], corners[2], corners[3]}; }

std::optional<Rect> rect_of(const std::optional<Corners>& corners) {
  return corners ? std::optional(rect_of(*corners)) : std::nullopt;
}

py::tuple tuple_of(const Rect& rect) {
  return py::make_tuple(rect.left, rect.top, rect.right, rect.bottom);
}

Memory memory_of(bool on_gpu) { return on_gpu ? Memory::gpu : Memory::host; }

CompositorOptions options_of(const py::dict& given) {
  CompositorOptions options;
  Keywords keywords(given);
  keywords.take("schedule", options.schedule);
  keywords.take("ranks_per_node", options.ranks_per_node);
  keywords.take("shared_bytes", options.shared_bytes);
  keywords.take("coding", options.coding);
  keywords.take("skip_unchanged", options.skip_unchanged);
  keywords.take("interlace", options.interlace);
  keywords.take("gpu_aware", options.gpu_aware);
  keywords.take("progress", options.progress);
  keywords.take("frames_at_once", options.frames_at_once);
  keywords.take("fragment_budget", options.fragment_budget);
  keywords.take("time_limit", options.time_limit);
  keywords.take("threads", options.threads);
  keywords.refuse_the_rest();
  return options;
}

std::unique_ptr<SharedCompositor> make_compositor(const std::shared_ptr<Communicator>& ranks,
                                                  const py::dict& given) {
  CompositorOptions options;
  {
    const py::gil_scoped_release unlocked;
    ranks->together([&] {
      const py::gil_scoped_acquire locked;
      options = options_of(given);
    });
  }
  return std::make_unique<SharedCompositor>(ranks, options);
}

std::shared_ptr<Communicator> ranks_of_fortran_handle(MPI_Fint handle) {
  int running = 0;
  MPI_Initialized(&running);
  if (!running) throw Error("mpi4py and weft were built with different MPI libraries");
  return mpi_ranks(MPI_Comm_f2c(handle));
}

/// If this starts MPI, it is finalised only when the process ends well: that waits for all ranks,
/// and after one has failed, the launcher must end the others.
std::shared_ptr<Communicator> launched_ranks() {
  [[maybe_unused]] static const int registered = [] {
    static const pid_t starter = getpid();
    const auto finalise = [](int status, void* owner) {
      if (status == 0 && getpid() == starter) delete static_cast<Communicator*>(owner);
    };
    Communicator* const owner = join_launched_ranks(true).release();
    return on_exit(finalise, owner);
  }();
  return join_launched_ranks();
}

/// Raises on all ranks if any has a `mistake`.
void agree(Communicator& ranks, const std::optional<std::string>& mistake, bool is_usage) {
  const py::gil_scoped_release unlocked;
  ranks.together([&] {
    if (mistake && is_usage) throw UsageError(*mistake);
    if (mistake) throw Error(*mistake);
  });
}

/// A message may quote bytes of a file, or of its name, that are not UTF-8.
void raise_as(const py::handle& kind, const char* text) {
  const auto message = py::reinterpret_steal<py::object>(
      PyUnicode_DecodeUTF8(text, static_cast<py::ssize_t>(std::strlen(text)), "backslashreplace"));
  PyErr_SetObject(kind.ptr(), message.ptr());
}

void define_errors(py::module_& module) {
  static const py::handle error =
      PyErr_NewExceptionWithDoc("weft.Error", "Work that could not be done. All ranks raise it.",
                                PyExc_RuntimeError, nullptr);
  static const py::handle usage_error = PyErr_NewExceptionWithDoc(
      "weft.UsageError", "A request that is wrong whatever the data holds.", error.ptr(), nullptr);
  module.attr("Error") = error;
  module.attr("UsageError") = usage_error;
  // NOLINTNEXTLINE(performance-unnecessary-value-param): pybind11's signature
  py::register_local_exception_translator([](std::exception_ptr thrown) {
    try {
      if (thrown) std::rethrow_exception(thrown);
    } catch (const UsageError& failure) {
      raise_as(usage_error, failure.what());
    } catch (const Error& failure) {
      raise_as(error, failure.what());
    }
  });
}

void merge_in_python(void* context, const void* front, const void* back, void* result,
                     std::size_t count) {
  const py::gil_scoped_acquire locked;
  try {
    const py::handle merge(static_cast<PyObject*>(context));
    merge(address_of(front), address_of(back), address_of(result), count);
  } catch (const py::error_already_set& error) {
    throw Error("the custom operator raised " + std::string(py::repr(error.value())));
  }
}

using FrameFields =
    std::tuple<Size, std::string_view, std::string_view, std::vector<int>,
               std::optional<std::pair<std::string_view, py::handle>>, bool, std::string_view, int,
               std::vector<std::pair<Corners, int>>, std::optional<std::pair<Strided, Strided>>>;

template <class Image>
SharedCompositor::Ticket start(SharedCompositor& self, const py::object& borrowed,
                               const FrameFields& fields, const Image& mine) {
  const auto& [size, merge, format, order, custom, keep_depth, destination, root, wall, into] =
      fields;
  std::vector<Tile> tiles;
  tiles.reserve(wall.size());
  for (const auto& [area, owner] : wall) tiles.push_back({rect_of(area), owner});
  Frame frame{
      .size = {size[0], size[1]},
      .merge = custom ? Operator::custom
                      : named<Operator>("merge", merge, {"nearest", "over", "maximum", "deep"}),
      .format = named<PixelFormat>("format", format, {"rgba8", "rgba16", "rgba32f", "float32"}),
      .order = order,
      .keep_depth = keep_depth,
      .destination =
          named<Destination>("destination", destination, {"root", "distributed", "tiles"}),
      .root = root,
      .tiles = tiles};
  if (custom)
    frame.custom = {std::as_bytes(std::span(custom->first)), merge_in_python, custom->second.ptr()};
  if (into)
    frame.into = {array_of<void>(into->first), array_of<float>(into->second), Rect::of(frame.size)};
  return self.start(borrowed,
                    [&](Compositor& compositor) { return compositor.start(frame, mine); });
}

SharedCompositor::Ticket start_flat(SharedCompositor& self, const py::object& borrowed,
                                    const FrameFields& frame, const Strided& color,
                                    const Strided& depth, const std::optional<Corners>& drawn,
                                    const std::optional<Corners>& area, bool bottom_up,
                                    bool on_gpu) {
  return start(self, borrowed, frame,
               PartialImage{array_of<const void>(color), array_of<const float>(depth),
                            rect_of(drawn), rect_of(area), bottom_up, memory_of(on_gpu)});
}

SharedCompositor::Ticket start_deep(SharedCompositor& self, const py::object& borrowed,
                                    const FrameFields& frame, const Counted& starts,
                                    const Counted& fragments, const std::optional<Corners>& area,
                                    bool bottom_up, bool on_gpu) {
  return start(self, borrowed, frame,
               DeepImage{{pointer_to<const std::uint32_t>(starts.first), starts.second},
                         {pointer_to<const Fragment>(fragments.first), fragments.second},
                         rect_of(area),
                         bottom_up,
                         memory_of(on_gpu)});
}

py::list pieces_of(const Composite& composite) {
  py::list pieces;
  for (const OutputImage& piece : composite.pieces())
    pieces.append(py::make_tuple(tuple_of(piece.area), address_of(piece.color.data),
                                 piece.color.row_stride, address_of(piece.depth.data),
                                 piece.depth.row_stride));
  return pieces;
}

py::dict dict_of(const CompositeStatistics& statistics) {
  py::dict all;
  const auto add = [&](const char* name, const CompositeStatistics::Phase& phase) {
    all[name] = py::dict(py::arg("ms") = phase.ms, py::arg("bytes") = phase.bytes);
  };
  add("bounds", statistics.bounds);
  add("agree", statistics.agree);
  add("pack", statistics.pack);
  add("code", statistics.code);
  add("read_back", statistics.read_back);
  add("exchange", statistics.exchange);
  add("blend", statistics.blend);
  add("gather", statistics.gather);
  all["total_ms"] = statistics.total_ms;
  all["messages"] = statistics.messages;
  all["received_bytes"] = statistics.received_bytes;
  all["shared_bytes"] = statistics.shared_bytes;
  all["saved_by_coding"] = statistics.saved_by_coding;
  all["saved_by_skipping_unchanged"] = statistics.saved_by_skipping_unchanged;
  all["passes"] = statistics.passes;
  return all;
}

void define_ranks(py::module_& module) {
  py::class_<Communicator, std::shared_ptr<Communicator>>(module, "Ranks")
      .def_property_readonly("rank", &Communicator::rank)
      .def_property_readonly("size", &Communicator::size)
      .def("_agree", agree)
      .def("_any",
           [](Communicator& self, bool mine) {
             const py::gil_scoped_release unlocked;
             return self.reduce(mine, Communicator::Reduction::max) > 0;
           })
      .def("_duplicate", [](Communicator& self) {
        const py::gil_scoped_release unlocked;
        return std::shared_ptr<Communicator>(self.duplicate());
      });
  module.def("launched_ranks", launched_ranks, py::call_guard<py::gil_scoped_release>());
  module.def("mpi_ranks", ranks_of_fortran_handle, py::call_guard<py::gil_scoped_release>());
  module.def("thread_ranks", [](int count) {
    auto ranks = thread_ranks(count);
    return std::vector<std::shared_ptr<Communicator>>(std::move_iterator(ranks.begin()),
                                                      std::move_iterator(ranks.end()));
  });
}

void define_compositor(py::module_& module) {
  py::class_<Composite>(module, "Composite")
      .def("pieces", pieces_of)
      .def("drawn", [](const Composite& self) { return tuple_of(self.drawn()); })
      .def("statistics", [](const Composite& self) { return dict_of(self.statistics()); });
  py::class_<SharedImage>(module, "SharedImage").def("addresses", [](const SharedImage& self) {
    return py::make_tuple(address_of(self.color), address_of(self.depth));
  });
  py::class_<SharedCompositor>(module, "Compositor")
      .def(py::init(&make_compositor))
      .def("start", start_flat)
      .def("start_deep", start_deep)
      .def("refuse",
           [](SharedCompositor& self, const std::string& reason) {
             return self.start(py::none(), [&](Compositor& it) { return it.refuse(reason); });
           })
      .def("progress",
           [](SharedCompositor& self) { self.with_compositor(std::mem_fn(&Compositor::progress)); })
      .def("ready", &SharedCompositor::ready)
      .def("finish", &SharedCompositor::finish)
      .def("statistics", [](SharedCompositor& self) { return dict_of(self.statistics()); })
      .def("allocate",
           [](SharedCompositor& self, Size size, int color_bytes, bool with_depth, bool on_gpu) {
             return self.with_compositor([&](Compositor& it) {
               return it.allocate({size[0], size[1]}, color_bytes, with_depth, memory_of(on_gpu));
             });
           })
      .def("close", &SharedCompositor::close);
}

}  // namespace

PYBIND11_MODULE(_native, module) {
  define_errors(module);
  define_ranks(module);
  define_compositor(module);
#ifdef WEFT_RENDERER
  define_renderer(module);
#endif
  module.attr("version") = WEFT_VERSION;
  module.def("schedules", compositor_names);
  module.def("project_box", [](const std::array<double, 6>& box,
                               const std::array<double, 16>& clip_from_world, Size size) {
    return tuple_of(project_box(box, clip_from_world, {size[0], size[1]}));
  });
}

}  // namespace weft::python
