// Each face offers points at a rate that goes by its area, and the earliest are taken. What a face
// offers depends on its corners alone, so no partition changes the choice.

#include <algorithm>
#include <numeric>

#include "data/seams.h"
#include "flow/seeds.h"

namespace weft::flow {
namespace {

struct Face {
  std::vector<Vec3> corners;  ///< From the one with the least key.
  Vec3 middle{}, outward{};
  double area = 0;
  std::uint64_t key = 0;
};

Face face_of(const CellMesh& mesh, std::uint32_t number) {
  Face face{.key = key_of_face(mesh, number, 0)};
  for (const std::uint32_t point : mesh.faces.points_of(number))
    face.corners.push_back(vector_cast<double>(mesh.positions[point]));
  const auto key = [](const Vec3& corner) { return key_of(vector_cast<float>(corner)); };
  std::rotate(face.corners.begin(), std::ranges::min_element(face.corners, {}, key),
              face.corners.end());
  const std::size_t size = face.corners.size();
  for (const Vec3& corner : face.corners)
    face.middle = face.middle + corner / static_cast<double>(size);
  for (std::size_t i = 0; i < size; ++i)
    face.outward = face.outward +
                   cross(face.corners[i] - face.middle, face.corners[(i + 1) % size] - face.middle);
  face.area = length(face.outward) / 2;
  return face;
}

/// On the face as elements shape it, and a little inside. `random` is from 0 to 1.
Vec3 point_on(const Face& face, const Vec3& random) {
  const std::vector<Vec3>& corners = face.corners;
  const auto mix = [](const Vec3& a, const Vec3& b, double t) { return a + (b - a) * t; };
  const double around = random.y * static_cast<double>(corners.size());
  const auto edge = static_cast<std::size_t>(around);
  const Vec3 point =
      corners.size() == 4
          ? mix(mix(corners[0], corners[1], random.y), mix(corners[3], corners[2], random.y),
                random.z)
          : mix(face.middle,
                mix(corners[edge], corners[(edge + 1) % corners.size()], std::fmod(around, 1)),
                std::sqrt(random.z));
  return point - normalized(face.outward) * (1e-3 * std::sqrt(face.area));
}

/// Every rank's numbers, on all ranks.
std::vector<double> joined(Communicator& ranks, const std::vector<double>& mine) {
  const std::vector<std::size_t> sizes = ranks.all_gather(mine.size());
  std::vector<double> all(std::reduce(sizes.begin(), sizes.end()));
  std::ranges::copy(mine, all.data() + std::reduce(sizes.begin(), sizes.begin() + ranks.rank()));
  ranks.reduce(all, Communicator::Reduction::sum);
  return all;
}

}  // namespace

std::vector<Vec3> points_on_patches(Communicator& ranks, const CellMesh& mesh,
                                    std::span<const int> patches, int count) {
  std::vector<Face> faces;
  double area = 0;
  for (const FaceRun& run : mesh.faces.boundary) {
    const bool chosen = patches.empty() ? run.patch != FaceRun::seam
                                        : std::ranges::binary_search(patches, run.patch);
    for (std::uint32_t number = run.begin; chosen && number < run.end; ++number)
      if (Face face = face_of(mesh, number); face.area > 0)
        area += faces.emplace_back(std::move(face)).area;
  }
  area = ranks.reduce(area, Communicator::Reduction::sum);

  // By then, there are as good as certainly enough.
  const double deadline = (1.1 * count + 200) / area;
  std::vector<double> offers;
  for (const Face& face : faces) {
    const std::size_t start = face.key >> 40;
    for (std::size_t turn = 0;; ++turn) {
      const double time = (static_cast<double>(turn) + scattered(start).x) / face.area;
      if (time > deadline) break;
      const Vec3 point = mesh.to_world.point(point_on(face, scattered(start + turn)));
      offers.insert(offers.end(), {time, point.x, point.y, point.z});
    }
  }
  offers = joined(ranks, offers);
  std::vector<std::array<double, 4>> earliest(offers.size() / 4);
  for (std::size_t i = 0; i < offers.size(); ++i) earliest[i / 4][i % 4] = offers[i];
  std::ranges::sort(earliest);
  earliest.resize(std::min<std::size_t>(earliest.size(), count));
  std::vector<Vec3> points;
  points.reserve(earliest.size());
  for (const auto& [time, x, y, z] : earliest) points.push_back({x, y, z});
  return points;
}

}  // namespace weft::flow
