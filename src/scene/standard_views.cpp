#include "scene/standard_views.h"

#include "core/error.h"
#include "core/names.h"
#include "weft/scene.h"

namespace weft {
namespace {

struct StandardView {
  std::string_view name;
  Triple from;
  Triple up{0, 0, 1};
};

constexpr Triple y_up{0, 1, 0};

constexpr StandardView standard_views[]{{"+x", {1, 0, 0}},
                                        {"-x", {-1, 0, 0}},
                                        {"+y", {0, 1, 0}},
                                        {"-y", {0, -1, 0}},
                                        {"+z", {0, 0, 1}, y_up},
                                        {"-z", {0, 0, -1}, y_up},
                                        {"iso", {1, 1, 1}},
                                        {"front", {0, -1, 0}},
                                        {"back", {0, 1, 0}},
                                        {"left", {-1, 0, 0}},
                                        {"right", {1, 0, 0}},
                                        {"top", {0, 0, 1}, y_up},
                                        {"bottom", {0, 0, -1}, {0, -1, 0}},
                                        {"xy", {0, 0, 1}, y_up},
                                        {"xz", {0, -1, 0}},
                                        {"yz", {1, 0, 0}}};

}  // namespace

std::vector<std::string> standard_view_names() {
  std::vector<std::string> names;
  for (const StandardView& view : standard_views) names.emplace_back(view.name);
  return names;
}

void set_standard_view(Camera& camera, std::string_view name) {
  const std::string wanted = (name.size() == 1 ? "+" : "") + lower_case(name);
  for (const StandardView& view : standard_views) {
    if (view.name == wanted) {
      camera.position.reset();
      camera.from = view.from;
      camera.up = view.up;
      return;
    }
  }
  fail("unknown view '{}'{}", name, suggest(name, standard_view_names()));
}

}  // namespace weft
