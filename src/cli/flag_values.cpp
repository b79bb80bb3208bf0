#include "cli/flag_values.h"

#include <algorithm>
#include <charconv>
#include <cmath>

#include "core/error.h"
#include "weft/scene_keys.h"
#include "weft/text.h"

namespace weft::cli {
namespace {

constexpr std::string_view axes = "xyz";

std::string_view trimmed(std::string_view text) {
  text.remove_prefix(std::min(text.find_first_not_of(" \t\r"), text.size()));
  return text.substr(0, text.find_last_not_of(" \t\r") + 1);
}

std::vector<std::string_view> split(std::string_view text, std::string_view separators) {
  std::vector<std::string_view> parts;
  for (;;) {
    const std::size_t end = text.find_first_of(separators);
    parts.push_back(trimmed(text.substr(0, end)));
    if (end == text.npos) return parts;
    text.remove_prefix(end + 1);
  }
}

template <class Number>
std::optional<Number> number_in(std::string_view text) {
  text = trimmed(text);
  if (text.starts_with('+') && !text.starts_with("+-")) text.remove_prefix(1);
  Number value{};
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value);
  if (error != std::errc() || end != text.data() + text.size() || !std::isfinite(value))
    return std::nullopt;
  return value;
}

/// Numbers with commas, colons or spaces between them; empty if there is anything else.
std::vector<double> numbers_in(std::string_view text) {
  std::vector<double> numbers;
  for (const std::string_view part : split(text, ",:"))
    for (const std::string_view word : split(part, " ")) {
      if (word.empty() && !part.empty()) continue;
      const auto number = number_in<double>(word);
      if (!number) return {};
      numbers.push_back(*number);
    }
  return numbers;
}

template <std::size_t count>
std::array<double, count> parse_numbers(std::string_view text, std::string_view shape) {
  const std::vector<double> numbers = numbers_in(text);
  if (numbers.size() != count) fail("expected {}", shape);
  std::array<double, count> values{};
  std::ranges::copy(numbers, values.begin());
  return values;
}

template <class Integer, std::size_t count>
std::array<Integer, count> parse_sides(std::string_view text, std::string_view shape) {
  const auto parts = split(trimmed(text), text.find_first_of("xX,") == text.npos ? " " : "xX,");
  std::array<Integer, count> sides{};
  for (std::size_t i = 0; i < count; ++i) {
    const auto side = parts.size() == count ? number_in<Integer>(parts[i]) : std::nullopt;
    if (!side) fail("expected {}", shape);
    sides[i] = *side;
  }
  return sides;
}

Triple triple_at(const std::vector<double>& numbers, std::size_t first) {
  return {numbers[first], numbers[first + 1], numbers[first + 2]};
}

template <class Stop, class Parse>
std::vector<Stop> parse_stops(std::string_view text, std::string_view shape, Parse parse) {
  std::vector<Stop> stops;
  for (const std::string_view stop : split(text, ",")) {
    const auto parts = split(stop, ":");
    if (parts.size() != 2) fail("expected {}", shape);
    stops.push_back({parse_number(parts[0]), parse(parts[1])});
  }
  return stops;
}

Seeds parse_seeds(std::string_view text) {
  using Shape = Seeds::Shape;
  const std::size_t equals = text.find('=');
  const std::string_view rest = text.substr(equals + 1);
  const std::vector<double> numbers = numbers_in(rest);
  Seeds seeds{.shape = Shape::points};
  if (equals != text.npos)
    seeds.shape =
        static_cast<Shape>(1 + parse_choice(text.substr(0, equals), {seed_shape_names.begin() + 1,
                                                                     seed_shape_names.end()}));
  if (seeds.shape == Shape::patch) {
    append_names(seeds.patches, rest);
  } else if (seeds.shape == Shape::line && numbers.size() == 6) {
    seeds.from = triple_at(numbers, 0);
    seeds.to = triple_at(numbers, 3);
  } else if (seeds.shape == Shape::plane && numbers.size() == 9) {
    seeds.center = triple_at(numbers, 0);
    seeds.u = triple_at(numbers, 3);
    seeds.v = triple_at(numbers, 6);
  } else if (seeds.shape == Shape::sphere && numbers.size() == 4) {
    seeds.center = triple_at(numbers, 0);
    seeds.radius = numbers[3];
  } else if (seeds.shape == Shape::points && !numbers.empty() && numbers.size() % 3 == 0) {
    for (std::size_t i = 0; i < numbers.size(); i += 3)
      seeds.points.push_back(triple_at(numbers, i));
  } else {
    fail(
        "expected points such as 0,0,0:1,0,0, or a shape such as line=0,0,0:1,0,0, "
        "plane=0,0,0:1,0,0:0,1,0, sphere=0,0,0:0.5 or patch=inlet");
  }
  return seeds;
}

Seeds& last_seeds(Layer& layer) {
  if (layer.type != LayerType::particles) return layer.seeds;
  return layer.emitters.empty() ? layer.emitters.emplace_back() : layer.emitters.back();
}

}  // namespace

