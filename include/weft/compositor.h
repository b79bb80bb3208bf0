#pragma once

// Merges the partial images of many ranks into one. Link with weft::composite.

#include <cstdint>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "weft/communicator.h"
#include "weft/error.h"
#include "weft/frame.h"

namespace weft {

/// The names of the schedules, "auto" first.
[[nodiscard]] std::vector<std::string> compositor_names();

enum class Choice { automatic, on, off };

/// What moves started frames along.
enum class ProgressMode {
  calls,   ///< The caller's calls; each does all that it can without waiting.
  steps,   ///< The same, but start() and progress() send at most one message to each rank.
  thread,  ///< A thread of the compositor. MPI must have been started with MPI_THREAD_MULTIPLE.
};

/// All ranks must agree on those marked (=).
struct CompositorOptions {
  std::string schedule = "auto";  ///< (=) One of compositor_names().
  /// (=) If positive, each so many consecutive ranks pretend to be a node of their own.
  int ranks_per_node = 0;
  /// The most memory that this rank shares with the others of its node. What does not fit goes as
  /// messages. With 0, everything does.
  std::size_t shared_bytes = SIZE_MAX;
  /// Lossless coding of pixels in messages. `automatic` codes when that is measured to save time.
  Choice coding = Choice::automatic;
  /// (=) Messages leave out the tiles that are as they were `frames_at_once` frames ago. Both
  /// ends keep a copy.
  bool skip_unchanged = false;
  /// (=) Deals strips of the image out among the ranks, rather than one band to each.
  bool interlace = true;
  /// Whether MPI is given pointers to the GPU's memory. `automatic` asks the MPI library.
  Choice gpu_aware = Choice::automatic;
  ProgressMode progress = ProgressMode::calls;  ///< (=)
  /// (=) How many started frames exchange pixels at once, from 1 to 8. Later ones wait their turn.
  int frames_at_once = 1;
  /// (=) The most fragments, of all ranks together, that are merged in one pass over a deep image.
  /// A pass is one row at least.
  std::int64_t fragment_budget = std::int64_t{1} << 24;
  /// After so many seconds without progress, the ranks that do not answer are named in an Error.
  /// 0 waits for ever.
  double time_limit = 300;
  int threads = 0;  ///< Up to the process's cores; 0 is this rank's fair share of them.
  /// (=) Up to so many ranks all learn what each has drawn, so that idle ones are left out. More
  /// ranks all take part, and each learns only of its partners.
  int listed_ranks = 256;
};

/// What one frame cost this rank.
struct CompositeStatistics {
  struct Phase {
    double ms = 0;
    std::int64_t bytes = 0;
  };
  // No time counts twice. Bytes are those that a phase gave out.
  Phase bounds;     ///< Searching for the drawn rectangle, and closing gaps between pixels.
  Phase agree;      ///< Waiting for the other ranks to start the frame.
  Phase pack;       ///< Leaving out empty and unchanged pixels.
  Phase code;       ///< Coding and decoding. The bytes are those coded for sending.
  Phase read_back;  ///< Copies between the GPU and pinned memory.
  Phase exchange;   ///< Sending and waiting. The bytes are those of this rank's messages.
  Phase blend;
  Phase gather;  ///< Like `exchange`, for finished pixels on the way to their owners.
  double total_ms = 0;

  std::int64_t messages = 0;        ///< Sent, of any kind.
  std::int64_t received_bytes = 0;  ///< In messages of `exchange` and `gather`.
  std::int64_t shared_bytes = 0;    ///< Offered to, or written for, other ranks in shared memory.
  std::int64_t saved_by_coding = 0;
  std::int64_t saved_by_skipping_unchanged = 0;
  int passes = 0;
};

/// A finished frame. Its pixels stay valid as long as it or a copy of it lives, also after the
/// compositor has gone, and are the caller's to change.
class Composite {
 public:
  /// What this rank owns, in its image's Memory: the whole frame on the root, its tiles in the
  /// order given, or its bands of a distributed frame. Elsewhere there is none. Strides are set.
  [[nodiscard]] std::span<const OutputImage> pieces() const;
  /// The pixels outside are empty. The same on all ranks.
  [[nodiscard]] Rect drawn() const;
  [[nodiscard]] const CompositeStatistics& statistics() const;

  struct State;
  explicit Composite(std::shared_ptr<const State> state) : state_(std::move(state)) {}

 private:
  std::shared_ptr<const State> state_;
};

/// A frame's worth of memory that the other ranks of the node read where it lies. A PartialImage
/// that points into it is not copied. It may outlive the compositor, and starts uninitialised.
struct SharedImage {
  void* color = nullptr;  ///< Rows without gaps.
  float* depth = nullptr;
  std::shared_ptr<const void> owner;
};

class PendingComposite;

/// One rank's end of a compositor. It has no global state; any number can share a communicator,
/// which must outlive them, if all ranks make them in the same order. One thread calls it at a
/// time.
///
/// Every rank starts the same frames in the same order. If a rank's input is invalid, or ranks
/// disagree, all throw the same Error and the next frame can go ahead. After a missing rank, or a
/// failure in the middle of a frame, every later frame throws that Error too.
///
/// After the first `frames_at_once` frames of a kind, more of them allocate no memory.
class Compositor {
 public:
  static constexpr int largest_side = 1 << 17;

  /// Collective.
  explicit Compositor(Communicator& ranks, const CompositorOptions& options = {});
  Compositor(const Compositor&) = delete;
  Compositor& operator=(const Compositor&) = delete;
  ~Compositor();

  /// start(), then finish().
  Composite composite(const Frame& frame, const PartialImage& mine);
  Composite composite(const Frame& frame, const DeepImage& mine);

  /// Starts a frame without waiting for other ranks. The pixels, and those of Frame::into, are
  /// borrowed until it is finished; all else is copied. GPU work on them must be complete, or be
  /// queued on the default stream.
  [[nodiscard]] PendingComposite start(const Frame& frame, const PartialImage& mine);
  [[nodiscard]] PendingComposite start(const Frame& frame, const DeepImage& mine);
  /// Takes the place of start() on a rank that could not draw: the frame fails on all ranks.
  [[nodiscard]] PendingComposite refuse(std::string_view reason);

  /// Moves the started frames along without waiting.
  void progress();

  /// Not collective.
  [[nodiscard]] SharedImage allocate(Extent size, int color_bytes, bool with_depth,
                                     Memory memory = Memory::host);

  struct State;

 private:
  std::shared_ptr<State> state_;
};

/// A started frame. Frames can be finished in any order. Dropping one waits for it.
class PendingComposite {
 public:
  PendingComposite(PendingComposite&&) noexcept = default;
  PendingComposite& operator=(PendingComposite&& other) noexcept;
  ~PendingComposite();

  /// Whether finish() would not wait. It moves nothing along.
  [[nodiscard]] bool ready() const;
  /// Works and waits like finish(), but for about `seconds` at most. Returns ready().
  bool wait(double seconds);
  /// Waits, and gives the frame or throws its Error. Call it once.
  Composite finish();

 private:
  friend Compositor;
  PendingComposite(std::shared_ptr<Compositor::State> compositor,
                   std::shared_ptr<Composite::State> frame)
      : compositor_(std::move(compositor)), frame_(std::move(frame)) {}

  std::shared_ptr<Compositor::State> compositor_;
  std::shared_ptr<Composite::State> frame_;
};

}  // namespace weft
