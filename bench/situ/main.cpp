// What a solver with a million points, cells or sites spends inside weft.
//
//   [mpirun -n 2] bench_situ [WORD [FOLDER]]
//
// It runs the cases whose name has WORD, and leaves their pictures and traces in FOLDER.

#include <fmt/core.h>
#include <weft/situ.h>

#include <algorithm>
#include <chrono>
#include <cmath>
#include <cstdio>

namespace {

using namespace weft;
using Clock = std::chrono::steady_clock;

constexpr int pictures = 7;

/// One rank's slab of a cube, or of the fluid in a sparse one.
class Slab {
 public:
  Slab(const Communicator& ranks, std::string_view kind)
      : kind_(kind),
        side_(kind == "grid"    ? 100
              : kind == "cells" ? 101
                                : 174) {
    const int shared = kind == "cells" ? 1 : 0;
    first_ = (side_ - shared) * ranks.rank() / ranks.size();
    end_ = (side_ - shared) * (ranks.rank() + 1) / ranks.size() + shared;
    for (int z = first_; z < end_; ++z)
      for (int y = 0; y < side_; ++y)
        for (int x = 0; x < side_; ++x) add(x, y, z);
    pressure_.resize(places_.size() / 3);
    velocity_.resize(places_.size());
  }

  void advance(double time) {
    for (std::size_t i = 0; i < pressure_.size(); ++i) {
      const auto wave = [&](int axis) {
        return std::sin(8 * places_[3 * i + axis] / side_ + time);
      };
      pressure_[i] = wave(0) * wave(1) + 0.5 * wave(2);
      for (int axis = 0; axis < 3; ++axis) velocity_[3 * i + axis] = wave((axis + 1) % 3);
    }
  }

  [[nodiscard]] Held blocks() const {
    const BlockValues values{
        {{"pressure", array_at(pressure_.data())}, {"velocity", array_at(velocity_.data(), 3)}}};
    if (kind_ == "grid")
      return HeldGrid{{side_, side_, side_},
                      {},
                      {1, 1, 1},
                      {{values, {0, 0, first_}, {side_, side_, end_ - first_}}}};
    if (kind_ == "sites")
      return HeldSites{{}, 1, {{values, std::ssize(pressure_), array_at(indices_.data(), 3)}}};
    CellBlock block{values, array_at(places_.data(), 3)};
    block.point_count = std::ssize(pressure_);
    block.cell_count = std::ssize(indices_) / 8;
    block.corners = array_at(indices_.data(), 8);
    return HeldCells{{block}};
  }

  [[nodiscard]] double count() const {
    return static_cast<double>(kind_ == "cells" ? indices_.size() / 8 : pressure_.size());
  }

 private:
  void add(int x, int y, int z) {
    if (kind_ == "sites") {
      // A winding vessel.
      const double angle = 6.0 * z / side_, middle = side_ / 2.0;
      if (std::hypot(x - middle - 40 * std::cos(angle), y - middle - 40 * std::sin(angle)) > 43)
        return;
      indices_.insert(indices_.end(), {x, y, z});
    }
    const int point = static_cast<int>(places_.size() / 3), plane = side_ * side_;
    places_.insert(places_.end(), {1.0 * x, 1.0 * y, 1.0 * z});
    if (kind_ != "cells" || x + 1 == side_ || y + 1 == side_ || z + 1 == end_) return;
    for (const int base : {point, point + plane})
      indices_.insert(indices_.end(), {base, base + 1, base + side_ + 1, base + side_});
  }

  std::string_view kind_;
  int side_, first_, end_;
  std::vector<double> places_, pressure_, velocity_;
  std::vector<int> indices_;  // of the cells' corners, or of the sites
};

struct Case {
  std::string_view kind, name, layers;
};

constexpr std::string_view
    slice = R"({"type": "slice", "normal": [0, 1, 0], "color": "velocity"})",
    isosurface =
        R"({"type": "isosurface", "field": "pressure", "values": [0.6], "color": "velocity"})";
constexpr Case cases[]{
    {"grid", "volume", R"({"type": "volume", "field": "pressure"})"},
    {"grid", "unlit volume", R"({"type": "volume", "field": "pressure", "shade": false})"},
    {"grid", "slice", slice},
    {"grid", "isosurface", isosurface},
    {"cells", "surface", R"({"type": "surface", "color": "pressure"})"},
    {"cells", "slice", slice},
    {"cells", "isosurface", isosurface},
    {"cells", "volume", R"({"type": "volume", "field": "pressure"})"},
    {"sites", "rays", R"({"type": "rays"})"},
    {"sites", "slice", slice}};

/// Of the slowest rank.
template <class Work>
double milliseconds(Communicator& ranks, const Work& work) {
  ranks.check_in();
  const Clock::time_point start = Clock::now();
  work();
  const std::chrono::duration<double, std::milli> took = Clock::now() - start;
  return ranks.reduce(took.count(), Communicator::Reduction::max);
}

void run(Communicator& ranks, const Case& what, const std::string& folder) {
  Slab slab(ranks, what.kind);
  const Scene scene =
      scene_from_json(fmt::format(R"({{"data": "held:flow", "layers": [{}]}})", what.layers));
  Situ situ(ranks, {.device = "cpu", .trace = !folder.empty()});
  std::vector<double> times;
  for (int step = 0; step <= pictures; ++step) {
    slab.advance(0.1 * step);
    times.push_back(milliseconds(ranks, [&] {
      situ.hold("flow", slab.blocks());
      std::ignore = situ.render(scene);
    }));
  }
  if (!folder.empty()) {
    const std::string stem = fmt::format("{}/{}-{}", folder, what.kind, what.name);
    situ.write(scene, stem + ".png");
    situ.with_renderer([&](Renderer& renderer) { renderer.write_trace(stem + ".json"); });
  }

  constexpr int steps = 100'000;
  std::ignore = situ.serve(scene, {.port = 0});
  situ.linger(0.05);
  const auto idle = [&](bool holds) {
    return 1000.0 / steps * milliseconds(ranks, [&] {
             for (int step = 0; step < steps; ++step) {
               if (holds) situ.hold("flow", slab.blocks());
               situ.step(step);
             }
           });
  };
  const double step_us = idle(false), holding_us = idle(true);
  const double count = ranks.reduce(slab.count(), Communicator::Reduction::sum);
  std::sort(times.begin() + 1, times.end());
  if (ranks.is_root())
    fmt::print("| {} | {:.0f} | {} | {:.0f} | {:.0f} | {:.2f} | {:.2f} |\n", what.kind, count,
               what.name, times[0], times[1 + pictures / 2], step_us, holding_us);
}

}  // namespace

int main(int argc, char** argv) {
  try {
    const auto ranks = join_launched_ranks();
    if (ranks->is_root())
      fmt::print(
          "| data | count | layer | first, ms | new values, ms | idle step, us | with hold(), us "
          "|\n"
          "|---|---|---|---|---|---|---|\n");
    for (const Case& what : cases)
      if (argc < 2 || fmt::format("{} {}", what.kind, what.name).find(argv[1]) != std::string::npos)
        run(*ranks, what, argc > 2 ? argv[2] : "");
  } catch (const std::exception& error) {
    std::fprintf(stderr, "bench_situ: %s\n", error.what());
    return 1;
  }
}
