#include "frame/film_start.h"

#include <algorithm>
#include <functional>

#include "core/error.h"
#include "core/names.h"
#include "frame/field_lookup.h"

namespace weft {
namespace {

using Need = std::function<bool(const CellHeader&)>;

std::vector<Need> needs_of(const Layer& layer) {
  std::vector<Need> needs;
  for (const std::string& name : {layer.field, layer.color.field})
    if (!name.empty())
      needs.emplace_back([name, derived = parse_derived(name)](const CellHeader& header) {
        return find_field(header.fields, name) ||
               (derived && find_field(header.fields, derived->of));
      });
  for (const std::string& pattern : layer.zones)
    needs.emplace_back([pattern](const CellHeader& header) {
      return std::ranges::any_of(header.zones,
                                 [&](const auto& zone) { return matches(pattern, zone); });
    });
  return needs;
}

/// 0 if the need is not met at the end either: it is then a colour's name, or a mistake.
std::size_t first_step_with(const Need& need, CellSource& source) {
  const auto met = [&](std::size_t step) {
    try {
      return need(source.header(step));
    } catch (const Error&) {
      return true;  // A damaged step is reported when it is drawn.
    }
  };
  std::size_t without = 0;
  std::size_t with = source.times().size() - 1;
  // The last step may be half written.
  if (met(without) || !(met(with) || met(--with))) return 0;
  while (with - without > 1) {
    const std::size_t middle = (without + with) / 2;
    (met(middle) ? with : without) = middle;
  }
  return with;
}

}  // namespace

double start_of_film(Communicator& ranks, Library& library, const Scene& scene) {
  double start = -infinity;
  for (const Layer& layer : scene.layers.value_or(std::vector<Layer>())) {
    const std::shared_ptr<CellFile> file = library.cell_file(layer.data.value_or(scene.data));
    if (!file || !ranks.is_root() || file->source->times().size() < 2) continue;
    const std::lock_guard lock(file->reading);
    for (const Need& need : needs_of(layer))
      if (const std::size_t step = first_step_with(need, *file->source); step > 0)
        start = std::max(start, file->source->times()[step]);
  }
  return ranks.reduce(start, Communicator::Reduction::max);
}

}  // namespace weft
