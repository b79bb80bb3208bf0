#include "serve/replies.h"

#include <fmt/core.h>

#include <nlohmann/json.hpp>

#include "scene/colormaps.h"
#include "scene/scene_json.h"
#include "scene/standard_views.h"
#include "serve/limits.h"

namespace weft::serve::reply {
namespace {

using Json = nlohmann::ordered_json;

constexpr int protocol_version = 1;

/// Names from files need not be UTF-8.
std::string text_of(const Json& json) {
  return json.dump(-1, ' ', false, Json::error_handler_t::replace);
}

template <class T>
Json or_null(const std::optional<T>& value) {
  return value ? Json(*value) : Json();
}

template <class Items, class Convert>
Json list_of(const Items& items, const Convert& convert) {
  Json list = Json::array();
  for (const auto& item : items) list.push_back(convert(item));
  return list;
}

double milliseconds(std::chrono::duration<double> time) { return 1000 * time.count(); }

Json data_json(const DataReport& data) {
  const Description& description = data.description;
  return {{"spec", as_json(data.spec)},
          {"kind", data.kind},
          {"format", description.format},
          {"cells", description.cells},
          {"bounds", description.bounds},
          {"patches", description.patches},
          {"zones", description.zones},
          {"fields", list_of(description.fields, [](const FieldDescription& field) {
             return Json{{"name", field.name},
                         {"association", field.association},
                         {"components", field.components}};
           })}};
}

Json state_json(const Draft& draft, const Status& status, bool finished, bool playing) {
  constexpr const char* completeness[]{"waiting", "approximate", "partial", "incomplete", "full"};
  Json scene = as_json(draft.scene);
  Json layers = Json::array();
  for (std::size_t index = 0; index < draft.ids.size(); ++index) {
    const LayerReport& report = status.reports.at(index);
    layers.push_back({{"id", draft.ids[index]},
                      {"layer", std::move(scene["layers"][index])},
                      {"chosen", as_json(report.chosen)},
                      {"completeness", completeness[static_cast<int>(report.completeness)]},
                      {"data", report.data},
                      {"bounds", report.bounds}});
  }
  scene.erase("layers");
  return {{"type", "state"},
          {"revision", status.revision},
          {"finished", finished},
          {"playing", playing},
          {"scene", std::move(scene)},
          {"layers", std::move(layers)},
          {"data", list_of(status.data, data_json)},
          {"times", status.times},
          {"time", or_null(status.time)},
          {"bounds", status.bounds}};
}

Json projection_json(const Projection& projection) {
  return {{"eye", projection.eye},
          {"right", projection.right},
          {"up", projection.up},
          {"forward", projection.forward},
          {"orthographic", projection.orthographic},
          {"focal", projection.focal},
          {"near_z", projection.near_z},
          {"far_z", projection.far_z},
          {"shift", projection.shift}};
}

Json camera_json(const Camera& camera) {
  Json json = as_json(camera);
  json["fov"] = camera.fov;
  return json;
}

Json pose_json(const Pose& pose) {
  return {{"position", pose.position}, {"orientation", or_null(pose.orientation)}};
}

Json screen_json(const Output& output) {
  return {{"name", output.name}, {"size", {output.size.width, output.size.height}}};
}

Json part_json(const Part& part) {
  if (!part.sticker) return {{"kind", part.kind}, {"eye", part.eye}, {"bytes", part.bytes}};
  return {{"kind", part.kind},
          {"left", part.sticker->place.left},
          {"top", part.sticker->place.top},
          {"turns", part.sticker->turns_with_camera},
          {"bytes", part.bytes}};
}

Json fields_json(const ProbeResult& values) {
  return list_of(values.fields, [](const ProbedField& field) {
    return Json{{"name", field.name}, {"components", field.components}, {"values", field.values}};
  });
}

}  // namespace

State::State() : told_(std::make_unique<Json>(state_json({}, {}, false, false))) {}
State::~State() = default;

std::string State::whole() const { return text_of(*told_); }

std::optional<std::string> State::change(const Draft& draft, const Status& status, bool finished,
                                         bool playing) {
  Json state = state_json(draft, status, finished, playing);
  if (state == *told_) return std::nullopt;
  const std::string change =
      text_of({{"type", "state_change"}, {"patch", Json::diff(*told_, state)}});
  *told_ = std::move(state);
  // A patch spells out the place of each number, so that of a colour map is longer than all else.
  constexpr std::size_t short_enough = 2000;
  if (change.size() <= short_enough) return change;
  const std::string all = whole();
  return all.size() < change.size() ? all : change;
}

std::string welcome(const Person& person, int ranks, std::string_view view_token,
                    const Display* wall) {
  Json json{{"type", "welcome"},
            {"protocol", protocol_version},
            {"client", person.id},
            {"may_edit", person.may_edit},
            {"ranks", ranks},
            {"limits",
             {{"view_side", limits::view_side},
              {"view_pixels", limits::view_pixels},
              {"picture_side", limits::picture_side},
              {"picture_pixels", limits::picture_pixels},
              {"probe_count", limits::probe_count}}}};
  if (person.may_edit) json["view_token"] = view_token;
  if (wall)
    json["wall"] = {{"screens", list_of(outputs_of(*wall), screen_json)},
                    {"head", pose_json(wall->head)},
                    {"eye_distance", wall->eye_distance}};
  for (const std::string& name : colormap_names())
    json["colormaps"][name] = list_of(colormap_stops(name), [](const ColorStop& stop) {
      return Json{stop.value, stop.color[0], stop.color[1], stop.color[2]};
    });
  for (const std::string& name : standard_view_names()) {
    Camera camera;
    set_standard_view(camera, name);
    json["views"][name] = as_json(camera);
  }
  return text_of(json);
}

std::string clients(std::span<const Person> people) {
  return text_of({{"type", "clients"}, {"clients", list_of(people, [](const Person& person) {
                                          return Json{{"id", person.id},
                                                      {"name", person.name},
                                                      {"may_edit", person.may_edit},
                                                      {"follows", or_null(person.follows)},
                                                      {"drives", person.drives}};
                                        })}});
}

std::string progress(std::string_view task, double fraction) {
  return text_of({{"type", "progress"}, {"task", task}, {"fraction", fraction}});
}

std::string note(std::string_view text) { return text_of({{"type", "note"}, {"text", text}}); }

std::string done(RequestId id, std::string_view answer) {
  return fmt::format(R"({{"type":"done","id":{},"answer":{}}})", id, answer);
}

std::string error(std::optional<RequestId> id, std::string_view text) {
  return text_of({{"type", "error"}, {"id", or_null(id)}, {"text", text}});
}

std::string drop(std::uint32_t parcel) { return text_of({{"type", "drop"}, {"parcel", parcel}}); }

std::string screen_welcome(const Output& output) {
  return text_of(
      {{"type", "welcome"}, {"protocol", protocol_version}, {"screen", screen_json(output)}});
}

std::string swap_to(std::int64_t frame) { return text_of({{"type", "swap"}, {"frame", frame}}); }

std::string blank() { return text_of({{"type", "blank"}}); }

std::string screen_header(const WallFacts& facts, Extent size, std::size_t bytes,
                          std::chrono::duration<double> coding) {
  return text_of({{"type", "screen"},
                  {"frame", facts.number},
                  {"revision", facts.revision},
                  {"at_rest", facts.at_rest},
                  {"size", {size.width, size.height}},
                  {"camera", camera_json(facts.camera)},
                  {"head", pose_json(facts.head)},
                  {"parts", Json::array({part_json({"tiles", bytes})})},
                  {"statistics",
                   {{"draw_ms", milliseconds(facts.drawing)}, {"code_ms", milliseconds(coding)}}}});
}

std::string frame_header(const Frame& frame, const Coding& coding) {
  Json json{{"type", "frame"},
            {"frame", coding.number},
            {"input", frame.input},
            {"revision", frame.revision},
            {"at_rest", frame.at_rest},
            {"size", {frame.size.width, frame.size.height}},
            {"camera", camera_json(frame.camera)},
            {"projections",
             list_of(std::span(frame.eyes).first(frame.manner.eyes()),
                     [](const Frame::Eye& eye) { return projection_json(eye.projection); })},
            {"parts", list_of(coding.parts, part_json)},
            {"new_stickers", coding.new_stickers},
            {"statistics",
             {{"draw_ms", milliseconds(frame.drawing)},
              {"code_ms", milliseconds(coding.time)},
              {"encoder", coding.encoder},
              {"link_bits", coding.link_bits},
              {"round_trip_ms", milliseconds(coding.round_trip)}}}};
  if (frame.manner.statistics)
    json["statistics"]["loads"] = list_of(frame.loads, [](const RankLoad& load) {
      const auto rounded = [](double time) { return std::round(100 * time) / 100; };
      return Json{{"render_ms", rounded(load.render_ms)},
                  {"composite_ms", rounded(load.composite_ms)},
                  {"triangles", load.triangles}};
    });
  return text_of(json);
}

std::string picture_header(RequestId id, std::size_t bytes) {
  return text_of({{"type", "picture"},
                  {"id", id},
                  {"parts", Json::array({{{"kind", "png"}, {"bytes", bytes}}})}});
}

std::string picked(const Triple& position, LayerId layer, const ProbeResult& values) {
  return text_of({{"position", position}, {"layer", layer}, {"fields", fields_json(values)}});
}

std::string probed(const ProbeResult& values) { return text_of({{"fields", fields_json(values)}}); }

std::string histogram(const Distribution& distribution) {
  return text_of({{"range", or_null(distribution.range)}, {"counts", distribution.counts}});
}

std::string quoted(std::string_view text) { return text_of(text); }

}  // namespace weft::serve::reply
