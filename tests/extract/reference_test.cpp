#include <nlohmann/json.hpp>

#include "io/source.h"
#include "surfaces.h"

namespace weft::test {

using ReferenceAreas = OnEachDevice;
WEFT_ON_EACH_DEVICE(ReferenceAreas);

TEST_P(ReferenceAreas, AreThoseOfIsosurfaceSliceAndBoundary) {
  WEFT_SKIP_WITHOUT_REFERENCE_DATA();
  const auto all = nlohmann::json::parse(read_file(reference_data("expected.json")));
  for (const std::string name :
       {"volumes/headsq.nrrd", "volumes/HeadMRVolume.mhd", "volumes/ch2bet.nii.gz",
        "volumes/ironProt.vtk", "volumes/hydrogen.vti", "volumes/frogtissue.mhd"}) {
    SCOPED_TRACE(name);
    const auto source = std::get<0>(open_source({reference_data(name)}));
    const Brick brick = whole_brick(source->header().grid);
    Field field{source->header().fields[0]};
    field.values = Buffer<std::byte>(brick.stored_points().count() * size_of(field.info.type));
    source->read(0, 0, brick.stored_points(), field.values.span(), {});
    // VTK, which gave the reference, stops at the frog's too small CompressedDataSize.
    if (name == "volumes/frogtissue.mhd")
      std::ranges::fill(field.values.span().subspan(30'963'285), std::byte{});
    field.values.move_to(device());
    const auto area = [&](const Extraction& extraction) {
      Mesh mesh = extraction(device(), brick, std::array{&std::as_const(field)});
      mesh.move_to(Device::scalar);
      return area_of(mesh);
    };
    const nlohmann::json& expected = all.at(name);
    const nlohmann::json& isosurface = expected["isosurface"];
    const nlohmann::json& slice = expected["slice"];
    EXPECT_NEAR(
        area(isosurface_at({isosurface["value"].get<double>()})) / isosurface["area"].get<double>(),
        1, 1e-3);
    EXPECT_NEAR(area(slice_at(to_vec(slice["origin"]), to_vec(slice["normal"]))) /
                    slice["area"].get<double>(),
                1, 1e-6);
    EXPECT_NEAR(area(grid_boundary) / expected["surface_area"].get<double>(), 1, 1e-6);
  }
}

}  // namespace weft::test
