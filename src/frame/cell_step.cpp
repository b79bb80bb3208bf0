#include "frame/cell_step.h"

#include <algorithm>

#include "core/error.h"
#include "extract/derived_fields.h"
#include "frame/field_lookup.h"

namespace weft {
namespace {

Field copy_to(Device device, const Field& field) {
  return {field.info, field.values.copy_to(device)};
}

}  // namespace

CellStep::CellStep(Session& session, CellFile& file, const CellChoice& choice, std::size_t number,
                   const MeshChecksums& checksums, const CellStep* earlier)
    : session_(session), file_(file), number_(number) {
  const std::lock_guard lock(file.reading);
  header_ = file.source->header(number);
  header_.faces_version += checksums.faces;
  header_.points_version += checksums.points;
  fields_ = header_.fields;
  cells_ = earlier && earlier->cells_->serves(header_)
               ? earlier->cells_
               : std::make_shared<RankCells>(
                     open_chosen(session, *file.source, file.path, header_, number, choice),
                     file.path, header_, number);
}

void CellStep::fetch(std::span<const FieldInfo> wanted) {
  const std::lock_guard lock(file_.reading);
  cells_->read_points(header_, number_);
  if (header_.lattice && !lattice()) return;  // which gives the values their order
  for (const FieldInfo& like : wanted)
    if (const auto field = find_like(header_.fields, like))
      fetched_.emplace_back(*field, cells_->read_field(fields_[*field], number_));
}

std::vector<FieldInfo> CellStep::fields_in_use() const {
  std::vector<FieldInfo> used;
  for (const Kept& kept : kept_)
    if (kept.key.form == Form::stored) used.push_back(fields_[kept.key.field]);
  return used;
}

void CellStep::offer(const std::string& name) {
  for (const Derivation& derivation : add_derived(fields_, name, file_.path))
    derivations_.push_back(derivation);
}

std::optional<std::size_t> CellStep::offer_like(const FieldInfo& other) {
  std::string stored = other.name;
  while (const auto derived = parse_derived(stored)) stored = derived->of;
  if (find_field(fields_, stored)) offer(other.name);
  return find_like(fields_, other);
}

const CellData::Facts& CellStep::place() {
  if (!cells_->is_placed(header_)) {
    const Loading loading(session_);
    fetch({});
    cells_->place(session_.ranks);
  }
  return cells_->facts();
}

RankCells& CellStep::cells() {
  place();
  cells_->settle_seams(session_.ranks);
  return *cells_;
}

CellStep::Values CellStep::values(const FieldChoice& choice, Device device) {
  if (!choice.as_point_scalars) return get({Form::stored, choice.field}, device);
  if (fields_[choice.field].components == 1) return point_values(choice.field, device);
  return get({Form::point_scalars, choice.field, choice.component}, device);
}

CellStep::Values CellStep::point_values(std::size_t field, Device device) {
  const bool on_cells = fields_[field].association == Association::cell;
  return get({on_cells ? Form::at_points : Form::stored, field}, device);
}

CellStep::Values CellStep::point_gradients(const FieldChoice& choice, Device device) {
  return get({Form::point_gradients, choice.field, choice.component}, device);
}

CellStep::Values CellStep::get(const Key& key, Device device) {
  auto kept = std::ranges::find(kept_, key, &Kept::key);
  if (kept == kept_.end()) {
    const Values made = std::make_shared<CellValues>(make(key));
    // Only what every rank has made is kept, so that all take part in making it again.
    session_.ranks.check_in();
    kept = kept_.insert(kept_.end(), {key});
    kept->copies[made->values.values.on_gpu()] = made;
  }
  const bool on_gpu = device == Device::cuda;
  if (const Values& other = kept->copies[!on_gpu]; !kept->copies[on_gpu])
    kept->copies[on_gpu] = std::make_shared<CellValues>(
        CellValues{copy_to(device, other->values), copy_to(device, other->boundary)});
  return kept->copies[on_gpu];
}

CellValues CellStep::make(const Key& key) {
  const Device device = session_.device;
  const FieldInfo info = fields_[key.field];
  switch (key.form) {
    case Form::at_points: return {average(*get({Form::stored, key.field}, device))};
    case Form::point_scalars:
      return {scalar_of(point_values(key.field, Device::scalar)->values, key.component)};
    case Form::point_gradients: {
      const Values scalars = values({key.field, key.component, true}, device);
      return derive(*scalars, scalars->values, Derivative::gradient, info.name);
    }
    case Form::stored: break;
  }
  if (key.field < header_.fields.size()) return read(key.field);
  const auto [made, kind, of] = derivations_[key.field - header_.fields.size()];
  const Values at_points = point_values(of, device);
  return derive(*get({Form::stored, of}, device), at_points->values, kind, info.name);
}

CellValues CellStep::read(std::size_t field) {
  const auto found =
      std::ranges::find_if(fetched_, [&](const auto& one) { return one.first == field; });
  if (found == fetched_.end()) {
    if (header_.lattice) place();
    const Loading loading(session_);
    const std::lock_guard lock(file_.reading);
    return cells_->read_field(fields_[field], number_);
  }
  CellValues values = std::move(found->second);
  fetched_.erase(found);
  return values;
}

Field CellStep::average(const CellValues& of_cells) {
  const TraceSpan span("average");
  return neighbourhood().average(session_.device, *cells().mesh(session_.device), of_cells);
}

CellValues CellStep::derive(const CellValues& stored, const Field& at_points, Derivative kind,
                            const std::string& name) {
  const TraceSpan span("derive");
  const Device device = session_.device;
  const auto host = cells().mesh(Device::scalar);
  CellValues derived{neighbourhood().derive(device, *host, *cells().mesh(device), stored, at_points,
                                            kind, host->to_world.axes.x.x)};
  derived.values.info.name = name;
  if (stored.values.info.association == Association::cell) return derived;
  return {average(derived)};
}

Neighbourhood& CellStep::neighbourhood() {
  RankCells& placed = cells();
  const std::lock_guard lock(file_.reading);
  return placed.neighbourhood(session_.ranks);
}

}  // namespace weft
