#include "frame/painter.h"

#include <optional>
#include <tuple>
#include <utility>

#include "frame/band_painter.h"
#include "frame/migrator.h"

namespace weft {
struct Painter::State {
  const Session& session;
  Passes passes{session};
  Migrator migrator{session};
  Bands bands{session};
  std::optional<BandPainter> band_painter;

  /// Without a canvas, the frame is drawn only to be timed.
  RankLoad paint(Stage& home, const Glance& glance, const Sampling& sampling, FrameCanvas* canvas,
                 double caller_ms);
};

RankLoad Painter::State::paint(Stage& home, const Glance& glance, const Sampling& sampling,
                               FrameCanvas* canvas, double caller_ms) {
  const TraceSpan span("paint");
  const bool is_shared = session.ranks.size() > 1;
  const bool migrates = is_shared && session.options.balance && !session.has_borrowed_data;
  RankLoad load{.caller_ms = caller_ms};
  const std::unique_ptr<Stage> moved =
      migrates ? migrator.arrange(home, glance, !canvas, load.migrate_ms) : nullptr;
  Stage& stage = moved ? *moved : home;

  ImageMerger& merger = passes.merger();
  std::ignore = merger.take_milliseconds();
  const bool in_bands = is_shared && session.sorts_middle();
  if (in_bands) merger.count_as_merging([&] { bands.deal(stage, glance.view, glance.track); });
  if (canvas) stage.work_ahead();
  if (in_bands && canvas && stage.volumes().empty() && stage.rays().empty()) {
    if (!band_painter) band_painter.emplace(session, bands, merger);
    load.triangles = band_painter->paint(stage, glance.view, sampling, *canvas, caller_ms);
  } else {
    const Surfaces surfaces =
        in_bands ? bands.surfaces(stage)
                 : Surfaces{stage.drawables(false), stage.drawables(true), stage.triangles()};
    load.triangles = static_cast<std::int64_t>(surfaces.triangles);
    Effort& effort = passes.meter.effort = {.caller = caller_ms};
    // The ranks meet here anyway, and need not wait for rank 0 to finish the picture.
    passes.draw(stage, surfaces, glance.view, sampling, canvas, [&] {
      if (in_bands) bands.learn(effort.surfaces);
      if (migrates) migrator.observe(glance, effort);
    });
  }
  load.composite_ms = merger.take_milliseconds();
  load.render_ms = span.milliseconds() - load.composite_ms - load.migrate_ms;
  return load;
}

Painter::Painter(const Session& session)
    : device_(session.device), canvas_(device_), state_(new State{session}) {}

Painter::~Painter() = default;

void Painter::paint(Stage& stage, const View& view, Rgba8 background, int samples, int first,
                    int end, std::uint64_t track) {
  LoadBook& book = *state_->session.load_book;
  book.last = state_->paint(stage, {view, end - first, track}, {background, samples, first, end},
                            &canvas_, std::exchange(book.caller_ms, 0));
}

bool Painter::rebalance(Stage& stage) {
  const double caller_ms = state_->session.load_book->last.caller_ms;
  for (const Glance& glance : state_->migrator.trials(stage))
    std::ignore =
        state_->paint(stage, glance, {{}, glance.samples, 0, glance.samples}, nullptr, caller_ms);
  return !state_->migrator.trials(stage).empty();
}

}  // namespace weft
