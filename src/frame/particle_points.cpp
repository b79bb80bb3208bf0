#include <numeric>

#include "frame/particle_source.h"

namespace weft {
namespace {

template <class T>
Field field_on_points(FieldInfo info, const std::vector<T>& values) {
  return {std::move(info), Buffer<std::byte>(Device::scalar, std::as_bytes(std::span(values)))};
}

}  // namespace

Mesh particle_points(const Session& session, PlacedLayer& placed,
                     std::span<const FieldChoice> carried) {
  // Nothing is drawn, so no rank has to be kept free.
  placed.layer.advecting_ranks = 0;
  const auto source = particle_source(session, placed, carried);
  const std::int64_t steps = placed.layer.steps.value_or(placed.layer.lifetime);
  flow::Pool pool(session.ranks, session.device);
  for (std::int64_t step = source->first_step_for(steps); step < steps; ++step)
    pool.step(static_cast<std::uint32_t>(step), {source->velocity}, source->emitters,
              source->rules);

  std::vector<Vec3f> positions;
  std::vector<flow::Vertex> vertices;
  std::vector<std::int32_t> ages;
  for (const flow::Particle& particle : pool.living()) {
    positions.push_back(particle.position);
    vertices.push_back({particle.position, 0, particle.velocity, particle.element});
    ages.push_back(static_cast<std::int32_t>(steps - particle.id));
  }
  Mesh mesh{.to_world = source->to_world,
            .positions = to_buffer(positions),
            .points = Buffer<std::uint32_t>(positions.size())};
  std::iota(mesh.points.data(), mesh.points.data() + mesh.points.size(), 0U);
  const Buffer<flow::Vertex> on_device = to_buffer(vertices, session.device);
  for (std::size_t i = 0; i < carried.size(); ++i) {
    const FieldInfo& info = placed.data.fields()[carried[i].field];
    const flow::Flow field{source->carried[i].value_or(source->velocity)};
    mesh.fields.push_back(field_on_points({info.name, Association::point, info.components},
                                          flow::values_at(field, on_device).to_vector()));
  }
  mesh.fields.push_back(field_on_points({"Age", Association::point, 1, ValueType::int32}, ages));
  return mesh;
}

}  // namespace weft
