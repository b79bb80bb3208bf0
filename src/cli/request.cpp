#include "cli/request.h"

#include <algorithm>
#include <filesystem>
#include <set>

#include "cli/display_flags.h"
#include "core/error.h"
#include "weft/movie.h"
#include "weft/scene_keys.h"
#include "weft/text.h"

namespace weft::cli {
namespace {

namespace fs = std::filesystem;

bool is_input(const Argument& argument) { return !argument.flag; }

[[noreturn]] void refuse(const Argument& argument, std::string_view cause) {
  fail_usage("{}{}{}: {}", argument.flag->name(), argument.value.empty() ? "" : " ", argument.value,
             cause);
}

/// Runs the flag's action, which is of the kind `Action`.
template <class Action, class... Target>
auto act(const Argument& argument, Target&... target) {
  try {
    return std::get<Action>(argument.flag->action)(target..., argument.value);
  } catch (const Error& error) {
    refuse(argument, error.what());
  }
}

/// In `--surface hull.stl` the word is an input, not the flag's optional value.
void release_inputs(std::vector<Argument>& arguments) {
  for (std::size_t i = 0; i < arguments.size(); ++i) {
    if (is_input(arguments[i]) || !arguments[i].flag->value_is_optional()) continue;
    const std::string word = arguments[i].value;
    std::error_code ignored;
    // Patches and fields are often named as a folder or file nearby is, but without an extension.
    const bool is_data = std::ranges::any_of(arguments, is_input)
                             ? fs::path(word).has_extension() && fs::exists(word, ignored)
                             : word.starts_with("demo") || fs::exists(word, ignored);
    if (!is_data) continue;
    arguments[i].value.clear();
    arguments.insert(arguments.begin() + static_cast<std::ptrdiff_t>(i) + 1, {nullptr, word});
  }
}

/// Flags that need an input and come before any belong to the first.
void lead_with_input(std::vector<Argument>& arguments) {
  const auto input = std::ranges::find_if(arguments, is_input);
  if (input == arguments.end())
    fail_usage("no input was given\n  Name a data file, a folder, a scene file (.json) or demo.");
  const auto needy = std::find_if(arguments.begin(), input, [](const Argument& argument) {
    return argument.action<Flag::SetsData>() || argument.action<Flag::MakesLayers>();
  });
  std::rotate(needy, input, input + 1);
}

bool has_only_its_own_keys(const Layer& layer) {
  const bool takes_curve = layer.type == LayerType::volume || layer.type == LayerType::automatic;
  return (takes_curve || layer.opacities.empty()) &&
         (layer.type == LayerType::glyphs || !layer.on_plane) &&
         std::ranges::none_of(typed_keys(), [&](const TypedKey& key) {
           return !key.applies_to(layer.type) && key.is_set(layer);
         });
}

/// Turns inputs, data flags, layer flags and style flags into layers, by the order they come in.
class LayerList {
 public:
  explicit LayerList(Request& request) : request_(request) {}

  void add(const Argument& argument) {
    if (is_input(argument))
      add_input(argument.value);
    else if (argument.action<Flag::SetsData>())
      act<Flag::SetsData>(argument, inputs_.back().data);
    else if (argument.action<Flag::MakesLayers>())
      add_layers(act<Flag::MakesLayers>(argument));
    else if (argument.action<Flag::StylesLayer>())
      add_style(argument);
  }

  void finish() {
    std::vector<Layer> layers;
    for (Entry& entry : entries_) {
      for (const Argument* style : entry.styles) apply(*style, entry.layer);
      if (entry.input > 0) entry.layer.data = inputs_[entry.input].data;
      layers.push_back(entry.layer);
    }
    if (!unused_.empty())
      refuse(**unused_.begin(),
             "does not apply to any layer that it styles\n  Put it after the flag of its layer, as "
             "in --volume --mip or --slice z --edges.");
    request_.scene.data = inputs_[0].data;
    if (layers != std::vector<Layer>(1)) request_.scene.layers = layers;
  }

 private:
  using Styles = std::vector<const Argument*>;
  struct Input {
    DataSpec data;
    Styles styles;  ///< Those that came before its first layer flag, and so hold for all.
    bool has_stand_in = true;  ///< An automatic layer, which its first layer flag replaces.
    bool has_layer_flags = false;
  };
  struct Entry {
    std::size_t input;
    Layer layer;
    Styles styles;
  };

