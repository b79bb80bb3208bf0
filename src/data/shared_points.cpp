#include "data/shared_points.h"

#include <algorithm>
#include <cmath>

namespace weft {
namespace {

void mark_points(const CellMesh& mesh, std::span<const CellPart> parts,
                 std::span<const PointNumbers> numbers, SharedPoints::Scope scope,
                 Matching& matching) {
  const CellFaces& faces = mesh.faces;
  std::vector<bool> seen(mesh.positions.size());
  for_each_boundary_face(faces, parts, [&](std::size_t index, FaceRun run, std::uint32_t face) {
    const CellPart& part = parts[index];
    const PointNumbers& known = numbers[index];
    const std::uint64_t piece = ~part.piece;
    const bool alone = part.hides_seams && scope == SharedPoints::Scope::each_piece_alone;
    const std::uint64_t region = alone ? piece : part.region;
    const std::uint64_t seam = run.patch == FaceRun::seam ? key_of_face(mesh, face, region) : 0;
    // Polygons and lines have no seams to meet in.
    const bool by_position =
        part.hides_seams && !alone && !faces.solid.empty() && !faces.solid[faces.owners[face]];
    for (const std::uint32_t point : faces.points_of(face)) {
      const auto mark = [&](std::uint64_t key) {
        const Vec3f& position = mesh.positions[point];
        matching.add(index, position, key_of(key, key_of(position)), point);
      };
      if (run.patch == FaceRun::seam) mark(seam);
      if (by_position) mark(region);
      if (seen[point] || known.numbers.empty()) continue;
      seen[point] = true;
      mark(key_of(known.of_region ? region : piece, known.numbers[point - part.points.begin]));
    }
  });
}

}  // namespace

SharedPoints::SharedPoints(Communicator& ranks, const CellMesh& mesh,
                           std::span<const CellPart> parts, std::span<const PointNumbers> numbers,
                           Scope scope)
    : vicinity_(vicinity_of(ranks, mesh, parts)), copies_(vicinity_.slots()) {
  Matching matching(vicinity_);
  mark_points(mesh, parts, numbers, scope, matching);
  matching.match();

  for (std::size_t slot = 0; slot < vicinity_.slots(); ++slot)
    for (const Matching::Mark& mark : matching.marks(slot)) points_.push_back(mark.item);
  std::ranges::sort(points_);
  points_.erase(std::unique(points_.begin(), points_.end()), points_.end());
  const auto label_of = [&](std::uint64_t index) {
    return static_cast<std::uint64_t>(ranks.rank()) << 32 | index;
  };
  Buffer<std::uint32_t> index_of(mesh.positions.size());  // set for those points only
  std::vector<std::uint64_t> labels;
  for (const std::uint32_t point : points_) {
    index_of[point] = labels.size();
    labels.push_back(label_of(labels.size()));
  }

  // The least label spreads to all copies of a point, by one seam a round.
  for (bool changed = true; ranks.reduce(changed, Communicator::Reduction::max) > 0;) {
    changed = false;
    matching.compare([&](std::uint32_t point) { return labels[index_of[point]]; },
                     [&](std::uint32_t point, std::uint64_t least) {
                       std::uint64_t& label = labels[index_of[point]];
                       changed = changed || least < label;
                       label = std::min(label, least);
                     });
  }

  Lists wanted(vicinity_.slots());
  for (std::uint32_t index = 0; index < labels.size(); ++index) {
    const std::size_t slot = vicinity_.slot_of(static_cast<int>(labels[index] >> 32));
    // Only two keys that are equal by chance could lead to a rank that is not near.
    if (labels[index] == label_of(index) || slot == vicinity_.slots()) continue;
    copies_[slot].push_back(index);
    wanted[slot].push_back(static_cast<std::uint32_t>(labels[index]));
  }
  originals_ = vicinity_.trade(std::move(wanted));
}

std::size_t SharedPoints::copies() const {
  std::size_t count = 0;
  for (const auto& list : copies_) count += list.size();
  return count;
}

void SharedPoints::blank_copies(std::span<float> values) const {
  for (const auto& list : copies_)
    for (const std::uint32_t index : list) values[points_[index]] = NAN;
}

void SharedPoints::sum(std::span<double> values, std::size_t width) const {
  const auto send = [&](const Lists& from, const Lists& to, const auto& take) {
    std::vector<std::vector<double>> letters(from.size());
    for (std::size_t slot = 0; slot < from.size(); ++slot)
      for (const std::size_t index : from[slot])
        std::ranges::copy(values.subspan(index * width, width), std::back_inserter(letters[slot]));
    letters = vicinity_.trade(std::move(letters));
    for (std::size_t slot = 0; slot < to.size(); ++slot) {
      auto next = letters[slot].begin();
      for (const std::size_t index : to[slot])
        for (double& value : values.subspan(index * width, width)) take(value, *next++);
    }
  };
  send(copies_, originals_, [](double& sum, double part) { sum += part; });
  send(originals_, copies_, [](double& part, double sum) { part = sum; });
}

}  // namespace weft
