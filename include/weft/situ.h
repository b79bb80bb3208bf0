#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "weft/blocks.h"
#include "weft/server.h"

namespace weft {

struct SituPicture {
  Picture picture;                                 ///< On rank 0; valid until the next picture.
  Completeness completeness = Completeness::full;  ///< Of the least complete block of its data.
};

/// Draws a solver's data where it lies. A scene names what hold() was given as "held:NAME", in the
/// place of a file, and may draw files beside it.
///
/// Arrays are only ever read, and only during the collective calls: in between, the solver may
/// change them. All communication is on the calling thread, so any MPI thread level will do. Calls
/// are collective unless they say otherwise, with the same arguments on all ranks; if one fails on
/// a rank, all throw the same Error, and the next can go ahead.
class Situ {
 public:
  /// `ranks` must outlive it. Decompositions that copy the data to groups of ranks are refused.
  explicit Situ(Communicator& ranks, Options options = {});
  /// Collective while it serves.
  ~Situ();
  Situ(const Situ&) = delete;
  Situ& operator=(const Situ&) = delete;

  /// Lends this rank's blocks, in place of what had that name. It is not collective, and reads no
  /// array, so it can be called at every step. A rank without blocks need not call it. Faults are
  /// reported when the data is drawn.
  void hold(const std::string& name, Held data);
  /// Not collective. From here on no thread touches those arrays.
  void release(const std::string& name);
  void release_all();

  /// Not collective. The time of the values, for annotations and viewers; rank 0's counts.
  void set_time(std::optional<double> time);

  [[nodiscard]] SituPicture render(const Scene& scene, Arrays arrays = Arrays::changed);
  /// render(), then write_picture() on rank 0.
  void write(const Scene& scene, const std::string& path, Arrays arrays = Arrays::changed);

  /// Draws this rank's part of a picture, and leaves the merging to later calls of proceed(), which
  /// read no array. Several may be under way. Scenes other than a lattice's rays are merged at
  /// once.
  void start(const Scene& scene, Arrays arrays = Arrays::changed);
  /// Once a solver step. It waits for no rank, and sends at most one message to each. Rank 0 gets
  /// the oldest started picture once that is done.
  [[nodiscard]] std::optional<SituPicture> proceed();
  /// Waits until all started pictures are done, and gives rank 0 those it has not had, in order.
  void finish(const std::function<void(const SituPicture&)>& take);

  /// As Renderer::hold(): later pictures keep the camera and the ranges of the next.
  void keep_view();
  /// What each rank did for the last picture.
  [[nodiscard]] std::vector<RankLoad> loads();
  /// Calls `use` with a renderer that can read what is held, to describe, probe or extract it.
  void with_renderer(const std::function<void(Renderer&)>& use);

  /// Starts listening for viewers, who are attended to in step(). The scene's data is held, and is
  /// read once now. Rank 0 gets the address. Viewers take at most `share` of the
  /// time, on average.
  ServerAddress serve(const Scene& scene, const ServerOptions& options = {}, double share = 0.5);
  /// Once an iteration, where all ranks could wait for each other. While nobody watches, none does,
  /// and it returns within microseconds. It does nothing if nothing is served.
  ///
  /// `prepare` is called on all ranks or on none, before arrays are read: there the solver can work
  /// out what only pictures need, and hold() it. Returns whether arrays were read.
  bool step(double time, const std::function<void()>& prepare = {});
  /// Attends to viewers for so many seconds, as when the solver has finished or is paused.
  void linger(double seconds, const std::function<void()>& prepare = {});
  /// On rank 0, how many viewers were there at the last step. Not collective.
  [[nodiscard]] int viewers() const;
  /// What viewers are shown. Not collective.
  [[nodiscard]] const Status& status() const;
  void stop_serving();

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace weft
