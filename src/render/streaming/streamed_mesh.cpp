#include "render/streaming/streamed_mesh.h"

#include <algorithm>
#include <array>
#include <cstring>

#include "core/tasks.h"
#include "data/mesh_pieces.h"
#include "render/raster/drawable.h"
#include "render/raster/seen_parts.h"
#include "render/streaming/culling.h"

namespace weft {
namespace {

using raster::Part;

/// Calls `use` on each of a part's pointers.
template <class Use>
void for_each_pointer(Part& part, const Use& use) {
  use(part.elements.positions), use(part.elements.indices), use(part.elements.edge_flags);
  use(part.clusters.order), use(part.clusters.starts), use(part.clusters.boxes);
  raster::Paint& paint = part.paint;
  use(paint.normals), use(paint.values), use(paint.palette.bins), use(paint.palette.stops);
  use(paint.vertex_colors), use(paint.primitive_colors), use(paint.uvs);
  use(paint.triangle_textures), use(paint.textures);
}

/// The arrays that a piece's parts point to, one after another.
class Crate {
 public:
  Crate(const Mesh& mesh, const Drawable::State& state) : state_(state) {
    std::vector<Array> all;
    const auto list = [&](const auto& buffer) { all.push_back({buffer.data(), buffer.bytes()}); };
    for_each_array(mesh, list);
    list(state.values), list(state.bins), list(state.stops), list(state.textures);
    for (const auto& clusters : state.clusters) clusters->for_each_buffer(list);
    for (Part part : state.parts)
      for_each_pointer(part, [&](const void* data) {
        if (!data || find(arrays_, data)) return;
        arrays_.push_back({data, find(all, data)->bytes, bytes_});
        bytes_ += (arrays_.back().bytes + alignment - 1) / alignment * alignment;
      });
  }

  [[nodiscard]] std::size_t bytes() const { return bytes_; }

  void pack(std::byte* to) const {
    constexpr std::int64_t bytes_a_task = 1 << 20;
    for (const Array& array : arrays_)
      parallel_for(static_cast<std::int64_t>(array.bytes), bytes_a_task,
                   [&](std::size_t begin, std::size_t end) {
                     std::memcpy(to + array.offset + begin,
                                 static_cast<const std::byte*>(array.data) + begin, end - begin);
                   });
  }

  /// The piece, for a copy of the crate.
  [[nodiscard]] Drawable unpacked(const std::byte* copy) const {
    Drawable::State moved{state_.to_world, state_.bounds, state_.layer, state_.parts};
    for (Part& part : moved.parts)
      for_each_pointer(part, [&]<class T>(const T*& data) {
        if (data) data = reinterpret_cast<const T*>(copy + find(arrays_, data)->offset);
      });
    return Drawable(std::make_unique<Drawable::State>(std::move(moved)));
  }

 private:
  static constexpr std::size_t alignment = 256;
  struct Array {
    const void* data;
    std::size_t bytes;
    std::size_t offset = 0;
  };

  static const Array* find(const std::vector<Array>& arrays, const void* data) {
    const auto found = std::ranges::find(arrays, data, &Array::data);
    return found == arrays.end() ? nullptr : &*found;
  }

  const Drawable::State& state_;
  std::vector<Array> arrays_;
  std::size_t bytes_ = 0;
};

Rect covered_by(const Drawable& piece, const View& view) {
  const Drawable::State& state = piece.state();
  float radius = 0;
  for (Part part : state.parts) {
    part.paint.radius = scaled_radius(part, view);
    radius = std::max(radius, stroke_radius(part));
  }
  return culled_footprint(view, state.bounds, state.to_world, 2 + radius);
}

}  // namespace

StreamedMesh::StreamedMesh(Device device, std::size_t piece_bytes, const Mesh& mesh,
                           const Affine& placement, SurfaceStyle style, const StreamedMesh* like)
    : conveyor_(device, piece_bytes), geometry_(like ? like->geometry_ : nullptr) {
  if (!geometry_) {
    const std::size_t count =
        (size_in_bytes(mesh) + bytes_to_draw(mesh)) / conveyor_.piece_bytes() + 1;
    Geometry made{compact_pieces(mesh, mesh.primitive_count() / count + 1)};
    for (const Texture& texture : mesh.textures.empty() ? style.textures : mesh.textures)
      made.textures.push_back({texture.width, texture.height, texture.texels.copy_to(device)});
    geometry_ = std::make_shared<Geometry>(std::move(made));
  }
  style.textures = geometry_->textures;
  pieces_.resize(geometry_->meshes.size());
  for_each_task(pieces_.size(), [&](std::size_t i) {
    pieces_[i] = std::make_unique<Drawable>(fastest_cpu(), geometry_->meshes[i], placement, style,
                                            like ? like->pieces_[i].get() : nullptr);
  });
}

Rect StreamedMesh::footprint(const View& view) const {
  Rect pixels;
  for (const auto& piece : pieces_) pixels = pixels.joined(covered_by(*piece, view));
  return pixels;
}

void StreamedMesh::for_each_piece(const View& view, const Rect& pixels,
                                  const std::function<void(const Drawable&)>& draw) const {
  std::vector<Crate> crates;
  crates.reserve(pieces_.size());
  std::vector<Conveyor::Piece> cargo;
  for (std::int64_t i = 0; i < std::ssize(pieces_); ++i) {
    if (covered_by(*pieces_[i], view).within(pixels).empty()) continue;
    const Crate& crate = crates.emplace_back(geometry_->meshes[i], pieces_[i]->state());
    cargo.push_back({{i, 0}, crate.bytes(), [&crate](std::byte* to) { crate.pack(to); }});
  }
  Conveyor::Trip trip(conveyor_, std::move(cargo));
  for (const Crate& crate : crates) draw(crate.unpacked(trip.next()));
}

void for_each_piece(std::span<const Drawable* const> drawables, const View& view,
                    const Rect& pixels,
                    const std::function<void(std::span<const Drawable* const>)>& draw) {
  for (const Drawable* drawable : drawables)
    if (const auto& streamed = drawable->state().streamed)
      streamed->for_each_piece(view, pixels,
                               [&](const Drawable& piece) { draw(std::array{&piece}); });
}

std::size_t bytes_to_draw(const Mesh& mesh) {
  // Order, keys and the sorter's spare copy of both; a value for each vertex.
  return 16 * mesh.primitive_count() + 4 * mesh.positions.size();
}

}  // namespace weft