double parse_number(std::string_view text) {
  const auto number = number_in<double>(text);
  if (!number) fail("expected a finite number, such as 0.5 or -2e3");
  return *number;
}

double parse_positive(std::string_view text) {
  const auto number = number_in<double>(text);
  if (!number || *number <= 0) fail("expected a number above 0");
  return *number;
}

std::int64_t parse_integer(std::string_view text, std::int64_t low, std::int64_t high) {
  const auto number = number_in<std::int64_t>(text);
  if (!number || *number < low || *number > high)
    fail("expected a whole number from {} to {}", low, high);
  return *number;
}

int parse_count(std::string_view text, int most) {
  return static_cast<int>(parse_integer(text, 1, most));
}

std::size_t parse_choice(std::string_view text, const std::vector<std::string>& names) {
  const auto found = std::ranges::find(names, lower_case(trimmed(text)));
  if (found == names.end()) fail("unknown value{}", suggest(text, names));
  return found - names.begin();
}

Triple parse_triple(std::string_view text) { return parse_numbers<3>(text, "X,Y,Z"); }

std::array<Triple, 2> parse_line(std::string_view text) {
  const std::vector<double> ends = numbers_in(text);
  if (ends.size() != 6) fail("expected two points, such as 0,0,0:1,0,0");
  return {triple_at(ends, 0), triple_at(ends, 3)};
}

Triple parse_spacing(std::string_view text) {
  if (const auto all = number_in<double>(text)) return {*all, *all, *all};
  return parse_sides<double, 3>(text, "X,Y,Z, or one number for all three");
}

Range parse_range(std::string_view text) {
  return parse_numbers<2>(text, "LOW,HIGH, such as -1,2.5");
}

std::array<int, 2> parse_size(std::string_view text) {
  return parse_sides<int, 2>(text, "WIDTHxHEIGHT, such as 1920x1080");
}

std::array<std::int64_t, 3> parse_dimensions(std::string_view text) {
  return parse_sides<std::int64_t, 3>(text, "NXxNYxNZ, such as 256x256x128");
}

TimeChoice parse_time(std::string_view text) {
  if (const auto value = number_in<double>(text)) return {TimeChoice::Kind::value, *value};
  const auto name = std::ranges::find(time_names, lower_case(text));
  if (name == time_names.end()) fail("expected a number, first, last or all");
  return {static_cast<TimeChoice::Kind>(name - time_names.begin())};
}

Rgb parse_rgb(std::string_view text) {
  if (const auto named = named_color(trimmed(text))) return *named;
  return parse_numbers<3>(text, "a colour: a name such as white, #rrggbb, or R,G,B from 0 to 1");
}

std::optional<int> parse_component(std::string_view text) {
  if (const auto index = number_in<int>(text)) return index;
  const auto index = static_cast<int>(parse_choice(text, {"x", "y", "z", "magnitude"}));
  return index < 3 ? std::optional(index) : std::nullopt;
}

std::vector<OpacityStop> parse_opacities(std::string_view text) {
  return parse_stops<OpacityStop>(text, "VALUE:OPACITY pairs, such as 0:0,500:0.8", parse_number);
}

std::vector<Layer> parse_surface(std::string_view text) {
  Layer layer{.type = LayerType::surface};
  append_names(layer.patches, text);
  return {layer};
}

std::vector<Layer> parse_slices(std::string_view text) {
  Layer layer{.type = LayerType::slice};
  if (text.empty()) return {layer};
  if (const auto plane = numbers_in(text); plane.size() == 6) {
    layer.origin = triple_at(plane, 0);
    layer.normal = triple_at(plane, 3);
    return {layer};
  }

  const auto parts = split(text, "=");
  const std::size_t axis = parts[0].size() == 1 ? axes.find(lower_case(parts[0])) : axes.npos;
  const std::vector<double> places = numbers_in(parts.back());
  if (axis == axes.npos || parts.size() != (places.empty() ? 1 : 2))
    fail("expected x, y or z, a place such as y=0.5, or ORIGIN:NORMAL such as 0,0,0:1,1,0");
  layer.normal = {};
  layer.normal[axis] = 1;
  std::vector layers(std::max<std::size_t>(places.size(), 1), layer);
  for (std::size_t i = 0; i < places.size(); ++i) layers[i].origin.emplace()[axis] = places[i];
  return layers;
}

std::vector<Layer> parse_isosurface(std::string_view text) {
  Layer layer{.type = LayerType::isosurface};
  const std::size_t equals = text.rfind('=');
  layer.values = numbers_in(text.substr(equals + 1));
  if (equals != text.npos && layer.values.empty())
    fail("expected FIELD=VALUE, such as p=-30 or p=1,2,3");
  if (equals != text.npos || layer.values.empty()) layer.field = trimmed(text.substr(0, equals));
  return {layer};
}

