#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "weft/communicator.h"
#include "weft/compositor.h"
#include "weft/load.h"
#include "weft/picture.h"
#include "weft/rays.h"
#include "weft/scene.h"

namespace weft {

class HeldData;
struct Viewing;

/// The ways to split the work among ranks, "auto" first.
[[nodiscard]] std::vector<std::string> decomposition_names();

struct Options {
  /// "auto", "cpu", "cuda", or one instruction set: "scalar", "avx2", "avx512", "neon".
  std::string device = "auto";
  int threads = 0;                  ///< Per rank; 0 is this rank's fair share.
  std::string compositor = "auto";  ///< A name from compositor_names().
  int ranks_per_node = 0;           ///< See CompositorOptions.
  /// A name from decomposition_names(). All but "sort-last" and "sort-middle" split the ranks into
  /// groups, each with a whole copy of the data.
  std::string decomposition = "auto";
  int groups = 0;           ///< How many; 0 is what suits the decomposition.
  bool balance = true;      ///< Whether work moves between ranks by their measured times.
  int expected_frames = 1;  ///< Helps "auto" judge whether starting a GPU pays.
  bool trace = false;       ///< Record a timeline for write_trace().
  /// Where a busy rank's mesh clusters go: "auto", "least-loaded" or "regions".
  std::string clusters = "auto";
  /// Seconds. A LiveRenderer shows intermediate results of work that it expects to take longer, and
  /// lets outdated work run so long before it cancels it.
  double patience = 0.1;
  /// The GPUs that the ranks of a node take in turn, as CUDA numbers the visible ones. Naming any
  /// implies "cuda". If empty, the ranks get distinct ones, by free memory.
  std::vector<int> gpus;
  /// The most bytes to use of each GPU; 0 is what is free. Larger data is streamed through it.
  std::uint64_t gpu_memory = 0;

  // Both are called on rank 0 only, one call at a time.
  std::function<void(std::string_view)> on_note;
  std::function<void(std::string_view task, double fraction)> on_progress;

  /// If false, a LiveRenderer builds inside show() and later(), and needs no thread support of MPI.
  bool in_background = true;
  std::shared_ptr<HeldData> held;  ///< What "held:" paths name. A Situ sets it.
};

struct FieldDescription {
  std::string name;
  std::string association;  ///< "point" or "cell".
  std::string type;         ///< As stored, such as "int16".
  int components = 1;
  std::optional<Range> range;  ///< Of the finite values, if any; of the magnitude for vectors.
};

struct GridDescription {
  std::array<std::int64_t, 3> dimensions;
  Triple spacing;
  Triple origin;
};

struct Description {
  std::string format;
  std::int64_t cells = 0;
  std::int64_t points = 0;
  std::array<double, 6> bounds{};  ///< Lowest and highest x, then y, then z.
  std::vector<double> times;
  std::vector<FieldDescription> fields;
  std::vector<std::string> patches;
  std::vector<std::string> zones;
  std::optional<GridDescription> grid;
};

/// Where to look values up, and which.
struct Probe {
  std::vector<Triple> points;       ///< In the data's own space.
  std::vector<std::string> fields;  ///< Empty is all that are stored.
  bool interpolate = true;          ///< If not, a cell field gives the value of the point's cell.
};

struct ProbedField {
  std::string name;
  int components = 1;
  std::vector<double> values;  ///< Point by point. NaN outside the data.
};

struct ProbeResult {
  std::optional<double> time;
  std::vector<ProbedField> fields;
};

/// How a field's values are spread.
struct Distribution {
  std::optional<Range> range;  ///< Of the finite values, if any.
  std::vector<double> counts;  ///< In equal bins over that range.
};

/// As `weft bench` reports them.
struct Timings {
  double load_ms = 0;
  double extract_ms = 0;
  double first_frame_ms = 0;
  double frame_ms = 0;
  double frames_per_second = 0;
  std::int64_t triangles = 0;
  std::string device;
  int threads = 0;
  std::int64_t particles = 0;       ///< In the last frame.
  std::int64_t gpu_bytes = 0;       ///< The most that any rank has held on its GPU.
  std::int64_t streamed_bytes = 0;  ///< Uploaded for a frame by all ranks, on average.
  std::string decomposition;        ///< Never "auto".
  int groups = 1;
  /// Every rank's load in the first frame and in each of the frames after it.
  std::vector<std::vector<RankLoad>> loads;
};

/// One picture of a sequence: a frame of a film, a screen, an eye or a strip of a poster.
struct Take {
  Scene scene;
  std::size_t step = 0;  ///< As for Renderer::render().
  /// If set, it changes the Viewing (weft/live.h) of the scene's size and framed camera. It is
  /// called on any rank, perhaps more than once, and must make no collective call. The size and the
  /// window that it sets must not depend on the camera.
  std::function<void(Viewing&)> adjust;
};

/// Turns scenes into pictures. Every call is collective, with the same arguments on all ranks; if
/// it fails on one, all throw the same Error. Data stays loaded while the next scene still uses it.
class Renderer {
 public:
  explicit Renderer(Communicator& ranks, Options options = {});
  ~Renderer();
  Renderer(const Renderer&) = delete;
  Renderer& operator=(const Renderer&) = delete;

