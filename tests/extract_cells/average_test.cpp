#include <set>

#include "core/parallel.h"
#include "extract/neighbourhood.h"
#include "extract_cells/polyhedra.h"

namespace weft::test {
namespace {

using Averages = OnEachDevice;
WEFT_ON_EACH_DEVICE(Averages);

/// For each point, the cells round it and the faces of patch 0, which alone has values.
struct Surroundings {
  std::set<std::size_t> cells, faces;
};

std::vector<Surroundings> surroundings_of(const CellMesh& mesh) {
  const CellFaces& faces = mesh.faces;
  std::vector<Surroundings> around(mesh.positions.size());
  for (std::size_t face = 0; face < faces.count(); ++face)
    for (const std::uint32_t point : faces.points_of(face)) {
      around[point].cells.insert(faces.owners[face]);
      if (face < faces.inner_count())
        around[point].cells.insert(faces.neighbours[face]);
      else if (faces.boundary[face - faces.inner_count()].patch == 0)
        around[point].faces.insert(face - faces.inner_count());
    }
  return around;
}

void expect_plain_means(Communicator& ranks, Device device, const Polyhedra& all, int components) {
  const CellMesh host = share_of(Device::scalar, all, slope).mesh;
  std::mt19937 random(components);
  const auto draw = [&] { return static_cast<double>(random() % 4096) / 64 - 32; };
  std::vector<double> of_cells(std::size_t{host.faces.cell_count} * components), of_faces;
  std::ranges::generate(of_cells, draw);
  for (const FaceRun& face : host.faces.boundary)
    for (int c = 0; c < components; ++c) of_faces.push_back(face.patch == 0 ? draw() : NAN);
  const FieldInfo info{"noise", Association::cell, components};
  CellValues values{field_of(info, of_cells), field_of(info, of_faces)};
  values.values.values.move_to(device), values.boundary.values.move_to(device);

  const std::array whole{CellPart{.boundary = {0, static_cast<std::uint32_t>(host.faces.count())}}};
  const std::array<PointNumbers, 1> numbers;
  Field means = Neighbourhood(host, {ranks, host, whole, numbers, SharedPoints::Scope::regions})
                    .average(device, share_of(device, all, slope).mesh, values);
  means.values.move_to(Device::scalar);
  const float* mean = means.as<float>();
  for (const auto& [cells, faces] : surroundings_of(host))
    for (int c = 0; c < components; ++c, ++mean) {
      const std::set<std::size_t>& sources = faces.empty() ? cells : faces;
      double sum = 0;
      for (const std::size_t source : sources)
        sum += (faces.empty() ? of_cells : of_faces)[source * components + c];
      if (sources.empty()) continue;
      ASSERT_EQ(*mean, static_cast<float>(sum / static_cast<double>(sources.size())));
    }
}

TEST_P(Averages, CountEachCellOnceWhateverItsShape) {
  std::mt19937 random(4);
  for (const Polyhedra& all : {lumps(random, 1, 0), lumps(random, 2, 0), lumps(random, 6, 0),
                               notched_prisms(), notched_sheet()})
    for (const int threads : {1, 3})
      for (const int components : {1, 3, 5})
        run_on_threads(1, [&](Communicator& ranks) {
          ThreadTeam(threads).run([&] { expect_plain_means(ranks, device(), all, components); });
        });
}

}  // namespace
}  // namespace weft::test
