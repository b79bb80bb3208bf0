// VTKHDF: an image as a VolumeSource, and everything else as cells.

#include "core/error.h"
#include "io/grids/cell_builder.h"
#include "io/grids/hdf5_turn.h"
#include "io/grids/open_grids.h"
#include "io/grids/variables.h"
#include "io/grids/vtkhdf/partition.h"
#include "io/vtk/blanking.h"

namespace weft::grids {
namespace {

constexpr const char* format = "VTKHDF";

HdfNode open_root(const std::string& path) {
  const HdfNode file(path, "/");
  if (!file.has(format)) fail("{} is an HDF5 file, but has no VTKHDF group", path);
  HdfNode root(path, "/VTKHDF");
  if (const double major = root.numbers("Version", 2)[0]; major != 1 && major != 2)
    root.reject(fmt::format("weft reads versions 1 and 2, but this is {}", major));
  return root;
}

class HdfImage final : public VolumeSource {
 public:
  explicit HdfImage(HdfBlock block)
      : block_(std::move(block)), header_{format, block_.grid, block_.fields, block_.times} {
    if (header_.fields.empty()) fail("{} has no values on its points or cells", block_.path);
  }

  [[nodiscard]] const VolumeHeader& header() const override { return header_; }

  void read(std::size_t field, std::size_t time, const Box& box, std::span<std::byte> out,
            const Progress& progress) override {
    const FieldInfo& info = header_.fields[field];
    block_.read_box(block_.open(), array_of(info), table_of(info), info, time, box, out.data());
    if (progress) progress(1);
  }

 private:
  HdfBlock block_;
  VolumeHeader header_;
};

/// By its first cell.
bool is_surface(const HdfNode& node, const HdfBlock& block) {
  if (block.kind != HdfBlock::unstructured) return block.kind == HdfBlock::poly_data;
  if (!node.has("Types") || node["Types"].shape()[0] == 0) return false;
  return node["Types"].counts(0, 1)[0] < static_cast<int>(CellType::tetrahedron);
}

class HdfCells final : public CellLister {
 public:
  explicit HdfCells(const HdfNode& root) : path_(root.path()), names_{format} {
    const std::string type = root.text("Type");
    if (type == "MultiBlockDataSet" && root.has("Assembly"))
      add_members(root["Assembly"], {});
    else if (type == "MultiBlockDataSet" || type == "PartitionedDataSetCollection")
      add_members(root, {});
    else
      members_.push_back({HdfBlock(root)});
    for (const Member& member : members_) {
      if (member.block.times.size() > times_.size()) times_ = member.block.times;
      for (const FieldInfo& field : member.block.fields)
        if (field.name != ghost_array) add_field(names_.fields, field);
    }
  }

  [[nodiscard]] const std::vector<double>& times() const override { return times_; }
  void refresh() override { *this = HdfCells(open_root(path_)); }

  CellHeader header(std::size_t time) override {
    CellHeader header = names_;
    for (int region = 0; const auto& [block, zone, patch] : members_) {
      const std::size_t step = block.step_at(time);
      for (const std::uint64_t cells : cell_counts_of(block, step))
        header.pieces.push_back(
            {.region = region, .weight = static_cast<double>(cells), .own_zone = zone});
      header.faces_version = mixed(header.faces_version, faces_version_of(block, step));
      header.points_version = mixed(header.points_version, points_version_of(block, step));
      ++region;
    }
    header.points_version = mixed(header.points_version, header.faces_version);
    return header;
  }

  CellList read_cells(std::size_t piece, std::size_t time) override {
    const auto [member, partition] = find(piece, time);
    CellList cells = partition.cells();
    if (member.patch != FaceRun::unnamed)
      cells.patches = to_buffer(std::vector<std::int32_t>(cells.cell_count(), member.patch));
    return cells;
  }

  Field read_points(std::size_t piece, std::size_t time) override {
    return find(piece, time).partition.points();
  }

  Field read_field(std::size_t piece, const FieldInfo& field, std::size_t time) override {
    return find(piece, time).partition.field(field);
  }

  std::vector<std::uint32_t> read_zone(std::size_t piece, std::size_t zone,
                                       std::size_t time) override {
    const auto [member, partition] = find(piece, time);
    return all_of(member.zone == static_cast<int>(zone) ? partition.count(Association::cell) : 0);
  }

 private:
  struct Member {
    HdfBlock block;
    int zone = -1;
    int patch = FaceRun::unnamed;
  };
  struct Piece {
    const Member& member;
    HdfPartition partition;
  };

  /// `above` names the groups of the assembly that lead to `parent`.
  void add_members(const HdfNode& parent, const std::vector<std::string>& above) {
    if (above.size() > 32) parent.reject("the assembly contains itself");
    for (const std::string& name : parent.children()) {
      const HdfNode node = parent[name];
      if (!node.is_group()) continue;
      if (node.text("Type").empty()) {
        std::vector<std::string> groups = above;
        groups.push_back(name);
        if (parent.name() != "/VTKHDF") add_members(node, groups);
        continue;
      }
      Member& member = members_.emplace_back(Member{HdfBlock(node), add_name(names_.zones, name)});
      if (is_surface(node, member.block)) member.patch = add_patch(names_.patches, {name, above});
    }
  }

  [[nodiscard]] Piece find(std::size_t piece, std::size_t time) const {
    for (const Member& member : members_) {
      const std::size_t step = member.block.step_at(time);
      if (piece < member.block.partitions[step]) return {member, {member.block, step, piece}};
      piece -= member.block.partitions[step];
    }
    fail("{} has lost partitions since it was opened", path_);
  }

  std::string path_;
  CellHeader names_;
  std::vector<Member> members_;
  std::vector<double> times_;
};

Source open_file(const std::string& path) {
  const HdfNode root = open_root(path);
  const std::string type = root.text("Type");
  if (type == "ImageData" || (type.empty() && !root.has("NumberOfPoints")))
    return with_blanking(std::make_unique<HdfImage>(HdfBlock(root)));
  return source_of(std::make_unique<HdfCells>(root));
}

}  // namespace
}  // namespace weft::grids

void weft_open_grid(const std::string& path, weft::grids::Hdf5Terms& terms, weft::Source& source) {
  weft::grids::Hdf5Turn::go_by(terms);
  source = weft::grids::open_file(path);
}