std::vector<Layer> parse_clips(std::string_view text) {
  std::vector<Layer> layers = parse_slices(text);
  for (Layer& layer : layers) layer.type = LayerType::clip;
  return layers;
}

std::vector<Layer> parse_threshold(std::string_view text) {
  Layer layer{.type = LayerType::threshold};
  const std::size_t equals = text.rfind('=');
  if (equals != text.npos) layer.field = trimmed(text.substr(0, equals));
  const auto ends = split(text.substr(equals + 1), ",:");
  for (int end = 0; end < 2; ++end) {
    const std::string_view word = end == 0 ? ends.front() : ends.back();
    if (word.empty() && ends.size() == 2) continue;
    const auto number = number_in<double>(word);
    if (!number || ends.size() > 2)
      fail("expected FIELD=LOW,HIGH such as p=-30,10, an open end as in p=0, or one value");
    layer.between[end] = *number;
  }
  if (layer.between[0] > layer.between[1]) fail("the low end is above the high end");
  return {layer};
}

void append_names(std::vector<std::string>& names, std::string_view text) {
  std::string name;
  int depth = 0;
  for (const char letter : std::string(text) + ',') {
    depth += int{letter == '('} - int{letter == ')'};
    if (letter == ',' && name.ends_with('\\')) {
      name.back() = letter;
    } else if (letter != ',' || depth > 0) {
      name += letter;
    } else {
      if (!trimmed(name).empty()) names.emplace_back(trimmed(name));
      name.clear();
    }
  }
  if (!name.empty()) fail("a parenthesis is not closed, or a backslash comes last");
}

void set_glyph_plane(Layer& layer, std::string_view text) {
  const std::vector<Layer> planes = parse_slices(text);
  if (planes.size() > 1) fail("expected one plane\n  Repeat --glyphs for more.");
  layer.origin = planes[0].origin;
  layer.normal = planes[0].normal;
  layer.on_plane = true;
}

void set_count(Layer& layer, std::string_view text) {
  const int count = parse_count(text, 1'000'000);
  if (is_flow(layer.type))
    last_seeds(layer).count = count;
  else
    layer.count = count;
}

void add_seeds(Layer& layer, std::string_view text) {
  Seeds seeds = parse_seeds(text);
  Seeds& last = last_seeds(layer);
  if (seeds.shape == Seeds::Shape::points && last.shape == seeds.shape) {
    last.points.insert(last.points.end(), seeds.points.begin(), seeds.points.end());
  } else if (layer.type == LayerType::particles && last.shape != Seeds::Shape::automatic) {
    layer.emitters.push_back(seeds);
  } else {
    if (seeds.shape != Seeds::Shape::points) seeds.count = last.count;
    last = seeds;
  }
}

void set_color(Layer& layer, std::string_view text) {
  Coloring& color = layer.color;
  color.solid.reset();
  color.field.clear();
  color.by_rank = text == "rank";
  // A word stays a word until the data is open, as a field may be called "red".
  if (text.starts_with('#') || numbers_in(text).size() > 1)
    color.solid = parse_rgb(text);
  else if (!color.by_rank)
    color.field = text;
}

void set_colormap(Layer& layer, std::string_view text) {
  Coloring& color = layer.color;
  color.colormap.clear();
  color.stops.clear();
  if (text.find_first_of(":,") == text.npos)
    color.colormap = text;
  else
    color.stops = parse_stops<ColorStop>(
        text, "a name, or VALUE:COLOUR pairs such as 0:navy,100:#ff8000", parse_rgb);
}

void set_opacity(Layer& layer, std::string_view text) {
  if (text.find(':') == text.npos)
    layer.opacity = parse_number(text);
  else
    layer.opacities = parse_opacities(text);
}

void set_camera(Scene& scene, std::string_view text) {
  Camera& camera = scene.camera;
  const std::vector<double> numbers = numbers_in(text);
  if (numbers.empty() && text.find(',') == text.npos) return set_standard_view(camera, text);
  if (numbers.size() != 3 && numbers.size() != 6 && numbers.size() != 9)
    fail("expected a view such as +x or top, or POSITION:TARGET such as -2,-4,2:1,0,0.5");
  camera.from.reset();
  camera.position = triple_at(numbers, 0);
  if (numbers.size() > 3) camera.look_at = triple_at(numbers, 3);
  if (numbers.size() > 6) camera.up = triple_at(numbers, 6);
}

void set_background(Scene& scene, std::string_view text) {
  scene.transparent = lower_case(text) == "transparent";
  if (!scene.transparent) scene.background = parse_rgb(text);
}

}  // namespace weft::cli
