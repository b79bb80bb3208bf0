#include <cstdlib>
#include <mutex>

#include "core/parallel.h"
#include "frame/particle_source.h"
#include "particles/smoke.h"

namespace {
thread_local std::size_t allocations = 0;
}

#ifndef WEFT_SANITIZED  // A sanitizer needs its own allocator.
[[gnu::noinline]] void* operator new(std::size_t bytes) {
  ++allocations;
  if (void* memory = std::malloc(std::max<std::size_t>(bytes, 1))) return memory;
  throw std::bad_alloc();
}
[[gnu::noinline]] void operator delete(void* memory) noexcept { std::free(memory); }
[[gnu::noinline]] void operator delete(void* memory, std::size_t) noexcept { std::free(memory); }
#endif

namespace weft::test {
namespace {

struct Mote {
  int age;
  Triple position;
  bool operator==(const Mote&) const = default;
};

/// All ranks' particles, from the youngest on.
std::vector<Mote> motes_of(const DataSpec& data, const Layer& layer, Device device = fastest_cpu(),
                           int ranks = 1) {
  std::vector<Mote> motes;
  std::mutex adding;
  run_on_threads(ranks, [&](Communicator& group) {
    Session session{group, {}, device};
    Library library(session);
    auto placed = place_layers(library, plain_scene(data, {layer}), {}, Purpose::extraction);
    const Mesh mesh = particle_points(session, placed[0], {});
    const std::lock_guard lock(adding);
    for (std::size_t i = 0; i < mesh.positions.size(); ++i)
      motes.push_back({mesh.fields[0].as<std::int32_t>()[i],
                       to_array(mesh.to_world.point(vector_cast<double>(mesh.positions[i])))});
  });
  std::ranges::sort(motes, {}, [](const Mote& mote) { return std::pair(mote.age, mote.position); });
  return motes;
}

using Particles = OnEachDevice;
WEFT_ON_EACH_DEVICE(Particles);

TEST_P(Particles, CircleForTheirLifetime) {
  const Scratch scratch;
  for (const Cells cells : {Cells::grid, Cells::mixed}) {
    Layer layer = smoke_from({0.5, 0, 0.1}, 30);
    layer.steps = 1000;
    const auto motes = motes_of(write_flow(scratch, {cells, rotation}), layer, device());
    ASSERT_EQ(motes.size(), 30);
    for (int age = 1; const auto& [its_age, at] : motes) {
      EXPECT_EQ(its_age, age);
      EXPECT_NEAR(std::hypot(at[0], at[1]), 0.5, 1e-4);
      // Each set out at some moment of its first step.
      EXPECT_NEAR(std::atan2(at[1], at[0]), 0.05 * (age++ - 0.5), 0.0251);
    }
  }
}

TEST_P(Particles, AreNeitherLostNorDoubledBetweenRanks) {
  const Scratch scratch;
  for (const Cells cells : {Cells::grid, Cells::polyhedra}) {
    const DataSpec data = write_flow(scratch, {cells, rotation});
    Layer layer = smoke(25);
    layer.step = 0.3;
    layer.field_placement = FieldPlacement::partitioned;
    EXPECT_EQ(motes_of(data, layer, device(), 4).size(), 40 * 25);
  }
}

TEST(ParticlePools, HaveTheSameBitsInAnyPlacement) {
  const Scratch scratch;
  for (const Cells cells : {Cells::grid, Cells::mixed, Cells::tetrahedra})
    for (const std::optional<int> pool : {std::optional<int>(), {333}}) {
      const DataSpec data = write_flow(scratch, {cells, chaos});
      Layer layer = smoke(12);
      layer.pool = pool;
      layer.steps = 30;
      const std::vector<Mote> alone = motes_of(data, layer);
      ASSERT_GT(alone.size(), 100);
      for (const auto& [ranks, field] : {std::pair{2, FieldPlacement::partitioned},
                                         {5, FieldPlacement::partitioned},
                                         {3, FieldPlacement::copied}}) {
        layer.field_placement = field;
        EXPECT_TRUE(motes_of(data, layer, fastest_cpu(), ranks) == alone) << ranks << " ranks";
      }
    }
}

TEST_P(Particles, FillThePoolAndNoMore) {
  const Scratch scratch;
  const DataSpec data = write_flow(scratch, {Cells::grid, rotation});
  Layer layer = smoke(20);
  layer.pool = 130;
  for (const int steps : {0, 2, 4, 19, 21, 77}) {
    layer.steps = steps;
    EXPECT_EQ(motes_of(data, layer, device(), 2).size(), std::min(40 * steps, 130)) << steps;
  }
  layer.steps = 10;
  EXPECT_EQ(motes_of(data, layer, device()).front().age, 7) << "new ones are skipped";
}

TEST_P(Particles, DieAtTheBoundaryAndAtValuesThatAreNotFinite) {
  const Scratch scratch;
  const Velocity broken = [](const Vec3& p) { return Vec3{p.x > 0.5 ? NAN : 1, 0, 0}; };
  for (const auto& [velocity, end] : {std::pair{Velocity(along_x), 1.0}, {broken, 1.0 / 3}}) {
    const auto motes = motes_of(write_flow(scratch, {Cells::grid, velocity}),
                                smoke_from({-0.5, 0, 0}, 100), device());
    ASSERT_FALSE(motes.empty());
    EXPECT_NEAR(static_cast<double>(motes.size()), (end + 0.5) / 0.05, 1.5);
    EXPECT_LE(motes.back().position[0], end + 1e-4);
  }
}

TEST_P(Particles, StayPutInAZeroFieldAndNeverStartOutside) {
  const Scratch scratch;
  const DataSpec data = write_flow(scratch, {Cells::mixed, [](const Vec3&) { return Vec3{}; }});
  const auto motes = motes_of(data, smoke_from({0.2, 0.3, 0.4}), device());
  ASSERT_EQ(motes.size(), 20);
  for (const Mote& mote : motes)
    EXPECT_LT(length(to_vec(mote.position) - Vec3{0.2, 0.3, 0.4}), 1e-6);
  EXPECT_TRUE(motes_of(data, smoke_from({5, 0, 0}), device(), 2).empty());
  EXPECT_FALSE(motes_of(data, {.type = LayerType::particles, .lifetime = 2}, device()).empty());
}

TEST(ParticlePools, AreRefusedForAScalarOrBeyondTheLimit) {
  const Scratch scratch;
  const DataSpec data = write_flow(scratch, {Cells::grid, rotation});
  const auto error_for = [&](const Layer& layer) {
    return error_of([&] { motes_of(data, layer, fastest_cpu(), 2); });
  };
  Layer layer = smoke(100'000);
  layer.emitters[0].count = 100'000;
  EXPECT_TRUE(mentions(error_for(layer), "set a pool"));
  layer.field = "s";
  EXPECT_TRUE(mentions(error_for(layer), "vector"));
}

TEST(ParticlePools, TakeNoMemoryAfterTheirFirstStep) {
#ifdef WEFT_SANITIZED
  GTEST_SKIP() << "allocations are not counted under a sanitizer";
#endif
  const Scratch scratch;
  const Scene scene = plain_scene(write_flow(scratch, {Cells::mixed, chaos}), {smoke(10)});
  run_on_threads(1, [&](Communicator& alone) {
    Session session{alone};
    Library library(session);
    auto placed = place_layers(library, scene, {}, Purpose::drawing);
    const auto source = particle_source(session, placed[0], {});
    const flow::Flow flow{source->velocity};
    flow::Pool pool(alone, session.device);
    const auto step = [&](std::uint32_t number) {
      pool.step(number, flow, source->emitters, source->rules);
      return std::pair{pool.spots(nullptr, magnitude), pool.capacity()};
    };
    ThreadTeam(1).run([&] {
      const auto memory = step(0);
      const std::size_t before = allocations;
      bool stays = true;
      for (std::uint32_t number = 1; number < 50; ++number) stays &= step(number) == memory;
      EXPECT_EQ(allocations, before);
      EXPECT_TRUE(stays);
    });
  });
}

}  // namespace
}  // namespace weft::test
