#include "frame/workshop.h"

#include <algorithm>

#include "core/error.h"
#include "frame/coloring.h"
#include "frame/layer_geometry.h"
#include "frame/layer_look.h"
#include "io/held/held_data.h"
#include "render/volume/marcher.h"

namespace weft {
namespace {

bool is_volume(const PlacedLayer& placed) { return placed.layer.type == LayerType::volume; }

bool blends(const PlacedLayer& placed) {
  return is_volume(placed) && placed.layer.visible && placed.layer.mode != VolumeMode::maximum;
}

Layer as_visible(Layer layer) {
  layer.visible = true;
  return layer;
}

LayerPaint or_plain(LayerPaint paint, std::size_t plain_before) {
  if (paint.is_plain()) paint.solid = layer_color(plain_before);
  return paint;
}

}  // namespace

Workshop::Recipe Workshop::recipe_of(const PlacedLayer& placed) {
  const Layer& layer = placed.layer;
  Recipe recipe{placed.data, placed.data.step(), with_look(layer, {}), placed.patches};
  if (shows_field(layer)) {
    recipe.shown = name_of(placed.data, shown_field(placed));
    recipe.layer.field.clear();
  }
  recipe.with_normals = placed.data.cells && layer.type != LayerType::slice && !is_volume(placed) &&
                        layer.shade.value_or(true);
  return recipe;
}

Workshop::Piece Workshop::best_piece(const PlacedLayer& placed, std::size_t number) const {
  const Piece fresh{recipe_of(placed)};
  const Layer look = as_visible(placed.layer);
  const auto merit = [&](const Piece& piece) {
    if (piece.built.empty() || piece.recipe != fresh.recipe) return 0;
    return 1 + 4 * int{piece.look == look} + 2 * int{piece.look.color.field == look.color.field} +
           int{piece.number == number};
  };
  const Piece* best = &fresh;
  for (const auto* pieces : {&pieces_, &last_finished_})
    for (const Piece& piece : *pieces)
      if (merit(piece) > merit(*best)) best = &piece;
  return *best;
}

LoadedFields Workshop::values_in_use(const Plan& plan) const {
  LoadedFields fields;
  for (const PlacedLayer& placed : plan.layers)
    for (const FieldChoice& choice : fields_needed(placed))
      if (placed.data.grid) fields.push_back(placed.data.grid->if_loaded(choice));
  return fields;
}

void Workshop::begin(Plan plan, Use use) {
  if (std::ranges::count_if(plan.layers, blends) > most_volumes)
    fail("at most {} volume layers can be blended", most_volumes);
  LoadedFields loaded = values_in_use(plan);
  std::vector<Piece> pieces;
  for (const PlacedLayer& placed : plan.layers) pieces.push_back(best_piece(placed, pieces.size()));
  plan_ = std::move(plan);
  use_ = use;
  pieces_ = std::move(pieces);
  if (use == Use::still) last_finished_.clear();
  loaded_ = std::move(loaded);
  plain_layers_ = 0;
}

std::vector<Workshop::Job> Workshop::jobs() const {
  std::vector<Job> jobs;
  Job bricks;
  for (std::size_t layer = 0; layer < plan_.layers.size(); ++layer) {
    if (blends(plan_.layers[layer]) && plan_.layers[layer].data.grid)
      bricks.push_back(layer);
    else
      jobs.push_back({layer});
  }
  if (!bricks.empty()) jobs.insert(has_work(bricks) ? jobs.end() : jobs.begin(), bricks);
  return jobs;
}

bool Workshop::shows(std::size_t layer) const {
  const PlacedLayer& placed = plan_.layers[layer];
  return placed.layer.visible && (is_volume(placed) || placed.layer.opacity > 0);
}

bool Workshop::is_current(std::size_t layer) const {
  return !built(layer).empty() && pieces_[layer].look == as_visible(plan_.layers[layer].layer);
}

bool Workshop::has_work(std::size_t layer) const {
  if (!shows(layer) || is_current(layer)) return false;
  const Piece& piece = pieces_[layer];
  const PlacedLayer& placed = plan_.layers[layer];
  // A volume of cells is linked anew for each look.
  if (!piece.shape) return !piece.built.brick;
  if (picks_field_by_values(placed))
    return !piece.shape->carried || !piece.look.color.field.empty();
  return !piece.shape->takes(placed.data, paint_of(placed, 0));
}

bool Workshop::has_work(const Job& job) const {
  return std::ranges::any_of(job, [&](std::size_t layer) { return has_work(layer); });
}

void Workshop::build(const Job& job) {
  const PlacedLayer& first = plan_.layers[job[0]];
  const std::string task = has_work(job) ? fmt::format("building layer {}", job[0] + 1) : "";
  if (!task.empty()) session_.report(task, 0);
  if (first.layer.type == LayerType::rays)
    build_rays(job[0]);
  else if (!is_volume(first))
    build_surface(job[0]);
  else if (first.layer.visible)
    first.data.grid ? build_bricks(job) : build_cell_volume(job[0]);
  if (!task.empty()) session_.announce(task, 1);
}

void Workshop::build_surface(std::size_t layer) {
  const PlacedLayer& placed = plan_.layers[layer];
  if (placed.layer.opacity == 0) return;
  const LayerPaint paint = paint_of(placed, session_.all_ranks().rank());
  const std::size_t plain_before = paint.is_plain() ? plain_layers_++ : 0;
  Piece& piece = pieces_[layer];
  if (!placed.layer.visible ||
      (is_current(layer) && piece.number == layer && piece.plain_before == plain_before))
    return;

  const bool reuses = piece.shape && piece.shape->takes(placed.data, paint);
  Shape shape = reuses ? *piece.shape : shape_of(session_, placed, paint, loaded_);
  if (!reuses && !shape.particles) note_if_empty(session_, placed, layer, *shape.mesh);
  const auto surface = std::make_shared<SurfaceLayer>(
      session_.device, placed, shape, or_plain(paint, plain_before), static_cast<int>(layer));
  if (reuses || use_ == Use::live) std::ignore = surface->drawable(piece.built.surface.get());
  keep(layer, {.surface = surface});
  piece.shape = std::move(shape);
  piece.plain_before = plain_before;
}

void Workshop::build_cell_volume(std::size_t layer) {
  // Two threads cannot draw one.
  Piece& piece = pieces_[layer];
  if (is_current(layer) && (use_ == Use::live || piece.use == Use::still)) {
    piece.use = use_;
    return;
  }
  if (use_ == Use::still) piece.built = {};
  keep(layer, {.cells = std::make_shared<CellVolumeLayer>(session_, plan_.layers[layer])});
}

void Workshop::build_rays(std::size_t layer) {
  if (shows(layer) && !is_current(layer))
    keep(layer, {.rays = std::make_shared<RayLayer>(ray_layer(session_, plan_.layers[layer]))});
}

void Workshop::build_bricks(const Job& job) {
  std::vector<BrickOrder> orders;
  for (const std::size_t layer : job)
    orders.push_back({&plan_.layers[layer], built(layer).brick, is_current(layer)});
  const auto bricks = brick_layers(session_, orders);
  for (std::size_t i = 0; i < job.size(); ++i) keep(job[i], {.brick = bricks[i]});
}

void Workshop::keep(std::size_t layer, BuiltLayer built) {
  // What any rank failed to build is kept by none.
  session_.ranks.check_in();
  Piece& piece = pieces_[layer];
  piece.built = std::move(built);
  piece.look = plan_.layers[layer].layer;
  piece.number = layer;
  piece.use = use_;
}

void Workshop::finish() {
  loaded_ = values_in_use(plan_);
  last_finished_ = pieces_;
}

std::vector<BuiltLayer> Workshop::sketch(const Job& job,
                                         std::span<const PlacedLayer> others) const {
  Session quiet = session_;
  quiet.options.on_note = nullptr;
  const PlacedLayer& first = others[0];
  if (!is_volume(first)) {
    const LayerPaint paint = paint_of(first, quiet.all_ranks().rank());
    LoadedFields loaded;
    const auto surface =
        std::make_shared<SurfaceLayer>(quiet.device, first, shape_of(quiet, first, paint, loaded),
                                       or_plain(paint, plain_layers_), static_cast<int>(job[0]));
    std::ignore = surface->drawable();
    return {{.surface = surface}};
  }
  if (first.data.cells) return {{.cells = std::make_shared<CellVolumeLayer>(quiet, first)}};
  std::vector<BrickOrder> orders;
  for (const PlacedLayer& placed : others) orders.push_back({&placed});
  std::vector<BuiltLayer> bricks;
  for (auto& brick : brick_layers(quiet, orders)) bricks.push_back({.brick = std::move(brick)});
  return bricks;
}

void Workshop::forget_all() {
  plan_ = {};
  pieces_.clear();
  last_finished_.clear();
  loaded_.clear();
}

bool Workshop::forget_outdated_values() {
  const HeldData* held = session_.options.held.get();
  if (!held || std::exchange(held_edition_, held->edition()) == held->edition()) return false;
  for (auto* pieces : {&pieces_, &last_finished_})
    for (Piece& piece : *pieces)
      if (const Dataset& data = piece.recipe.data; data != Dataset() && is_held(data.path()))
        piece = {};
  return true;
}

void Workshop::forget_what_has_times() {
  for (auto* pieces : {&pieces_, &last_finished_})
    for (Piece& piece : *pieces)
      if (piece.recipe.step) piece = {};
}

}  // namespace weft
