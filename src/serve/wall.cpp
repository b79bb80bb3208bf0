#include "serve/wall.h"

#include <algorithm>
#include <utility>

#include "core/error.h"
#include "serve/limits.h"
#include "serve/replies.h"

namespace weft::serve {
namespace {

Display as_a_wall(Display display) {
  validate(display);
  const std::vector<Output> outputs = outputs_of(display);
  if (outputs.size() > limits::screens)
    fail("a display of {} streams cannot be served: the most is {}", outputs.size(),
         limits::screens);
  for (const auto& [name, screen, eyes, size] : outputs)
    if (std::max(size.width, size.height) > limits::screen_side ||
        size.pixels() > limits::screen_pixels)
      fail(
          "the screen {} is too large for a browser, at {}x{}: it may have {} pixels a side, and "
          "{} in all\n  Split it into several screens.",
          name, size.width, size.height, limits::screen_side, limits::screen_pixels);
  return display;
}

}  // namespace

class Wall::Answers final : public Listener {
 public:
  Answers(Wall& wall, FrameLock::Window window, Outlet& outlet)
      : wall_(wall), window_(window), outlet_(outlet) {}
  Answers(const Answers&) = delete;
  Answers& operator=(const Answers&) = delete;

  ~Answers() override {
    const std::lock_guard lock(wall_.mutex_);
    wall_.lock_.leave(window_);
    wall_.gone_.push_back(std::move(wall_.windows_.extract(window_).mapped()));
    wall_.pass_orders_on();
    wall_.on_change_();
  }

  void hear(std::string_view text) override {
    const Message heard = parse_message(text);
    if (const auto* received = std::get_if<message::Received>(&heard.body))
      outlet_.received(received->bytes);

    const std::lock_guard lock(wall_.mutex_);
    const Clock::time_point now = Clock::now();
    wall_.lock_.heard(window_, now);
    if (std::holds_alternative<message::Received>(heard.body)) return;
    if (const auto* ready = std::get_if<message::Ready>(&heard.body))
      wall_.lock_.ready(window_, ready->frame, now);
    else if (const auto* swapped = std::get_if<message::Swapped>(&heard.body))
      wall_.lock_.swapped(window_, swapped->frame, now);
    else if (std::holds_alternative<message::Ping>(heard.body))
      outlet_.say(reply::done(*heard.id));
    else if (!std::holds_alternative<message::Settings>(heard.body))
      outlet_.say(reply::error(heard.id, "this link is for a screen, which only shows"));
    // Pings too drop a silent window on time, while a long frame keeps demand() from it.
    if (wall_.pass_orders_on() || !heard.id) wall_.on_change_();
  }

 private:
  Wall& wall_;
  FrameLock::Window window_;
  Outlet& outlet_;
};

Wall::Wall(Display display, std::function<void()> on_change)
    : display_(as_a_wall(std::move(display))),
      outputs_(outputs_of(display_)),
      on_change_(std::move(on_change)) {}

std::vector<std::string> Wall::names() const {
  std::vector<std::string> names(outputs_.size());
  std::ranges::transform(outputs_, names.begin(), &Output::name);
  return names;
}

std::unique_ptr<Listener> Wall::greet(std::shared_ptr<Link> link, std::size_t output) {
  auto window = std::make_unique<Window>(std::move(link), output, outputs_[output].size);
  Outlet& outlet = window->outlet;
  outlet.say(reply::screen_welcome(outputs_[output]));
  const std::lock_guard lock(mutex_);
  windows_[++last_window_] = std::move(window);
  lock_.join(last_window_);
  on_change_();
  return std::make_unique<Answers>(*this, last_window_, outlet);
}

Wall::Demand Wall::demand() {
  std::vector<std::unique_ptr<Window>> gone;  // destroyed once the mutex is free
  const std::lock_guard lock(mutex_);
  gone.swap(gone_);
  pass_orders_on();
  WallFrame::Watched watched(outputs_.size());
  for (const auto& [number, window] : windows_) watched[window->output] = true;
  return {std::move(watched), !lock_.takers().empty(), !lock_.latecomers().empty(),
          lock_.deadline()};
}

void Wall::issue(const WallFrame& frame, std::uint64_t revision, bool at_rest) {
  const std::lock_guard lock(mutex_);
  newest_ = frame.facts();
  newest_.number = lock_.issue();
  newest_.revision = revision;
  newest_.at_rest = at_rest;
  hand_out(frame);
}

void Wall::repeat(const WallFrame& frame) {
  const std::lock_guard lock(mutex_);
  hand_out(frame);
}

void Wall::hand_out(const WallFrame& frame) {
  for (const FrameLock::Window number : lock_.latecomers()) {
    Window& window = *windows_.at(number);
    const WallPixels& pixels = frame.pixels(window.output);
    if (!pixels) continue;  // It came while the frame was drawn.
    lock_.give(number, Clock::now());
    window.coder.submit(newest_, pixels);
  }
  pass_orders_on();
}

bool Wall::pass_orders_on() {
  const std::vector<FrameLock::Order> orders = lock_.orders(Clock::now());
  for (const auto& [kind, window, frame] : orders)
    windows_.at(window)->outlet.say(kind == FrameLock::Order::Kind::swap ? reply::swap_to(frame)
                                                                         : reply::blank());
  return !orders.empty();
}

}  // namespace weft::serve
