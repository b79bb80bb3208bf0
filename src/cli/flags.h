#pragma once

#include <span>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include "weft/scene.h"

namespace weft::cli {

struct Request;

struct Flag {
  // What a flag acts on. Each throws an Error for a value that it cannot read.
  using SetsRequest = void (*)(Request&, std::string_view value);
  using SetsScene = void (*)(Scene&, std::string_view value);
  using SetsData = void (*)(DataSpec&, std::string_view value);
  using MakesLayers = std::vector<Layer> (*)(std::string_view value);
  using StylesLayer = void (*)(Layer&, std::string_view value);

  std::string_view names;  ///< With commas between; messages use the first.
  std::string_view value;  ///< As the help shows it: empty for a switch, in brackets if optional.
  std::string_view help;
  std::variant<SetsRequest, SetsScene, SetsData, MakesLayers, StylesLayer> action;

  [[nodiscard]] std::string_view name() const { return names.substr(0, names.find(',')); }
  [[nodiscard]] bool value_is_optional() const { return value.starts_with('['); }
};

/// Flags that the help lists together.
struct Section {
  std::string_view title;  ///< Empty hides them.
  std::span<const Flag> flags;
};

extern const Section picture_flags, geometry_flags, report_flags, bench_flags, probe_flags,
    serve_flags, time_flags, film_flags, layer_flags, selection_flags, style_flags, view_flags,
    data_flags, run_flags;

/// An input or a flag, as typed.
struct Argument {
  const Flag* flag;  ///< Null for an input.
  std::string value;

  template <class Action>
  [[nodiscard]] const Action* action() const {
    return flag ? std::get_if<Action>(&flag->action) : nullptr;
  }
};

}  // namespace weft::cli
