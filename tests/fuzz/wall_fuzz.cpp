// The input is a display file, then a zero byte, then lines that its screens and its tracker send.
// Each is refused with an Error, or leaves every eye a finite view and the wall able to go on.

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <cstdlib>
#include <sstream>

#include "serve/frame_lock.h"
#include "serve/messages.h"
#include "support/support.h"
#include "weft/display.h"
#include "weft/error.h"

namespace weft::serve {
namespace {

constexpr const char* usual_display = R"({"stereo": "two-streams", "screens": [{"name": "a",
    "lower_left": [0, 0, 0], "lower_right": [4, 0, 0], "upper_left": [0, 3, 0],
    "resolution": [40, 30], "grid": [2, 1]}]})";

void check_views(const Display& display, const Pose& head) {
  for (const Output& output : outputs_of(display))
    for (const Eye eye : output.eyes) {
      const Pane pane = viewing_of(display, {}, head, output.screen, eye).pane.value_or(Pane{});
      for (const Triple& way : {pane.eye, pane.top_left, pane.across, pane.down})
        if (!std::ranges::all_of(way, [](double at) { return std::isfinite(at); })) std::abort();
    }
}

void hear(const Message& heard, const Display& display, FrameLock& lock, FrameLock::Window window,
          FrameLock::Time now) {
  lock.heard(window, now);
  if (const auto* ready = std::get_if<message::Ready>(&heard.body))
    lock.ready(window, ready->frame, now);
  if (const auto* swapped = std::get_if<message::Swapped>(&heard.body))
    lock.swapped(window, swapped->frame, now);
  if (const auto* head = std::get_if<message::Head>(&heard.body)) {
    validate(display, head->pose);
    check_views(display, head->pose);
  }
}

void deal_frames(FrameLock& lock, FrameLock::Time now) {
  if (!lock.takers().empty()) lock.issue();
  for (const FrameLock::Window window : lock.latecomers()) lock.give(window, now);
  for (const FrameLock::Order& order : lock.orders(now))
    if (order.frame > lock.newest()) std::abort();
  // A deadline that has passed would keep the server's thread from sleeping.
  if (lock.deadline() <= now) std::abort();
}

}  // namespace
}  // namespace weft::serve

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  using namespace weft;
  static const test::Scratch scratch;
  std::istringstream input({reinterpret_cast<const char*>(data), size});
  std::string text;
  std::getline(input, text, '\0');
  Display display;
  try {
    display = load_display(scratch.write("a.json", text.empty() ? serve::usual_display : text));
  } catch (const Error&) {
    return 0;
  }
  serve::check_views(display, display.head);

  serve::FrameLock lock;
  lock.join(0);
  lock.join(1);
  serve::FrameLock::Time now;
  while (std::getline(input, text)) {
    now += serve::FrameLock::longest_silence / 4;
    serve::deal_frames(lock, now);
    try {
      serve::hear(serve::parse_message(text), display, lock, text.starts_with(' ') ? 1 : 0, now);
    } catch (const Error&) {
      continue;
    }
  }
  return 0;
}
