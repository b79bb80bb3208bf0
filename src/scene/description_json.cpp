#include <nlohmann/json.hpp>

#include "weft/encodings.h"
#include "weft/renderer.h"

namespace weft {
namespace {

nlohmann::ordered_json json_of(const std::vector<FieldDescription>& fields) {
  using Json = nlohmann::ordered_json;
  const auto range_of = [](const FieldDescription& field) {
    return field.range ? Json(*field.range) : Json();
  };
  Json by_name = Json::object();
  // A name that both cells and points have stands for the cell field, as it does in a scene.
  for (const FieldDescription& field : fields)
    if (!by_name.contains(field.name) || field.association == "cell")
      by_name[field.name] = {{"association", field.association},
                             {"components", field.components},
                             {"type", field.type},
                             {"range", range_of(field)}};
  for (const FieldDescription& field : fields)
    if (by_name[field.name]["association"] != field.association)
      by_name[field.name]["also_point_range"] = range_of(field);
  return by_name;
}

}  // namespace

std::string description_to_json(const std::string& path, const Description& data) {
  using Json = nlohmann::ordered_json;
  Json object{{"path", path},          {"format", data.format}, {"cells", data.cells},
              {"points", data.points}, {"bounds", data.bounds}, {"times", data.times}};
  if (data.grid) {
    object["dimensions"] = data.grid->dimensions;
    object["spacing"] = data.grid->spacing;
    object["origin"] = data.grid->origin;
  }
  object["fields"] = json_of(data.fields);
  object["patches"] = data.patches;
  object["zones"] = data.zones;
  return object.dump(-1, ' ', false, Json::error_handler_t::replace);
}

}  // namespace weft
