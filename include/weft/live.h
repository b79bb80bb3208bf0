#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "weft/projection.h"
#include "weft/rect.h"
#include "weft/renderer.h"

namespace weft {

/// How much of a layer is drawn so far.
enum class Completeness {
  waiting,      ///< Nothing, or what it showed before its last change.
  approximate,  ///< A coarser level of a volume, or a subsampled grid.
  partial,      ///< Some of its blocks.
  incomplete,   ///< Its geometry, without its colours.
  full
};

/// What is known of data without reading its fields.
struct DataReport {
  DataSpec spec;
  std::string kind;         ///< "grid", "cells", "lattice" or "mesh".
  Description description;  ///< No field has a range, and `points` may be 0.
};

struct LayerReport {
  /// With what was left to the defaults filled in, as far as it is known yet: the type, fields,
  /// isovalues, origin, range, the colour map as `stops`, opacities, distances and seeds.
  Layer chosen;
  Completeness completeness = Completeness::waiting;
  std::size_t data = 0;            ///< An index into Status::data.
  std::array<double, 6> bounds{};  ///< Of its data, in the scene; as in Description.
  std::int64_t steps = 0;          ///< That its particles have taken.
};

/// What a LiveRenderer shows. It is the same on all ranks, but for `task`, `fraction` and `notes`.
struct Status {
  /// The revision that all else here is about. 0 until a scene's data is open.
  std::uint64_t revision = 0;
  /// Grows whenever draw() would give another picture.
  std::uint64_t version = 0;
  /// The scene's layers, or those that stand for a scene without any.
  std::vector<Layer> layers;
  std::vector<LayerReport> reports;  ///< For each of `layers`.
  std::vector<DataReport> data;      ///< Of all revisions so far, in order of first use.
  std::vector<double> times;
  std::optional<double> time;
  std::array<double, 6> bounds{};
  int samples = 1;  ///< A pixel, for a Viewing that names none.

  /// Every layer of the revision last given to show() is full.
  bool finished = false;
  /// Particles show whose Layer::steps is unset, and so wait for advance().
  bool animated = false;
  /// The revision last given to show() cannot be built, for this reason. What was drawn stays.
  std::optional<std::string> failure;

  // On rank 0 only.
  std::string task;  ///< What is under way, if anything.
  double fraction = 0;
  std::vector<std::string> notes;  ///< Since the last update().
};

/// One look at what is shown.
struct Viewing {
  Camera camera;
  Extent size;
  std::optional<int> samples;  ///< Unset is the scene's.
  /// Only these pixels are drawn, exactly as in the whole picture. Unset is all.
  std::optional<Rect> window;
  /// A factor on the width of lines and points, for a picture that will be stretched.
  double pixel_scale = 1;
  bool with_nearness = false;
  bool with_loads = false;  ///< They are a table of all ranks.
  /// Viewings of one track follow each other, as a viewer's or a screen's do. Tiles are balanced by
  /// the times of the track's last frames.
  std::uint64_t track = 0;
  /// Below LiveRenderer::groups(): the group of ranks that draws all of it. If unset, the
  /// decomposition decides.
  std::optional<int> group;
  /// What the picture shows, if not the camera's own view.
  std::optional<Pane> pane;

  /// The size to frame the camera for.
  [[nodiscard]] Extent whole() const { return pane ? pane->whole : size; }
};

/// A picture without annotations. Only rank 0 gets the arrays, which are valid until the next
/// draw() and cover the whole picture, though only the window's pixels hold values.
struct Shot {
  Picture picture;
  const Rgba8* pixels_on_gpu = nullptr;  ///< The same pixels, if a GPU drew them.
  /// For each pixel, of what mostly shows there, be it translucent or a volume; 0 if nothing does.
  std::span<const float> nearness;
  Projection projection;
  std::vector<RankLoad> loads;  ///< If the Viewing asks for them.
};

/// An annotation, to be blended over a Shot.
struct Sticker {
  Rect place;
  std::vector<Rgba8> pixels;  ///< Of `place`; alpha is straight.
  bool turns_with_camera = false;

  bool operator==(const Sticker&) const = default;
};

struct Hit {
  Triple position;    ///< In the scene.
  std::size_t layer;  ///< An index into Status::layers.
};

/// A renderer that never keeps its caller waiting for data: layers are built on a thread of their
/// own, while draw() shows what there is so far. Every call is collective, with the same arguments
/// on all ranks. Under MPI it needs MPI_THREAD_MULTIPLE.
class LiveRenderer {
 public:
  /// `on_change` is called on rank 0, from any thread, when update() has something new.
  LiveRenderer(Communicator& ranks, Options options, std::function<void()> on_change);
  ~LiveRenderer();
  LiveRenderer(const LiveRenderer&) = delete;
  LiveRenderer& operator=(const LiveRenderer&) = delete;

  /// Starts building a scene, of which camera and size do not matter, and returns. Revisions
  /// ascend from 1. Work on an earlier one is cancelled where this one cannot use it. `next_time`
  /// is read ahead.
  void show(const Scene& scene, std::uint64_t revision, std::optional<double> next_time = {});

  /// Takes over what all ranks have built. Nothing that is drawn changes but by this call and the
  /// next.
  const Status& update();

  /// Moves the particles of an `animated` status one step on. They start from none, and stay in
  /// flight when their layer or the time changes. Only `version`, `animated` and the steps change.
  const Status& advance();

  /// With position, look_at, up and height set as Renderer::render() would, and its azimuth
  /// applied.
  [[nodiscard]] Camera framed(const Camera& camera, Extent size);

  /// Once the status is `finished` and not `animated`, this is Renderer::render()'s picture without
  /// annotations.
  [[nodiscard]] Shot draw(const Viewing& viewing);

  /// Several looks at one frame, such as screens, eyes or viewers, drawn at once where the
  /// decomposition allows. All the Shots are valid until the next draw().
  [[nodiscard]] std::vector<Shot> draw(std::span<const Viewing> viewings);

  /// As Renderer::add_load(), for the next draw().
  void add_load(double milliseconds);

  /// For when the view is at rest: moves bricks and clusters from busy ranks to idle ones, and
  /// times the last view again without showing it. Returns whether another call may do more.
  bool rebalance();

  /// How many groups of ranks there are, each with a whole copy of the data. Not collective.
  [[nodiscard]] int groups() const;
  /// The group that a rank is in. Groups are runs of consecutive ranks. Not collective.
  [[nodiscard]] int group_of(int rank) const;

  /// The scene's annotations, if it has any, for a framed camera. For rank 0 alone.
  [[nodiscard]] std::vector<Sticker> stickers(const Camera& camera, Extent size);
  /// What of them lies on a viewing's picture, in its pixels.
  [[nodiscard]] std::vector<Sticker> stickers(const Viewing& viewing);

  /// What shows at a pixel. All ranks get it.
  [[nodiscard]] std::optional<Hit> pick(const Camera& camera, Extent size, int x, int y);
  [[nodiscard]] std::optional<Hit> pick(const Viewing& viewing, int x, int y);

  /// Queues `task` for the thread that builds, whose renderer has the data open. Tasks run in
  /// order, are never cancelled, and must not throw. Destruction drops those that have not begun,
  /// and may make the renderer's calls fail in one that has.
  void later(std::function<void(Renderer&)> task);

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace weft
