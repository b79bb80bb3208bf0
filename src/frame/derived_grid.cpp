#include "frame/derived_grid.h"

#include "extract/grid_derivatives.h"
#include "frame/field_lookup.h"

namespace weft {
namespace {

constexpr std::int64_t elements_a_slab = 1 << 21, least_planes_a_slab = 16;

/// Adds one field.
class DerivingSource final : public VolumeSource {
 public:
  DerivingSource(std::unique_ptr<VolumeSource> source, const Derivation& derivation)
      : source_(std::move(source)), header_(source_->header()), derivation_(derivation) {
    header_.fields.push_back(derivation.info);
  }

  [[nodiscard]] const VolumeHeader& header() const override { return header_; }

  void read(std::size_t field, std::size_t time, const Box& box, std::span<std::byte> out,
            const Progress& progress) override {
    if (!is_derived(field)) return source_->read(field, time, box, out, progress);
    const Index3 size = box.size();
    const std::int64_t planes =
        header_.has_separate_planes
            ? std::max(elements_a_slab / (size.x * size.y), least_planes_a_slab)
            : size.z;
    Field values{header_.fields[derivation_.of]};
    for (Box slab = box; slab.low.z < box.high.z; slab.low.z = slab.high.z) {
      slab.high.z = std::min(slab.low.z + planes, box.high.z);
      const Box known = with_neighbours(slab);
      values.values.ensure(Device::scalar, known.count() * values.info.bytes_per_element());
      source_->read(derivation_.of, time, known, values.values.span(), [&](double done) {
        progress(std::lerp(slab.low.z - box.low.z, slab.high.z - box.low.z, done) /
                 static_cast<double>(size.z));
      });
      differentiate(header_.grid.to_world, values, known, derivation_.kind, slab,
                    reinterpret_cast<float*>(out.data()) +
                        box.offset(slab.low) * derivation_.info.components);
    }
  }

  const std::byte* lend(std::size_t field, const Box& box) override {
    return is_derived(field) ? nullptr : source_->lend(field, box);
  }

  void fetch(std::size_t field, const Box& box) override {
    is_derived(field) ? source_->fetch(derivation_.of, with_neighbours(box))
                      : source_->fetch(field, box);
  }

 private:
  [[nodiscard]] bool is_derived(std::size_t field) const {
    return field + 1 == header_.fields.size();
  }
  [[nodiscard]] Box with_neighbours(const Box& box) const {
    const bool on_points = derivation_.info.association == Association::point;
    return box.grown(1, 1).within(on_points ? header_.grid.point_box() : header_.grid.cell_box());
  }

  std::unique_ptr<VolumeSource> source_;
  VolumeHeader header_;
  Derivation derivation_;
};

}  // namespace

std::unique_ptr<VolumeSource> with_derived(std::unique_ptr<VolumeSource> source,
                                           std::span<const std::string> names,
                                           const std::string& path) {
  std::vector<FieldInfo> fields = source->header().fields;
  for (const std::string& name : names)
    for (const Derivation& derivation : add_derived(fields, name, path))
      source = std::make_unique<DerivingSource>(std::move(source), derivation);
  return source;
}

}  // namespace weft
