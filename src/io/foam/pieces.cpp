#include "io/foam/pieces.h"

#include <algorithm>
#include <numeric>

#include "core/error.h"
#include "io/foam/dictionary.h"
#include "io/foam/field_file.h"
#include "io/foam/particles.h"
#include "io/mesh/arrays.h"
#include "io/volume/header_text.h"

namespace weft::foam {
namespace {

/// Regions may use one name for fields of different kinds; the header has the first.
bool has_field(const std::vector<FieldInfo>& fields, const FieldInfo& wanted) {
  return std::ranges::any_of(fields, [&](const FieldInfo& field) {
    return field.name == wanted.name && field.association == wanted.association &&
           field.components == wanted.components;
  });
}

Field new_points(std::size_t count) {
  return make_field({.components = 3, .type = ValueType::float64}, count);
}

std::vector<std::uint32_t> all_of(std::size_t count) {
  std::vector<std::uint32_t> cells(count);
  std::iota(cells.begin(), cells.end(), 0);
  return cells;
}

class MeshPiece : public CellPiece {
 public:
  MeshPiece(Steps steps, std::shared_ptr<const Step> step, const PieceShare& share)
      : steps_(std::move(steps)),
        step_(std::move(step)),
        share_(share),
        region_(share.piece / step_->copy->subdomains()),
        subdomain_(static_cast<int>(share.piece % step_->copy->subdomains())) {}

  CellFaces read_faces() override {
    const StoredMesh stored(*step_->copy, subdomain_, region().mesh);
    auto [faces, origin] = read_share(stored, share_.part, share_.parts);
    origin_ = std::move(origin);
    if (stored.points.place.file().is_in_memory()) kept_points_ = stored.points;
    boundary_faces_ = faces.count() - faces.inner_count();
    auto face = static_cast<std::uint32_t>(faces.inner_count());
    const auto add_run = [&, &runs = faces.boundary](int patch, std::uint64_t size) {
      if (size > 0) runs.push_back({patch, face, face += static_cast<std::uint32_t>(size)});
    };
    for (const auto& [patch, selected] : origin_.patches)
      add_run(number_of(patch), selected.size());
    add_run(FaceRun::seam, faces.count() - face);
    return std::move(faces);
  }

  Field read_points(std::size_t time) override {
    const auto step = steps_(time);
    const std::string& folder = step->regions[region_].mesh.points;
    const std::optional<List> kept = std::exchange(kept_points_, std::nullopt);
    const List list = kept && folder == region().mesh.points
                          ? *kept
                          : pass_points(step->copy->open(subdomain_, folder + "points").body);
    list.expect_size(origin_.stored_points, "points in the mesh");
    Field points = new_points(origin_.points.size());
    read_reals(list, origin_.points, 3, points.as<double>());
    return points;
  }

  CellValues read_field(const FieldInfo& field, std::size_t time) override {
    const auto step = steps_(time);
    const Step::Region& now = step->regions[region_];
    if (!has_field(now.fields, field)) return {{field}, {field}};
    return read_mesh_field(step->copy->open(subdomain_, now.folder + field.name),
                           step->copy->case_folder(), field, origin_, boundary_faces_);
  }

  std::vector<std::uint32_t> read_zone(std::size_t zone) override {
    const std::string& name = step_->header.zones[zone];
    if (step_->regions.size() > 1 && name == region().name)
      return all_of(origin_.end_cell - origin_.first_cell);
    const CaseCopy& copy = *step_->copy;
    const std::string file = region().mesh.faces + "cellZones";
    if (!copy.find(0, file)) return {};
    const Entry zones =
        read_named_dictionaries(copy.open(subdomain_, file).body, copy.case_folder());
    const Entry* found = zones.find(name);
    return found ? own_cells_in(found->at("cellLabels")) : std::vector<std::uint32_t>();
  }

  PointNumbers read_point_numbers() override {
    const CaseCopy& copy = *step_->copy;
    const std::string file = region().mesh.faces + "pointProcAddressing";
    if (copy.is_decomposed() && copy.find(subdomain_, file)) {
      Scanner in = copy.open(subdomain_, file).body;
      // Meshing in parallel leaves the one of the mesh that it started from.
      if (const List list = pass_list(in, {ItemType::label}); list.size == origin_.stored_points)
        return {read_labels<std::uint64_t>(list, origin_.points, std::uint64_t{1} << 48), true};
    }
    if (share_.parts == 1) return {};
    Buffer<std::uint64_t> numbers(origin_.points.size());
    for (const auto& [begin, end, before] : origin_.points.runs())
      std::iota(&numbers[before], numbers.data() + before + (end - begin), begin);
    return {std::move(numbers)};
  }

