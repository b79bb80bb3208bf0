#include "composite/mirrors.h"

#include "composite/digest.h"

namespace weft::composite {

void Mirrors::prepare(FrameContext& context, const Pass& pass, std::span<const Route> routes,
                      std::span<Raster> rasters) {
  const Request& request = *pass.request;
  const Route& link = routes.front();
  std::uint64_t layout = digest(request.blank_block);
  const auto include = [&](auto... numbers) {
    layout = digest(std::array{layout, static_cast<std::uint64_t>(numbers)...});
  };
  const Rect area = pass.area;
  include(area.left, area.top, area.right, area.bottom, pass.order.strip, pass.order.step,
          request.gpu, pass.roster.ranks[link.peer].gpu);
  std::size_t bytes = 0;
  for (const Route& route : routes) {
    const Form form = request.form(route.holding);
    include(route.turns.begin, route.turns.end, form.pixel.color_bytes, form.pixel.has_depth,
            form.blank.word);
    bytes += form.raster_bytes(area.width(), route.turns.count());
  }

  Mirror& mirror = mirrors_[{link.outgoing, link.peer}];
  const bool fresh = std::exchange(mirror.layout, layout) != layout;
  if (fresh) mirror.pixels = Buffer<std::byte>(context.kernels().device(), bytes);
  std::byte* memory = mirror.pixels.data();
  for (std::size_t i = 0; i < routes.size(); ++i) {
    const Form form = request.form(routes[i].holding);
    const Turns turns = routes[i].turns;
    rasters[i] = form.raster(memory, area, turns);
    memory += form.raster_bytes(area.width(), turns.count());
    if (fresh)
      context.kernels().merge(form, form, request.frame.custom,
                              {{pass.order, turns}, area, rasters[i], form.pixel.color_bytes});
  }
}

}  // namespace weft::composite
