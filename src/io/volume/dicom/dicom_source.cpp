#include <algorithm>

#include "core/parallel.h"
#include "io/plugin.h"
#include "io/volume/dicom/series.h"
#include "io/volume/dicom/stack.h"
#include "io/volume/voxel_copy.h"

namespace weft::dicom {
namespace {

void rescale(const Slice& slice, const std::byte* stored, std::span<std::byte> out) {
  with_type(slice.image->type(), [=](auto value) {
    for (std::size_t index = 0; index < out.size() / sizeof(float); ++index) {
      std::memcpy(&value, stored + index * sizeof value, sizeof value);
      const auto scaled =
          static_cast<float>(static_cast<double>(value) * slice.slope + slice.intercept);
      std::memcpy(&out[index * sizeof scaled], &scaled, sizeof scaled);
    }
  });
}

class DicomSource : public VolumeSource {
 public:
  explicit DicomSource(const DataSpec& spec)
      : images_(read_series(spec.path)), stack_(stack_of(images_, spec)) {
    const Slice& first = stack_.slices[0];
    rescaled_ = std::ranges::any_of(stack_.slices, [&](const Slice& slice) {
      return slice.slope != first.slope || slice.intercept != first.intercept ||
             slice.image->type() != first.image->type();
    });
    const auto samples = static_cast<int>(first.image->shape().samples);
    header_ = {.format = "DICOM", .grid = stack_.grid, .has_separate_planes = true};
    header_.fields.push_back(
        rescaled_ ? FieldInfo{"scalars", Association::point, samples, ValueType::float32}
                  : FieldInfo{"scalars", Association::point, samples, first.image->type(),
                              first.slope, first.intercept});
    for (std::size_t time = 0; stack_.times > 1 && time < stack_.times; ++time)
      header_.times.push_back(static_cast<double>(time));
  }

  [[nodiscard]] const VolumeHeader& header() const override { return header_; }

  void read(std::size_t /*field*/, std::size_t time, const Box& box, std::span<std::byte> out,
            const Progress& progress) override {
    const std::size_t layer_bytes = out.size() / box.size().z;
    std::vector<Workspace> workspaces(thread_count());
    for_each_layer(box, progress, [&](std::int64_t z) {
      read_slice(stack_.slices[z * stack_.times + time], box,
                 out.subspan((z - box.low.z) * layer_bytes, layer_bytes),
                 workspaces[thread_slot()]);
    });
  }

 private:
  struct Workspace {
    std::unique_ptr<DicomFile> file;
    std::vector<std::byte> scratch;
  };

  void read_slice(const Slice& slice, const Box& box, std::span<std::byte> out,
                  Workspace& work) const {
    if (const std::string& path = slice.image->set().path; !work.file || work.file->path() != path)
      work.file = std::make_unique<DicomFile>(path);
    const FrameShape& shape = slice.image->shape();
    const std::byte* from =
        slice.image->rows(*work.file, slice.frame, box.low.y, box.high.y, work.scratch).data() +
        box.low.x * shape.samples * shape.sample_bytes;
    const std::size_t row_bytes = out.size() / box.size().y;
    for (std::int64_t y = 0; y < box.size().y; ++y) {
      const auto row = out.subspan(y * row_bytes, row_bytes);
      if (rescaled_)
        rescale(slice, from + y * shape.row_bytes(), row);
      else
        std::memcpy(row.data(), from + y * shape.row_bytes(), row_bytes);
    }
  }

  std::vector<Image> images_;
  Stack stack_;
  VolumeHeader header_;
  bool rescaled_ = false;  // no one slope and intercept serve all slices, so values become floats
};

}  // namespace
}  // namespace weft::dicom

void weft_open_source(const weft::DataSpec& spec, weft::Source& source) {
  source = std::make_unique<weft::dicom::DicomSource>(spec);
}