 private:
  [[nodiscard]] const Step::Region& region() const { return step_->regions[region_]; }

  [[nodiscard]] int number_of(const BoundaryPatch& patch) const {
    if (patch.whole_name.empty()) return FaceRun::seam;
    const auto found = region().patches.find(patch.whole_name);
    if (found == region().patches.end())
      fail("{} has a patch {}, which the first subdomain lacks",
           step_->copy->find(subdomain_, region().mesh.boundary + "boundary")
               .value_or(Location())
               .path,
           excerpt(patch.whole_name));
    return found->second;
  }

  [[nodiscard]] std::vector<std::uint32_t> own_cells_in(const Entry& labels) const {
    if (labels.tokens.empty() || !labels.tokens.back().items)
      labels.place.fail("cellLabels should be a list");
    const List& list = *labels.tokens.back().items;
    if (list.size > origin_.stored_cells) list.expect_size(origin_.stored_cells, "cells in all");
    std::vector<std::uint32_t> cells;
    constexpr std::uint64_t window = 1 << 22;
    for (std::uint64_t at = 0; at < list.size; at += window) {
      const auto some =
          read_labels(list, {at, std::min(at + window, list.size)}, origin_.stored_cells);
      for (const std::uint32_t cell : some.span())
        if (cell >= origin_.first_cell && cell < origin_.end_cell)
          cells.push_back(cell - origin_.first_cell);
    }
    return cells;
  }

  Steps steps_;
  std::shared_ptr<const Step> step_;  ///< The one it was opened at.
  PieceShare share_;
  std::size_t region_;
  int subdomain_;
  ShareOrigin origin_;
  std::size_t boundary_faces_ = 0;
  /// From counting the points until reading them, so that a compressed file is inflated once.
  std::optional<List> kept_points_;
};

/// It is of one time, whichever is asked for later.
class CloudPiece : public CellPiece {
 public:
  CloudPiece(std::shared_ptr<const Step> step, const PieceShare& share)
      : step_(std::move(step)),
        share_(share),
        cloud_(step_->clouds[share.piece / step_->copy->subdomains() - step_->regions.size()]),
        subdomain_(static_cast<int>(share.piece % step_->copy->subdomains())) {}

  CellFaces read_faces() override {
    const CaseCopy& copy = *step_->copy;
    for (const std::string& file : {cloud_.folder + "positions", cloud_.folder + "coordinates"}) {
      if (!copy.find(subdomain_, file)) continue;
      const Document positions = copy.open(subdomain_, file);
      if (positions.is_blank) break;
      particles_ = read_particles(positions.body, share_.part, share_.parts, [&] {
        return StoredMesh(copy, subdomain_, step_->regions[cloud_.region].mesh);
      });
      break;
    }
    const auto count = static_cast<std::uint32_t>(particles_.positions.size());
    CellFaces faces{.cell_count = count,
                    .starts = to_buffer(all_of(count + 1)),
                    .points = to_buffer(all_of(count)),
                    .owners = to_buffer(all_of(count)),
                    .solid = Buffer<std::uint8_t>(count)};
    faces.solid.fill_bytes(0);
    if (count > 0) faces.boundary = {{FaceRun::unnamed, 0, count}};
    return faces;
  }

  Field read_points(std::size_t) override {
    Field points = new_points(particles_.positions.size());
    std::ranges::copy(particles_.positions, points.as<Vec3>());
    return points;
  }

  CellValues read_field(const FieldInfo& field, std::size_t) override {
    if (particles_.positions.empty() || !has_field(cloud_.fields, field)) return {{field}, {field}};
    Document file = step_->copy->open(subdomain_, cloud_.folder + field.name);
    const List list =
        pass_list(file.body, field_class_named(file.type).value_or(FieldClass()).item);
    list.expect_size(particles_.stored_count, "particles");
    Field values = make_field(field, particles_.share.size());
    read_reals(list, particles_.share, field.components, values.as<float>());
    return {std::move(values), {field}};
  }

  std::vector<std::uint32_t> read_zone(std::size_t zone) override {
    return all_of(step_->header.zones[zone] == cloud_.name ? particles_.positions.size() : 0);
  }

 private:
  std::shared_ptr<const Step> step_;
  PieceShare share_;
  const Step::Cloud& cloud_;
  int subdomain_;
  Particles particles_;
};

}  // namespace

std::unique_ptr<CellPiece> open_piece(Steps steps, const PieceShare& share, std::size_t time) {
  auto step = steps(time);
  if (share.piece >= step->regions.size() * step->copy->subdomains())
    return std::make_unique<CloudPiece>(std::move(step), share);
  return std::make_unique<MeshPiece>(std::move(steps), std::move(step), share);
}

}  // namespace weft::foam
