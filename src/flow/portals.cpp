#include "flow/portals.h"

#include "data/seams.h"

namespace weft::flow {
namespace {

/// A box around each part's seams, twice, so that a part can also meet itself.
std::vector<Bounds> seam_boxes(const CellMesh& mesh, std::span<const CellPart> parts) {
  std::vector<Bounds> boxes(2 * parts.size());
  for_each_boundary_face(mesh.faces, parts, [&](std::size_t part, FaceRun run, std::uint32_t face) {
    if (run.patch != FaceRun::seam) return;
    for (const std::uint32_t point : mesh.faces.points_of(face))
      boxes[part].include(vector_cast<double>(mesh.positions[point]));
    boxes[parts.size() + part] = boxes[part];
  });
  return boxes;
}

}  // namespace

Portals::Portals(Communicator& ranks, const CellMesh& mesh, std::span<const CellPart> parts,
                 Elements& elements)
    : vicinity_(ranks, seam_boxes(mesh, parts)) {
  const CellFaces& faces = mesh.faces;
  Matching matching(vicinity_);
  for_each_boundary_face(faces, parts, [&](std::size_t part, FaceRun run, std::uint32_t face) {
    const Side first = elements.boundary[face - faces.inner_count()];
    if (run.patch != FaceRun::seam || first.element == Element::wall) return;
    const auto points = faces.points_of(face);
    const std::uint64_t key = key_of_face(mesh, face, parts[part].region);
    const int count = sides_in_face(points.size());
    for (int edge = 0; edge < count; ++edge) {
      const Vec3f &from = mesh.positions[points[edge]],
                  &to = mesh.positions[points[(edge + 1) % count]];
      matching.add(part, from, count == 1 ? key : key_of(key, key_of(from) + key_of(to)),
                   portals_.size());
      portals_.push_back({{first.element + edge, first.number}});
    }
  });
  matching.match();

  const auto name_of = [&](std::uint32_t portal) {
    return std::uint64_t(ranks.rank()) << 32 | portal;
  };
  // On its own rank, a portal's twin is either the least or the greatest.
  for (const std::uint64_t flip : {std::uint64_t{0}, UINT64_MAX})
    matching.compare([&](std::uint32_t number) { return name_of(number) ^ flip; },
                     [&](std::uint32_t number, std::uint64_t least) {
                       const std::uint64_t twin = least ^ flip;
                       if (twin == name_of(number)) return;
                       Portal& portal = portals_[number];
                       portal.slot = vicinity_.slot_of(static_cast<int>(twin >> 32));
                       portal.twin = static_cast<std::uint32_t>(twin);
                       elements.elements[portal.side.element].links[portal.side.number] =
                           portal.slot == vicinity_.own_slot()
                               ? portals_[portal.twin].side.element
                               : flip_portal(static_cast<std::int32_t>(number));
                     });
}

std::vector<Particle> Portals::pass(Communicator& through,
                                    std::span<const Particle> leaving) const {
  std::vector<std::vector<Particle>> lists(vicinity_.slots());
  for (Particle particle : leaving) {
    const Portal& portal = portals_[flip_portal(particle.element)];
    particle.came_from = flip_portal(static_cast<std::int32_t>(portal.twin));
    lists[portal.slot].push_back(particle);
  }
  std::vector<Particle> arrived;
  for (const std::vector<Particle>& list : vicinity_.trade(through, std::move(lists)))
    for (Particle particle : list) {
      particle.element = portals_[flip_portal(particle.came_from)].side.element;
      particle.fate = Fate::moving;
      arrived.push_back(particle);
    }
  return arrived;
}

}  // namespace weft::flow
