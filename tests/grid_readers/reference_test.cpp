// Files of other programs. The figures are those of VTK 9.7.

#include <numeric>

#include "grid_readers/contents.h"

namespace weft::test {
namespace {

TEST(GridReferences, AreReadAsVtkReadsThem) {
  WEFT_SKIP_WITHOUT_REFERENCE_DATA();
  struct Reference {
    const char* name;
    std::size_t cells, points;
    const char* field;
    double mean, area;
  };
  for (const auto& [name, cells, points, field, mean, area] :
       {Reference{"disk_out_ref.ex2", 7472, 8499, "Temp", 425.16353, 1173.1931},
        {"cylinder_Re35/cylinder_Re35.case", 15107, 15348, "pressure", -66.693284, 111.7159},
        {"can-vtu.hdf", 4800, 6724, "EQPS", 0.7760453, 0}}) {
    const Contents read(reference_data(std::string("grids/") + name));
    EXPECT_EQ(read.times, Values()) << name;
    EXPECT_EQ(read.cells, cells) << name;
    EXPECT_EQ(read.points.size(), points) << name;
    const Values& values = read.fields.at(field);
    EXPECT_NEAR(std::reduce(values.begin(), values.end()) / values.size() / mean, 1, 1e-6) << name;
    if (area > 0) {
      EXPECT_NEAR(read.area / area, 1, 1e-5) << name;
    }
  }
}

}  // namespace
}  // namespace weft::test
