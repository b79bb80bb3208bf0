#pragma once

// What every reader offers. Errors name the file and the cause.

#include <functional>
#include <memory>
#include <string>
#include <variant>
#include <vector>

#include "data/grid.h"
#include "data/mesh.h"
#include "io/cell_source.h"
#include "weft/data_spec.h"

namespace weft {

/// Takes the fraction done, on the thread that asked for the work.
using Progress = std::function<void(double)>;

class Partition;

struct VolumeHeader {
  std::string format;  ///< For people, such as "NRRD".
  Grid grid;
  std::vector<FieldInfo> fields;  ///< A file's one unnamed array is called "scalars".
  std::vector<double> times;      ///< Ascending; empty for data without time.
  Stance stance;
  bool has_separate_planes = false;  ///< One along z can be read without those before it.
  /// Of a solver's own blocks: a rank can read its brick of this, and what fetch() has brought.
  std::shared_ptr<const Partition> partition;
  std::string caveat;  ///< What the user should be told of the file, if anything.
};

/// A regular grid. Every rank opens it, which reads the header and checks what is cheap to check.
class VolumeSource {
 public:
  virtual ~VolumeSource() = default;
  [[nodiscard]] virtual const VolumeHeader& header() const = 0;

  /// Fills `out`, on the host, with the points or cells of `box`, which is not empty, laid out as
  /// in a Field. It holds little else in memory, whatever the size of the file. Not collective.
  virtual void read(std::size_t field, std::size_t time, const Box& box, std::span<std::byte> out,
                    const Progress& progress) = 0;

  /// Where the values of `box` lie as read() would lay them out, if they do. That memory may be
  /// used in place of a Buffer, until the source has other values.
  [[nodiscard]] virtual const std::byte* lend(std::size_t /*field*/, const Box& /*box*/) {
    return nullptr;
  }
  /// With a partition: lets this rank read `box` too, wherever it lies. Collective.
  virtual void fetch(std::size_t /*field*/, const Box& /*box*/) {}
};

/// A named run of a mesh's triangles: an STL solid, an OBJ group, a glTF node.
struct Patch {
  std::string name;
  std::size_t first_triangle = 0;
  std::size_t triangles = 0;
};

/// A whole mesh file, on the host, with every index checked.
struct MeshFile {
  std::string format;
  Mesh mesh;
  std::vector<Patch> patches;
  std::int64_t cells = 0;   ///< As the file counts them, before polygons are split.
  std::int64_t points = 0;  ///< As the file counts them; for STL, after merging equal ones.
  Bounds bounds;
  Stance stance;
  std::string caveat;  ///< As in VolumeHeader.
};

/// Reads the file when called, which only rank 0 does.
using MeshSource = std::function<MeshFile(const Progress&)>;

using Source = std::variant<std::unique_ptr<VolumeSource>, MeshSource, std::unique_ptr<CellSource>>;

/// What one rank can find out for all, so that they need not each list a case's folder, which may
/// have one in it for every rank. It is empty for other data.
[[nodiscard]] std::string survey(const DataSpec& spec);

/// Picks the reader, and applies the spec's spacing and origin. Not collective.
[[nodiscard]] Source open_source(const DataSpec& spec, std::string_view surveyed = {});

}  // namespace weft
