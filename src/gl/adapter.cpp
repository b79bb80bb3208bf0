#include <array>
#include <deque>
#include <utility>

#include "core/error.h"
#include "gl/draw_back.h"
#include "gl/read_back.h"
#include "weft/gl.h"

namespace weft::gl {
namespace {

/// A frame from submit() to finish().
struct Flight {
  Frame frame;
  std::vector<int> order;
  std::vector<Tile> tiles;
  std::unique_ptr<ReadBack> pixels;
  std::string refusal;
  std::optional<PendingComposite> merging;  // After `pixels`, which it borrows.
};

void check_context() {
  const auto* version = reinterpret_cast<const char*>(glGetString(GL_VERSION));
  if (!version) fail_usage("no OpenGL context is current on this thread");
  if (std::pair{integer(GL_MAJOR_VERSION), integer(GL_MINOR_VERSION)} < std::pair{3, 3})
    fail("the adapter needs OpenGL 3.3, but the context has {}", version);
}

void check_frame(const Frame& frame) {
  if (frame.merge == Operator::deep || frame.merge == Operator::custom)
    fail_usage("a framebuffer is composited by `nearest`, `over` or `maximum`");
  std::array<GLint, 2> largest{};
  glGetIntegerv(GL_MAX_VIEWPORT_DIMS, largest.data());
  if (frame.size.width > largest[0] || frame.size.height > largest[1])
    fail_usage("a frame of {}x{} pixels is larger than OpenGL's {}x{}", frame.size.width,
               frame.size.height, largest[0], largest[1]);
}

}  // namespace

struct Adapter::State {
  Compositor compositor;
  std::vector<std::unique_ptr<ReadBack>> idle;
  std::deque<Flight> flights;
  std::optional<DrawBack> draw_back;

  State(Communicator& ranks, const CompositorOptions& options) : compositor(ranks, options) {}

  void start_merging(Flight& flight) {
    if (flight.merging) return;
    PartialImage image;
    try {
      if (flight.refusal.empty()) image = flight.pixels->image();
    } catch (const Error& error) {
      flight.refusal = error.what();
    }
    flight.frame.order = flight.order;
    flight.frame.tiles = flight.tiles;
    flight.merging = flight.refusal.empty() ? compositor.start(flight.frame, image)
                                            : compositor.refuse(flight.refusal);
  }
};

Adapter::Adapter(Communicator& ranks, const CompositorOptions& options) {
  ranks.together(check_context);
  state_ = std::make_unique<State>(ranks, options);
}

// Whether a frame has started depends on each rank's GPU, so all start the rest.
Adapter::~Adapter() {
  for (Flight& flight : state_->flights) state_->start_merging(flight);
}

void Adapter::submit(const Frame& frame, std::optional<Rect> drawn) {
  if (pending() == most_pending)
    fail_usage("{} frames are pending: finish one before the next", most_pending);
  auto& idle = state_->idle;
  if (idle.empty()) idle.push_back(std::make_unique<ReadBack>());
  Flight& flight = state_->flights.emplace_back(Flight{frame,
                                                       {frame.order.begin(), frame.order.end()},
                                                       {frame.tiles.begin(), frame.tiles.end()},
                                                       std::move(idle.back())});
  idle.pop_back();
  if (frame.merge == Operator::nearest && !frame.into) flight.frame.keep_depth = true;
  try {
    check_frame(frame);
    const Rect whole = Rect::of(frame.size);
    flight.pixels->start(frame, whole.within(drawn.value_or(whole)));
  } catch (const Error& error) {
    flight.refusal = error.what();
  }
  progress();
}

int Adapter::pending() const { return static_cast<int>(state_->flights.size()); }

bool Adapter::progress() {
  auto& flights = state_->flights;
  for (Flight& flight : flights) {
    if (!flight.pixels->arrived()) break;
    state_->start_merging(flight);
  }
  state_->compositor.progress();
  return !flights.empty() && flights.front().merging && flights.front().merging->ready();
}

Result Adapter::finish() {
  if (pending() == 0) fail_usage("no frame has been submitted");
  state_->start_merging(state_->flights.front());
  Flight flight = std::move(state_->flights.front());
  state_->flights.pop_front();
  state_->idle.push_back(std::move(flight.pixels));
  return {flight.merging->finish(), flight.frame.size, flight.frame.format};
}

void Adapter::draw(const Result& result, std::optional<Rect> shown) {
  if (result.composite.pieces().empty()) return;
  if (!state_->draw_back) state_->draw_back.emplace();
  state_->draw_back->draw(result, shown.value_or(Rect::of(result.size)));
}

}  // namespace weft::gl
