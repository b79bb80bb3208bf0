// VTK's image data as a VolumeSource.

#include <algorithm>
#include <cstring>

#include "core/error.h"
#include "io/vtk/data_set.h"

namespace weft {
namespace {

constexpr std::int64_t batch_bytes = 256 << 10;
constexpr std::int64_t widest_gap = 4096;  // the system reads whole pages anyway

Box elements_of(const Box& extent, Association association) {
  return association == Association::point ? extent : cells_of_extent(extent);
}

/// A piece of a parallel data set names the whole one's extent, but covers only its own.
Box covered_extent(const VtkDataSet& image) {
  Box hull = image.pieces.empty() ? Box{} : image.pieces.front().extent;
  for (const VtkPiece& piece : image.pieces)
    for (int axis = 0; axis < 3; ++axis) {
      hull.low[axis] = std::min(hull.low[axis], piece.extent.low[axis]);
      hull.high[axis] = std::max(hull.high[axis], piece.extent.high[axis]);
    }
  return hull.within(image.extent);
}

/// Adds to `parts` what is left of `box` without `hole`.
void subtract(Box box, const Box& hole, std::vector<Box>& parts) {
  if (box.within(hole).empty()) return parts.push_back(box);
  for (int axis = 0; axis < 3; ++axis) {
    if (box.low[axis] < hole.low[axis])
      box.low[axis] = parts.emplace_back(box).high[axis] = hole.low[axis];
    if (box.high[axis] > hole.high[axis])
      box.high[axis] = parts.emplace_back(box).low[axis] = hole.high[axis];
  }
}

void check_covered(const VtkDataSet& image, const Box& extent, Association association,
                   const std::string& path) {
  std::vector<Box> bare{elements_of(extent, association)};
  for (const VtkPiece& piece : image.pieces)
    for (const Box& box : std::exchange(bare, {}))
      subtract(box, elements_of(piece.extent, association), bare);
  if (!bare.empty())
    fail("{} is damaged: none of its pieces holds the {} ({}, {}, {})", path,
         association == Association::point ? "point" : "cell", bare[0].low.x, bare[0].low.y,
         bare[0].low.z);
}

/// Copies what an array over `held` has of `box` to `out`, which is an array over `box`.
void copy_box(InputFile& file, const StoredValues& values, const Box& held, const Box& box,
              std::byte* out, const Progress& progress) {
  const Box part = box.within(held);
  if (part.empty()) return;
  const auto element = static_cast<std::int64_t>(values.info.bytes_per_element());
  const std::int64_t row = part.size().x * element, stride = held.size().x * element;
  const bool contiguous = row == stride && part.size().x == box.size().x;
  const std::int64_t rows_a_task = std::max<std::int64_t>(batch_bytes / stride, 1);
  const std::int64_t tasks_a_slice = (part.size().y + rows_a_task - 1) / rows_a_task;

  const auto copy_rows = [&](ValueCursor& cursor, std::int64_t task) {
    const Index3 first =
        part.low + Index3{0, task % tasks_a_slice * rows_a_task, task / tasks_a_slice};
    const std::int64_t rows = std::min(rows_a_task, part.high.y - first.y);
    const auto read = [&](std::int64_t y, std::byte* to, std::size_t bytes) {
      cursor.read(held.offset(first + Index3{0, y, 0}) * values.info.components, {to, bytes});
    };
    const auto place = [&](std::int64_t y) {
      return out + box.offset(first + Index3{0, y, 0}) * element;
    };
    if (contiguous) return read(0, place(0), rows * row);
    if (!values.block_starts.empty() || stride - row > widest_gap) {
      for (std::int64_t y = 0; y < rows; ++y) read(y, place(y), row);
      return;
    }
    Buffer<std::byte> batch((rows - 1) * stride + row);
    read(0, batch.data(), batch.size());
    for (std::int64_t y = 0; y < rows; ++y) std::memcpy(place(y), &batch[y * stride], row);
  };
  read_in_tasks(file, values, tasks_a_slice * part.size().z, progress, copy_rows);
}

void copy_piece(InputFile& file, const VtkPiece& piece, const FieldInfo& info, const Box& box,
                std::byte* out, const Progress& progress) {
  copy_box(file, piece.values_of(info, file.path()), elements_of(piece.extent, info.association),
           box, out, progress);
}

/// Opens the piece's file only if it has something for `box`.
void copy_listed_piece(const VtkPiece& listed, const FieldInfo& info, const Box& box,
                       std::byte* out, const Progress& progress) {
  if (elements_of(listed.extent, info.association).within(box).empty()) return;
  InputFile file(listed.source);
  const VtkDataSet image = describe_vtk(file);
  check_covered(image, listed.extent, info.association, file.path());
  for (const VtkPiece& piece : image.pieces) copy_piece(file, piece, info, box, out, progress);
}

class ImageData : public VolumeSource {
 public:
  ImageData(std::unique_ptr<InputFile> file, VtkDataSet image)
      : file_(std::move(file)), image_(std::move(image)), extent_(covered_extent(image_)) {
    const std::string& path = file_->path();
    if (extent_.empty()) fail("{} has no points", path);
    header_ = {image_.format, {extent_.size(), image_.to_world}, {}, image_.times};
    header_.grid.to_world.origin = image_.to_world.point(vector_cast<double>(extent_.low));
    for (const StoredField& field : image_.fields()) {
      const FieldInfo& info = header_.fields.emplace_back(field.values.info);
      for (const VtkPiece& piece : image_.pieces)
        if (piece.source.empty()) (void)piece.values_of(info, path);
    }
    if (header_.fields.empty()) fail("{} has no values on its points or cells", path);
    for (const Association association : {Association::point, Association::cell})
      if (std::ranges::count(header_.fields, association, &FieldInfo::association) > 0)
        check_covered(image_, extent_, association, path);
  }

  [[nodiscard]] const VolumeHeader& header() const override { return header_; }

  void read(std::size_t field, std::size_t /*time*/, const Box& box, std::span<std::byte> out,
            const Progress& progress) override {
    const FieldInfo& info = header_.fields[field];
    const Box wanted{box.low + extent_.low, box.high + extent_.low};
    double pieces_done = 0;
    const Progress of_piece = [&](double fraction) {
      if (progress) progress((pieces_done + fraction) / static_cast<double>(image_.pieces.size()));
    };
    for (const VtkPiece& piece : image_.pieces) {
      if (piece.source.empty())
        copy_piece(*file_, piece, info, wanted, out.data(), of_piece);
      else
        copy_listed_piece(piece, info, wanted, out.data(), of_piece);
      ++pieces_done;
    }
  }

 private:
  std::unique_ptr<InputFile> file_;
  VtkDataSet image_;
  Box extent_;
  VolumeHeader header_;
};

}  // namespace

std::unique_ptr<VolumeSource> open_image_data(std::unique_ptr<InputFile> file, VtkDataSet image) {
  return std::make_unique<ImageData>(std::move(file), std::move(image));
}

}  // namespace weft