  [[nodiscard]] Description describe(const DataSpec& data, TimeChoice time = {});

  /// The times of all the scene's data, ascending; empty if none has any. If the scene's time is
  /// `all`, they begin once the data has the fields and zones that the layers name.
  [[nodiscard]] std::vector<double> times(const Scene& scene);

  /// Rank 0 gets the picture, valid until the next call; the others get an empty one.
  /// If the scene's time is `all`, `step` indexes times() and colour ranges cover every step.
  /// The step after it is then read while this one is drawn, and particles go on from the last
  /// call.
  [[nodiscard]] Picture render(const Scene& scene, std::size_t step = 0);

  /// Draws `count` takes, several at once where the decomposition allows. `take` is called on every
  /// rank, perhaps more than once for a number. `deliver` is called on rank 0, in order, with a
  /// picture that is valid during the call. If a take fails, those before it are still delivered.
  void render(std::size_t count, const std::function<Take(std::size_t)>& take,
              const std::function<void(std::size_t, const Picture&)>& deliver);

  /// What each rank did for the last frame that it drew. All ranks get it.
  [[nodiscard]] std::vector<RankLoad> loads();

  /// Counts so much of the caller's own work on this rank towards the next frame, so that a rank
  /// with more of it is given less to draw. Not collective.
  void add_load(double milliseconds);

  /// For data that a solver is still writing: looks at the open files again. Returns times(),
  /// without the last if its files are not all there yet.
  std::vector<double> refresh(const Scene& scene);

  /// From now on, pictures of the same layers at other times keep the first one's camera and
  /// ranges. A range that is a single value is left open until a step gives a wider one.
  void hold();

  /// Values of the scene's own data at the scene's time, or at `step`. All ranks get them.
  /// If the time is `all`, a field that the step lacks comes back with no components.
  [[nodiscard]] ProbeResult probe(const Scene& scene, const Probe& probe, std::size_t step = 0);

  /// Every stored field of a layer's data where the layer passes through `position`, which is in
  /// the scene and may be off by rounding. It serves surface meshes and walls too.
  [[nodiscard]] ProbeResult values_at(const Scene& scene, std::size_t layer,
                                      const Triple& position);

  /// Of a field of a layer's data at the scene's time. An unset component is the magnitude.
  [[nodiscard]] Distribution distribution(const Scene& scene, std::size_t layer,
                                          const std::string& field, std::optional<int> component,
                                          int bins);

  /// What each pixel's ray finds in a layer of type `rays`, with the camera of render(). Other
  /// layers do not stop it. Only rank 0 gets the rays.
  [[nodiscard]] RayValues rays(const Scene& scene, std::size_t layer = 0, std::size_t step = 0);

  /// Writes the geometry and fields of the scene's layers to .vtp, .ply, .stl or .obj.
  void extract(const Scene& scene, const std::string& path, std::size_t step = 0);

  /// Loads the scene afresh and times `frames` frames, each turned 7 degrees further about `up`,
  /// and with particles one step on.
  [[nodiscard]] Timings benchmark(const Scene& scene, int frames);

  /// Writes what all ranks have done so far in the Chrome trace format. Needs Options::trace.
  void write_trace(const std::string& path);

 private:
  friend class LiveBuilder;
  friend class StartedPictures;
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace weft
