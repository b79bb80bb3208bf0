#include "weft/compositor.h"

#include <algorithm>

#include "composite/driver.h"
#include "core/geometry.h"

namespace weft {
namespace {

using namespace composite;

constexpr int most_frames_at_once = 8;
constexpr int most_threads = 4096;
static_assert(most_frames_at_once * Engine::tags <= Channel::tags);

void check(const CompositorOptions& options) {
  std::ignore = algorithm_named(options.schedule);
  const auto check_range = [](const char* name, auto value, double low, double high) {
    if (!(static_cast<double>(value) >= low && static_cast<double>(value) <= high))
      fail_usage("{} must be {}, not {}", name,
                 high == infinity ? fmt::format("{} or more", low)
                                  : fmt::format("from {} to {}", low, high),
                 value);
  };
  check_range("ranks_per_node", options.ranks_per_node, 0, infinity);
  check_range("coding", static_cast<int>(options.coding), 0, 2);
  check_range("gpu_aware", static_cast<int>(options.gpu_aware), 0, 2);
  check_range("progress", static_cast<int>(options.progress), 0, 2);
  check_range("frames_at_once", options.frames_at_once, 1, most_frames_at_once);
  check_range("fragment_budget", options.fragment_budget, 1, infinity);
  check_range("time_limit", options.time_limit, 0, infinity);
  check_range("threads", options.threads, 0, most_threads);
}

std::optional<Failure> fault_of(const CompositorOptions& options) try {
  check(options);
  return {};
} catch (const UsageError& error) {
  return Failure{true, error.what()};
}

/// One frame's colours, then its depths.
struct Planes {
  Lease memory;
  std::byte* color;
  std::byte* depth;

  Planes(SegmentPool& pool, Extent size, int color_bytes, bool with_depth, int gpu) {
    const std::size_t colors = packed_aligned(size.pixels() * color_bytes);
    memory = pool.lease(colors + (with_depth ? size.pixels() * sizeof(float) : 0), gpu);
    color = memory->data();
    depth = with_depth ? color + colors : nullptr;
  }
};

void place_result(Ticket& ticket, RankContext& common) {
  const Request& request = ticket.request;
  const Rect mine = request.wanted(common.post.rank());
  if (mine.empty()) return;
  const PixelShape pixel = request.form(Holding::result).pixel;
  OutputImage output = request.frame.into.value_or(OutputImage{});
  if (!request.frame.into) {
    const Planes planes(common.segments, {mine.width(), mine.height()}, pixel.color_bytes,
                        pixel.has_depth, request.gpu);
    ticket.memory = planes.memory;
    output = {{planes.color}, {reinterpret_cast<float*>(planes.depth)}, mine};
  }
  if (!pixel.has_depth) output.depth = {};
  const auto color = from_top(output.color, output.area, pixel.color_bytes, output.bottom_up);
  const auto depth = from_top(output.depth, output.area, sizeof(float), output.bottom_up);
  ticket.result = {color.data,       depth.data,       color.row_stride,
                   depth.row_stride, output.area.left, output.area.top};
}

}  // namespace

struct Compositor::State {
  std::unique_ptr<Driver> driver;
  std::vector<std::shared_ptr<Ticket>> tickets;

  ~State() {
    if (!driver) return;
    driver->stop_thread();
    // MPI cannot take a send back, so its bytes must stay for good.
    if (driver->broken() && !driver->common().post.channel().traits().one_process)
      std::ignore = driver.release();
  }

  /// A ticket that nobody holds any more, as good as new.
  std::shared_ptr<Ticket> free_ticket() {
    const auto is_free = [](const std::shared_ptr<Ticket>& ticket) {
      return ticket.use_count() == 1;
    };
    for (const std::shared_ptr<Ticket>& ticket : tickets)
      if (is_free(ticket)) ticket->memory.reset();
    const auto found = std::ranges::find_if(tickets, is_free);
    if (found == tickets.end()) return tickets.emplace_back(std::make_shared<Ticket>());
    Ticket& ticket = **found;
    ticket.request.clear();
    ticket.result = {};
    ticket.done = false;
    ticket.failure.reset();
    ticket.pieces.clear();
    ticket.drawn = {};
    ticket.statistics = {};
    return *found;
  }

