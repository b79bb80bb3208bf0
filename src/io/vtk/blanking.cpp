#include "io/vtk/blanking.h"

#include <algorithm>

namespace weft {
namespace {

// vtkDataSetAttributes::HIDDENPOINT and HIDDENCELL.
constexpr std::uint8_t hidden_point = 2;
constexpr std::uint8_t hidden_cell = 32;

template <class Real>
void blank(Real* values, int components, std::span<const std::uint8_t> ghosts,
           std::uint8_t hidden) {
  for (const std::uint8_t ghost : ghosts) {
    if (ghost & hidden) std::fill_n(values, components, std::numeric_limits<Real>::quiet_NaN());
    values += components;
  }
}

class BlankedImage final : public VolumeSource {
 public:
  explicit BlankedImage(std::unique_ptr<VolumeSource> image) : image_(std::move(image)) {}

  [[nodiscard]] const VolumeHeader& header() const override { return image_->header(); }

  void read(std::size_t field, std::size_t time, const Box& box, std::span<std::byte> out,
            const Progress& progress) override {
    image_->read(field, time, box, out, progress);
    const std::vector<FieldInfo>& fields = header().fields;
    const FieldInfo& info = fields[field];
    const auto flags = std::ranges::find_if(fields, [&](const FieldInfo& other) {
      return other.name == "vtkGhostType" && other.association == info.association &&
             other.bytes_per_element() == 1;
    });
    if (flags == fields.end() || info.type < ValueType::float32) return;

    Buffer<std::uint8_t> ghosts(box.count());
    image_->read(flags - fields.begin(), time, box, std::as_writable_bytes(ghosts.span()),
                 [](double) {});
    const std::uint8_t hidden = info.association == Association::point ? hidden_point : hidden_cell;
    if (info.type == ValueType::float32)
      blank(reinterpret_cast<float*>(out.data()), info.components, ghosts.span(), hidden);
    else
      blank(reinterpret_cast<double*>(out.data()), info.components, ghosts.span(), hidden);
  }

 private:
  std::unique_ptr<VolumeSource> image_;
};

}  // namespace

std::unique_ptr<VolumeSource> with_blanking(std::unique_ptr<VolumeSource> image) {
  return std::make_unique<BlankedImage>(std::move(image));
}

}  // namespace weft
