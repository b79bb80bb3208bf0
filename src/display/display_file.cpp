// A display as a JSON file.

#include <algorithm>
#include <cstdint>

#include "core/error.h"
#include "display/room.h"
#include "scene/json_file.h"

namespace weft {
namespace {

constexpr int display_version = 1;

/// Their widths, inside a screen's corners.
struct Bezels {
  double left = 0, right = 0, top = 0, bottom = 0;
};

Triple read_place(const JsonNode& node) { return node.numbers<3>("[x, y, z]"); }

Extent read_counts(const JsonNode& node, std::string_view shape) {
  const std::vector<JsonNode> counts = node.items(2, shape);
  return {counts[0].small_integer(), counts[1].small_integer()};
}

double read_width(const std::optional<JsonNode>& node) {
  if (node && node->number() < 0) node->fail("cannot be negative");
  return node ? node->number() : 0;
}

Bezels read_bezels(const JsonNode& node) {
  if (node.is_number()) {
    const double all = read_width(node);
    return {all, all, all, all};
  }
  if (!node.is_object()) node.fail_expected("a width, or an object with left, right, top, bottom");
  node.expect_keys({"left", "right", "top", "bottom"});
  return {read_width(node.find("left")), read_width(node.find("right")),
          read_width(node.find("top")), read_width(node.find("bottom"))};
}

void check_fourth_corner(const JsonNode& node, const Screen& screen) {
  const Vec3 due =
      to_vec(screen.lower_right) + to_vec(screen.upper_left) - to_vec(screen.lower_left);
  if (length(to_vec(read_place(node)) - due) > corner_tolerance * Panel::of(screen).diagonal())
    node.fail(
        fmt::format("the screen is not a rectangle: the other corners put this one at "
                    "[{:g}, {:g}, {:g}]",
                    due.x, due.y, due.z));
}

/// Adds a screen, or a grid of them row by row from the top.
void read_screens(const JsonNode& node, std::vector<Screen>& screens) {
  node.expect_keys({"name", "lower_left", "lower_right", "upper_left", "upper_right", "resolution",
                    "bezels", "grid"});
  const Screen outer{node.at("name").text(), read_place(node.at("lower_left")),
                     read_place(node.at("lower_right")), read_place(node.at("upper_left")),
                     read_counts(node.at("resolution"), "[width, height]")};
  check_screen(outer);
  if (const auto key = node.find("upper_right")) check_fourth_corner(*key, outer);

  const auto grid_key = node.find("grid");
  const Extent grid = grid_key ? read_counts(*grid_key, "[columns, rows]") : Extent{1, 1};
  if (std::min(grid.width, grid.height) < 1) grid_key->fail("each must be 1 or more");
  if (grid.pixels() + screens.size() > most_screens)
    node.fail(fmt::format("a display has at most {} screens", most_screens));

  const Panel wall = Panel::of(outer);
  const double width = wall.width / grid.width, height = wall.height / grid.height;
  const auto bezels_key = node.find("bezels");
  const Bezels bezels = bezels_key ? read_bezels(*bezels_key) : Bezels{};
  if (bezels.left + bezels.right >= width || bezels.top + bezels.bottom >= height)
    bezels_key->fail(fmt::format(
        "they leave nothing of a screen of {:g} by {:g}\n  Give them in the unit of the corners, "
        "not in pixels.",
        width, height));

  const auto at = [&](double x, double y) {
    return to_array(wall.top_left + wall.right * x - wall.up * y);
  };
  for (int row = 0; row < grid.height; ++row)
    for (int column = 0; column < grid.width; ++column) {
      const double left = column * width + bezels.left, right = (column + 1) * width - bezels.right;
      const double top = row * height + bezels.top, bottom = (row + 1) * height - bezels.bottom;
      screens.push_back(
          {grid_key ? fmt::format("{}-r{}c{}", outer.name, row + 1, column + 1) : outer.name,
           at(left, bottom), at(right, bottom), at(left, top), outer.size});
    }
}

Pose read_head(const JsonNode& node) {
  if (node.is_list()) return {read_place(node)};
  node.expect_keys({"position", "orientation"});
  Pose head{read_place(node.at("position"))};
  if (const auto key = node.find("orientation")) head.orientation = key->numbers<4>("[x, y, z, w]");
  return head;
}

/// From one diagonal away, a wall looks about as large as a camera's usual picture.
Pose usual_head(const std::vector<Screen>& screens) {
  const Front front(screens);
  if (!front.is_all())
    fail("the key 'head' is missing\n  Only a flat wall has a default place for it.");
  const Panel& wall = front.panel();
  return {to_array(wall.middle() + wall.normal() * wall.diagonal())};
}

Display read_display(const JsonNode& root) {
  check_version(root, display_version);
  root.expect_keys({"version", "screens", "head", "eye_distance", "stereo"});
  Display display;
  for (const JsonNode& item : root.at("screens").items()) read_screens(item, display.screens);
  if (display.screens.empty()) root.at("screens").fail("needs at least one screen");
  const auto head = root.find("head");
  display.head = head ? read_head(*head) : usual_head(display.screens);
  if (const auto key = root.find("eye_distance")) display.eye_distance = key->number();
  if (const auto key = root.find("stereo"))
    display.stereo = static_cast<Stereo>(key->choice(stereo_names));
  validate(display);
  return display;
}

}  // namespace

Display load_display(const std::string& path) {
  const std::string text = read_json_text(path, "display");
  try {
    return read_display(JsonNode::parse(text));
  } catch (const Error& error) {
    fail("{}: {}", path, error.what());
  }
}

}  // namespace weft