  /// If `prepare` throws, the frame is refused for that reason.
  template <class Prepare>
  std::shared_ptr<Ticket> submit(const Prepare& prepare) {
    std::shared_ptr<Ticket> ticket = free_ticket();
    driver->common().segments.note_frame();
    try {
      prepare(*ticket);
    } catch (...) {
      ticket->request.clear();
      ticket->request.refusal = describe(std::current_exception());
    }
    driver->submit(*ticket);
    driver->progress();
    return ticket;
  }

  template <class Image>
  std::shared_ptr<Ticket> start(const Frame& frame, const Image& mine) {
    return submit([&](Ticket& ticket) {
      RankContext& common = driver->common();
      ticket.request.set(frame, mine, common.post.rank(), common.post.size());
      place_result(ticket, common);
    });
  }
};

// A fault in one rank's options is told to all, in a frame without pixels.
Compositor::Compositor(Communicator& ranks, const CompositorOptions& options)
    : state_(std::make_shared<State>()) {
  const std::optional<Failure> fault = fault_of(options);
  state_->driver = std::make_unique<Driver>(ranks, fault ? CompositorOptions{} : options);
  const bool threaded = options.progress == ProgressMode::thread;
  PendingComposite(state_, state_->submit([&](Ticket& ticket) {
    ticket.request.refusal = fault;
    if (threaded && !state_->driver->common().post.channel().traits().any_thread)
      fail_usage("a progress thread needs MPI to be started with MPI_THREAD_MULTIPLE");
  })).finish();
  if (threaded) state_->driver->start_thread();
}

Compositor::~Compositor() = default;

PendingComposite Compositor::start(const Frame& frame, const PartialImage& mine) {
  return {state_, state_->start(frame, mine)};
}

PendingComposite Compositor::start(const Frame& frame, const DeepImage& mine) {
  return {state_, state_->start(frame, mine)};
}

PendingComposite Compositor::refuse(std::string_view reason) {
  return {state_, state_->submit([&](Ticket& ticket) {
            ticket.request.refusal = {true, reason.empty() ? "refused" : std::string(reason)};
          })};
}

Composite Compositor::composite(const Frame& frame, const PartialImage& mine) {
  return start(frame, mine).finish();
}

Composite Compositor::composite(const Frame& frame, const DeepImage& mine) {
  return start(frame, mine).finish();
}

void Compositor::progress() { state_->driver->progress(); }

SharedImage Compositor::allocate(Extent size, int color_bytes, bool with_depth, Memory memory) {
  check_size(size);
  check_pixel_bytes(color_bytes);
  const Planes planes(state_->driver->common().segments, size, color_bytes, with_depth,
                      memory == Memory::gpu ? gpu::current() : no_gpu);
  return {planes.color, reinterpret_cast<float*>(planes.depth), planes.memory};
}

PendingComposite& PendingComposite::operator=(PendingComposite&& other) noexcept {
  PendingComposite taken(std::move(other));
  std::swap(compositor_, taken.compositor_);
  std::swap(frame_, taken.frame_);
  return *this;
}

PendingComposite::~PendingComposite() { wait(infinity); }

bool PendingComposite::ready() const { return !frame_ || frame_->done; }

bool PendingComposite::wait(double seconds) {
  if (frame_) compositor_->driver->wait(*frame_, Seconds(seconds));
  return ready();
}

Composite PendingComposite::finish() {
  if (!frame_) fail_usage("this frame has been finished already");
  wait(infinity);
  std::shared_ptr<Ticket> ticket = std::move(frame_);
  compositor_.reset();
  if (!ticket->failure) return Composite(std::move(ticket));
  if (ticket->failure->usage) throw UsageError(ticket->failure->message);
  throw Error(ticket->failure->message);
}

std::span<const OutputImage> Composite::pieces() const { return state_->pieces; }
Rect Composite::drawn() const { return state_->drawn; }
const CompositeStatistics& Composite::statistics() const { return state_->statistics; }

}  // namespace weft
