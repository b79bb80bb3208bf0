#include "io/volume/tiff/stack_notes.h"

#include <expat.h>

#include <algorithm>
#include <cmath>

#include "core/error.h"
#include "io/volume/header_text.h"

namespace weft {
namespace {

std::optional<double> number_named(const HeaderFields& fields, std::string_view name) {
  if (!fields.has(name)) return std::nullopt;
  return fields.numbers(name, 1)[0];
}

/// In metres; empty for "pixel" and other units that cannot be converted.
std::optional<double> unit_length(std::string_view unit) {
  constexpr std::pair<std::string_view, double> units[]{
      {"m", 1},     {"cm", 1e-2},     {"mm", 1e-3},       {"µm", 1e-6}, {"μm", 1e-6},
      {"um", 1e-6}, {"micron", 1e-6}, {"\\u00B5m", 1e-6}, {"nm", 1e-9}, {"Å", 1e-10}};
  for (const auto& [name, metres] : units)
    if (unit == name) return metres;
  return std::nullopt;
}

/// What turns lengths in the unit in field `from` into ones in that of field `to`.
double conversion(const HeaderFields& fields, std::string_view from, std::string_view to,
                  std::string_view absent) {
  const auto given = unit_length(fields.has(from) ? fields.text(from) : absent);
  const auto wanted = unit_length(fields.has(to) ? fields.text(to) : absent);
  return given && wanted ? *given / *wanted : 1;
}

StackNotes imagej_notes(const TiffFile& file, std::string_view description) {
  HeaderFields fields(file.path());
  for (const std::string_view line : words_of(description, "\r\n"))
    if (const std::size_t sign = line.find('='); sign != std::string_view::npos)
      fields.add(line.substr(0, sign), line.substr(sign + 1));

  StackNotes notes{.meaning = {"ImageJ TIFF"}, .imagej = true};
  // The channels of an RGB image are its samples.
  const std::int64_t images = fields.integer_or("images", 0);
  const std::int64_t channels = images == 1 ? 1 : std::max(fields.integer_or("channels", 1), 1L);
  const std::int64_t frames = std::max(fields.integer_or("frames", 1), 1L);
  if (images > 0)
    notes.page_axes = {{ArrayAxis::component, channels},
                       {ArrayAxis::z, fields.integer_or("slices", images / channels / frames)},
                       {ArrayAxis::time, frames}};
  notes.meaning.to_world = Affine::scaling(
      {1 / file.resolution(0), conversion(fields, "yunit", "unit", "") / file.resolution(1), 1});
  // ImageJ leaves out a spacing of 1.
  if (const double spacing = number_named(fields, "spacing").value_or(0);
      spacing != 0 || images > 1)
    notes.depth = (spacing != 0 ? std::abs(spacing) : 1) * conversion(fields, "zunit", "unit", "");
  notes.meaning.time_step = number_named(fields, "finterval").value_or(1);
  constexpr int straight_line = 0;  // a calibration function; signed 16-bit images have one
  if (fields.integer_or("cf", -1) == straight_line) {
    notes.meaning.intercept = number_named(fields, "c0").value_or(0);
    notes.meaning.slope = number_named(fields, "c1").value_or(1);
  }
  return notes;
}

/// The attributes of the first image's <Pixels>.
HeaderFields ome_pixels(const std::string& path, std::string_view xml) {
  HeaderFields fields(path);
  const std::unique_ptr<XML_ParserStruct, void (*)(XML_Parser)> parser(XML_ParserCreate(nullptr),
                                                                       XML_ParserFree);
  XML_SetUserData(parser.get(), &fields);
  XML_SetStartElementHandler(parser.get(), [](void* into, const char* name, const char** pairs) {
    auto& pixels = *static_cast<HeaderFields*>(into);
    const std::string_view element = name;
    if ((element != "Pixels" && !element.ends_with(":Pixels")) || pixels.has("SizeX")) return;
    for (; *pairs; pairs += 2) pixels.add(pairs[0], pairs[1]);
  });
  XML_Parse(parser.get(), xml.data(), static_cast<int>(xml.size()), XML_TRUE);
  if (!fields.has("SizeX")) fail("{}: its OME description is damaged or in another file", path);
  return fields;
}

StackNotes ome_notes(const TiffFile& file, std::string_view xml) {
  const HeaderFields fields = ome_pixels(file.path(), xml);
  StackNotes notes{.meaning = {"OME-TIFF"}};
  const std::string& order = fields.text("DimensionOrder");
  if (!order.starts_with("XY") || !std::ranges::is_permutation(order, std::string_view("XYZCT")))
    fields.reject("DimensionOrder", "XY and then Z, C and T in some order");
  for (const char letter : order.substr(2)) {
    const std::int64_t size = fields.sizes(std::string("Size") + letter, 1)[0];
    if (letter == 'C')
      notes.page_axes.push_back({ArrayAxis::component, std::max(size / file.shape().samples, 1L)});
    else
      notes.page_axes.push_back({letter == 'Z' ? ArrayAxis::z : ArrayAxis::time, size});
  }
  const auto size_along = [&](const std::string& name) -> std::optional<double> {
    const double size = number_named(fields, name).value_or(0);
    if (size == 0) return std::nullopt;
    return size * conversion(fields, name + "Unit", "PhysicalSizeXUnit", "µm");
  };
  const double width = size_along("PhysicalSizeX").value_or(1);
  notes.meaning.to_world = Affine::scaling({width, size_along("PhysicalSizeY").value_or(width), 1});
  notes.depth = size_along("PhysicalSizeZ");
  notes.meaning.time_step = number_named(fields, "TimeIncrement").value_or(1);
  return notes;
}

/// Writers that are not told what a 3-D array's first axis is call it channels or time.
void take_lone_axis_as_depth(std::vector<ArrayAxis>& axes) {
  constexpr std::int64_t most_channels = 4;
  std::erase_if(axes,
                [](const ArrayAxis& axis) { return axis.size == 1 && axis.role != ArrayAxis::z; });
  if (axes.size() != 2) return;
  const bool depth_first = axes[0].role == ArrayAxis::z;
  const ArrayAxis other = axes[depth_first ? 1 : 0];
  if (axes[depth_first ? 0 : 1].size == 1 &&
      (other.role == ArrayAxis::time || other.size > most_channels))
    axes = {{ArrayAxis::z, other.size}};
}

}  // namespace

StackNotes notes_of(const TiffFile& file) {
  const std::string description = file.description();
  if (description.find(R"("truncated": true)") != std::string::npos)
    fail("{} describes only the first of its pages\n  Save it without tifffile's truncate option.",
         file.path());
  StackNotes notes;
  if (description.starts_with("ImageJ="))
    notes = imagej_notes(file, description);
  else if (description.find("openmicroscopy.org") != std::string::npos &&
           description.find("OME>") != std::string::npos)
    notes = ome_notes(file, description);
  else  // Its resolution is often a printer's, such as 72 dots an inch, and says nothing of z.
    notes.meaning.to_world.axes.y.y = file.resolution(0) / file.resolution(1);
  take_lone_axis_as_depth(notes.page_axes);
  return notes;
}

}  // namespace weft
