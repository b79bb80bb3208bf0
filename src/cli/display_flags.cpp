#include "cli/display_flags.h"

#include <algorithm>
#include <cmath>

#include "cli/flag_values.h"
#include "core/error.h"

namespace weft::cli {
namespace {

void set_stereo(Request& request, std::string_view text) {
  request.stereo =
      static_cast<Stereo>(parse_choice(text, {stereo_names.begin(), stereo_names.end()}));
}

void set_head(Request& request, std::string_view text) {
  std::vector<std::string> words;
  append_names(words, text);
  if (words.size() != 3 && words.size() != 7)
    fail("expected X,Y,Z, or that and a quaternion's X,Y,Z,W");
  const auto number = [&](std::size_t place) { return parse_number(words[place]); };
  request.head = Pose{{number(0), number(1), number(2)}};
  if (words.size() == 7) request.head->orientation = {number(3), number(4), number(5), number(6)};
}

void set_eye_angle(Request& request, std::string_view text) {
  constexpr double widest = 30;
  request.eye_angle = parse_number(text);
  if (std::abs(request.eye_angle) > widest)
    fail("the eyes may be {} degrees apart at most", widest);
}

constexpr Flag for_displays[]{
    {"--display", "FILE", "The screens of a wall or a CAVE, as JSON",
     [](Request& r, std::string_view t) { r.display_file = t; }},
    {"--stereo", "MODE",
     "side-by-side, top-bottom (or half- either), anaglyph, two-streams or none", set_stereo}};

constexpr Flag for_heads[]{
    {"--head", "X,Y,Z", "With a display: the head's place in the room; a quaternion may follow",
     set_head},
    {"--eye-angle", "DEGREES", "Without one: the eyes' distance, seen from the target (default 2)",
     set_eye_angle}};

/// Refuses what validate() finds wrong with a display that a flag has changed.
void check_changed(const Display& display, std::string_view flag) {
  try {
    validate(display);
  } catch (const Error& error) {
    fail_usage("{}: {}", flag, error.what());
  }
}

}  // namespace

constexpr Section display_flags{"Displays", for_displays};
constexpr Section head_flags{"Eyes", for_heads};

void settle_display(Request& request, std::span<const Argument> arguments) {
  const auto typed = [&](std::string_view name) {
    return std::ranges::any_of(arguments, [&](const Argument& argument) {
      return argument.flag && argument.flag->name() == name;
    });
  };
  if (request.display_file.empty()) {
    if (request.head) fail_usage("--head needs --display");
    if (typed("--eye-angle") && request.stereo == Stereo::none)
      fail_usage("--eye-angle needs --stereo");
    return;
  }
  for (const std::string_view name : {"--size", "--fov", "--eye-angle"})
    if (typed(name)) fail_usage("{} does not go with --display, whose file settles that", name);

  Display& display = request.display.emplace(load_display(request.display_file));
  if (typed("--stereo")) {
    display.stereo = request.stereo;
    check_changed(display, "--stereo");
  }
  request.stereo = display.stereo;
  if (!request.head) return;
  if (!request.head->orientation) request.head->orientation = display.head.orientation;
  check_changed({display.screens, *request.head}, "--head");
}

}  // namespace weft::cli