  void add_input(const std::string& path) {
    if (path.empty()) fail_usage("an input's name is empty");
    inputs_.push_back({{path}, everywhere_});
    if (lower_case(path).ends_with(".json")) {
      if (inputs_.size() > 1) fail_usage("{}: a scene file must be the first input", path);
      request_.scene = load_scene(path);
      request_.scene_file = path;
      inputs_[0].data = request_.scene.data;
      inputs_[0].has_stand_in = !request_.scene.layers;
    }
    append(inputs_.back().has_stand_in ? std::vector<Layer>(1) : *request_.scene.layers);
  }

  void add_layers(const std::vector<Layer>& layers) {
    Input& input = inputs_.back();
    if (!std::exchange(input.has_layer_flags, true)) {
      if (input.has_stand_in)
        entries_.pop_back();
      else
        styled_ = true;  // What follows is for the new layers, not those of the scene file.
    }
    append(layers);
  }

  void append(const std::vector<Layer>& layers) {
    if (std::exchange(styled_, false)) first_unstyled_ = entries_.size();
    for (const Layer& layer : layers)
      entries_.push_back({inputs_.size() - 1, layer, inputs_.back().styles});
  }

  void add_style(const Argument& style) {
    unused_.insert(&style);
    if (inputs_.empty()) return everywhere_.push_back(&style);
    if (!inputs_.back().has_layer_flags) inputs_.back().styles.push_back(&style);
    for (std::size_t i = first_unstyled_; i < entries_.size(); ++i)
      entries_[i].styles.push_back(&style);
    styled_ = true;
  }

  /// In `--volume --slice z --edges` the edges are the slice's.
  void apply(const Argument& style, Layer& layer) {
    Layer styled = layer;
    act<Flag::StylesLayer>(style, styled);
    if (!has_only_its_own_keys(styled)) return;
    layer = styled;
    unused_.erase(&style);
  }

  Request& request_;
  std::vector<Input> inputs_;
  std::vector<Entry> entries_;
  Styles everywhere_;
  std::set<const Argument*> unused_;
  std::size_t first_unstyled_ = 0;
  bool styled_ = false;
};

bool concerns_input(const Argument& argument) {
  return !argument.action<Flag::SetsRequest>() && !argument.action<Flag::SetsScene>();
}

/// validate() names a place in a scene file, such as `layers[0].line_width`. Most are a flag's
/// name.
void validate_flags(const Scene& scene, const std::vector<Argument>& arguments) {
  try {
    validate(scene);
  } catch (const Error& error) {
    const std::string message = error.what();
    const std::string place = message.substr(0, message.find(':'));
    std::string name = "--" + place.substr(place.rfind('.') + 1);
    std::ranges::replace(name, '_', '-');
    const bool typed = std::ranges::any_of(
        arguments, [&](const Argument& other) { return other.flag && other.flag->name() == name; });
    throw UsageError(typed ? name + message.substr(place.size()) : message);
  }
}

}  // namespace

bool Request::has_particles() const {
  return scene.layers && std::ranges::count(*scene.layers, LayerType::particles, &Layer::type) > 0;
}

Request request_from(std::vector<Argument> arguments, bool needs_input) {
  release_inputs(arguments);
  Request request;
  request.has_input = needs_input || std::ranges::any_of(arguments, concerns_input);
  if (request.has_input) lead_with_input(arguments);
  for (const Argument& argument : arguments)
    if (argument.action<Flag::SetsRequest>()) act<Flag::SetsRequest>(argument, request);

  if (request.has_input) {
    LayerList layers(request);
    for (const Argument& argument : arguments) layers.add(argument);
    layers.finish();
  }

  // Unless --time says otherwise, a film that has nothing else to show goes through all times.
  const bool shows_time =
      request.follow || (is_movie_path(request.output) && !request.orbit && !request.frames);
  if (shows_time && request.scene.time == TimeChoice{})
    request.scene.time.kind = TimeChoice::Kind::all;

  // The flags' own order, not the typed one.
  std::ranges::stable_sort(arguments, std::less{}, &Argument::flag);
  for (const Argument& argument : arguments)
    if (argument.action<Flag::SetsScene>()) act<Flag::SetsScene>(argument, request.scene);
  if (request.has_input) validate_flags(request.scene, arguments);
  settle_display(request, arguments);
  return request;
}

}  // namespace weft::cli
