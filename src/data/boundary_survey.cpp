#include "data/boundary_survey.h"

#include <algorithm>
#include <mutex>

#include "core/parallel.h"
#include "data/statistics.h"

namespace weft {
namespace {

/// Of some faces.
struct Tally {
  Bounds bounds;
  Vec3 across{0, 0, 0};  ///< How many lie across each axis, or nearly so, as a wedge's do.
  double volume = 0;     ///< Of the pyramids between them and the middle of the bounds.

  void add(const Tally& other) {
    bounds.include(other.bounds);
    across = across + other.across;
    volume += other.volume;
  }
};

Tally tally_of(const CellMesh& mesh, std::uint32_t face, const Vec3& middle) {
  const auto points = mesh.faces.points_of(face);
  const auto corner = [&](std::size_t i) { return vector_cast<double>(mesh.positions[points[i]]); };
  Tally tally;
  Vec3 normal{0, 0, 0}, sum{0, 0, 0};
  for (std::size_t i = 0; i < points.size(); ++i) {
    tally.bounds.include(corner(i));
    sum = sum + corner(i);
    if (i > 1) normal = normal + cross(corner(i - 1) - corner(0), corner(i) - corner(0));
  }
  for (int axis = 0; axis < 3; ++axis)
    tally.across[axis] = normal[axis] * normal[axis] > 0.96 * dot(normal, normal);
  if (points.size() > 2)
    tally.volume = dot(normal, sum / static_cast<double>(points.size()) - middle) / 6;
  return tally;
}

}  // namespace

BoundarySurvey survey_boundary(Communicator& ranks, const CellMesh& mesh, std::size_t patch_count,
                               const Bounds& bounds, std::int64_t cells) {
  const Bounds box = bounds.transformed(mesh.to_world.inverse());
  const Vec3 middle = box.center();
  BoundarySurvey survey{std::vector<BoundarySurvey::Patch>(patch_count)};
  Tally all;
  std::mutex adding;
  for (const FaceRun& run : mesh.faces.boundary) {
    if (run.patch == FaceRun::seam) continue;
    Tally of_run;
    parallel_for(run.end - run.begin, 16384, [&](std::int64_t i, std::int64_t end) {
      Tally some;
      for (; i < end; ++i) some.add(tally_of(mesh, run.begin + i, middle));
      const std::lock_guard lock(adding);
      of_run.add(some);
    });
    all.add(of_run);
    survey.faces += run.end - run.begin;
    if (run.patch < 0) continue;
    survey.patches[run.patch].faces += run.end - run.begin;
    survey.patches[run.patch].bounds.include(of_run.bounds);
  }

  std::vector<double> sums{all.across.x, all.across.y, all.across.z, all.volume,
                           static_cast<double>(survey.faces)};
  const std::size_t first_patch = sums.size();
  std::vector<Bounds> boxes;
  for (const auto& patch : survey.patches) {
    sums.push_back(static_cast<double>(patch.faces));
    boxes.push_back(patch.bounds);
  }
  ranks.reduce(sums, Communicator::Reduction::sum);
  unite(ranks, boxes);
  for (std::size_t i = 0; i < patch_count; ++i)
    survey.patches[i] = {std::llround(sums[first_patch + i]), boxes[i].transformed(mesh.to_world)};
  survey.faces = std::llround(sums[4]);

  const Vec3 size = box.extent();
  for (int axis = 2; axis >= 0; --axis)
    if (cells > 8 && sums[axis] > 1.9 * static_cast<double>(cells) &&
        (!survey.thin_axis || size[axis] < size[*survey.thin_axis]))
      survey.thin_axis = axis;
  if (const double room = size.x * size.y * size.z; room > 0) survey.fullness = sums[3] / room;
  return survey;
}

}  // namespace weft
