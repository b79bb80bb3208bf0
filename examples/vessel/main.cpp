// A pulsing flow through a branching vessel, drawn while it is solved.
//
//   mpirun -n 4 example_vessel watch [RADIUS]      prints a URL for your browser
//   mpirun -n 4 example_vessel pictures [RADIUS]   writes one beat to vessel-0.png and so on
//   mpirun -n 4 example_vessel check [RADIUS]      compares a straight pipe with Poiseuille's law

#include <algorithm>
#include <cmath>
#include <iostream>
#include <numbers>

#include "flow.h"
#include "weft/mpi.h"
#include "weft/situ.h"

namespace {

using vessel::Flow;
using vessel::Shape;
using vessel::Site;
using vessel::Values;

/// A trunk that parts into a wide and a narrow branch.
Shape branching_vessel(int radius) {
  const Site size{7 * radius, 2 * radius + 2, 10 * radius};
  return {size, [=](const Site& site) {
            const double along = std::clamp(0.2 * site[2] / radius - 0.6, 0.0, 1.0);
            const double parted = along * along * (3 - 2 * along);
            const double x = (site[0] + 0.5) / radius - 3.5, y = (site[1] - 0.5) / radius - 1;
            return std::hypot(x - 2 * parted, y) < 1 - 0.15 * parted ||
                   std::hypot(x + 2.4 * parted, y) < 1 - 0.35 * parted;
          }};
}

/// Runs the vessel for `steps`, or for ever, and calls `after` with each step's number.
void pulse(Flow& flow, int radius, int beat, long steps, const std::function<void(long)>& after) {
  for (long step = 0; step != steps; ++step) {
    const double phase = 2 * std::numbers::pi * double(step % beat) / beat;
    flow.step(0.04 / radius * (1 - std::cos(phase)));
    after(step);
  }
}

void lend(Flow& flow, weft::Situ& situ) {
  const Values* values = flow.values().data();
  const auto member = [](const float* first, int components) {
    weft::HeldArray array = weft::array_at(first, components);
    array.strides[0] = sizeof(Values);
    return array;
  };
  weft::SiteBlock block;
  block.count = std::ssize(flow.sites());
  block.sites = weft::array_at(flow.sites()[0].data(), 3);
  block.fields = {{"velocity", member(values->velocity.data(), 3)},
                  {"pressure", member(&values->pressure, 1)},
                  {"stress", member(&values->stress, 1)}};
  situ.hold("vessel", weft::HeldSites{.blocks = {block}, .mesh_version = 1});
}

void draw_vessel(int radius, bool live) {
  constexpr int pictures = 8;
  const int beat = 120 * radius;
  Flow flow(MPI_COMM_WORLD, branching_vessel(radius), 0.05);
  const auto ranks = weft::mpi_ranks(MPI_COMM_WORLD);
  weft::Situ situ(*ranks);
  weft::Scene scene{.data = {"held:vessel"}, .size = {96 * radius, 54 * radius}};
  scene.camera = {.up = weft::Triple{1, 0, 0}, .from = weft::Triple{0.3, 1, -0.3}};
  // The flow starts from rest, so its first values say nothing of the range.
  weft::Layer rays{.type = weft::LayerType::rays};
  rays.color.range = weft::Range{0, 0.03};
  scene.layers = {rays};

  if (live) {
    lend(flow, situ);
    const weft::ServerAddress address = situ.serve(scene);
    if (ranks->is_root()) std::cout << address.url << std::endl;
    pulse(flow, radius, beat, -1,
          [&](long step) { situ.step(double(step), [&] { lend(flow, situ); }); });
  } else {
    int written = 0;
    const auto write = [&](const weft::SituPicture& done) {
      weft::write_picture(done.picture, "vessel-" + std::to_string(written++) + ".png");
    };
    pulse(flow, radius, beat, beat, [&](long step) {
      if ((step + 1) % (beat / pictures) == 0) {
        lend(flow, situ);
        situ.set_time(double(step));
        situ.start(scene);
      }
      if (const auto done = situ.proceed()) write(*done);
    });
    situ.finish(write);
  }
}

/// The relative root mean square error of the velocities in a straight pipe.
double poiseuille_error(int radius) {
  constexpr int length = 16;
  constexpr double viscosity = 1. / 7, peak = 0.02;
  const auto exact = [=](const Site& site) {
    const double r = std::hypot(site[0] + 0.5 - radius, site[1] + 0.5 - radius) / radius;
    return peak * (1 - r * r);
  };
  Flow flow(MPI_COMM_WORLD,
            {{2 * radius, 2 * radius, length + 1}, [&](const Site& s) { return exact(s) > 0; }},
            viscosity);
  const double drop = 4 * viscosity * peak * length / (radius * radius);
  for (int step = 0; step < 2 * radius * radius / viscosity; ++step) flow.step(drop);

  std::array<double, 2> squares{};
  const std::vector<Values>& values = flow.values();
  for (std::size_t i = 0; i < values.size(); ++i) {
    const auto [x, y, z] = values[i].velocity;
    squares[0] += x * x + y * y + std::pow(z - exact(flow.sites()[i]), 2);
    squares[1] += std::pow(exact(flow.sites()[i]), 2);
  }
  MPI_Allreduce(MPI_IN_PLACE, squares.data(), 2, MPI_DOUBLE, MPI_SUM, MPI_COMM_WORLD);
  return std::sqrt(squares[0] / squares[1]);
}

}  // namespace

int main(int argc, char** argv) try {
  MPI_Init(&argc, &argv);
  int rank = 0;
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  const std::string task = argc > 1 ? argv[1] : "watch";
  const int radius = argc > 2 ? std::atoi(argv[2]) : 10;
  const bool understood =
      (task == "watch" || task == "pictures" || task == "check") && radius >= 3 && radius <= 100;
  if (!understood) {
    if (rank == 0) std::cerr << "Usage: example_vessel watch|pictures|check [RADIUS, 3 to 100]\n";
  } else if (task == "check") {
    const double error = poiseuille_error(radius);
    if (rank == 0) std::cout << 100 * error << "% from Poiseuille flow\n";
  } else {
    draw_vessel(radius, task == "watch");
  }
  MPI_Finalize();
  return understood ? 0 : 2;
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return MPI_Abort(MPI_COMM_WORLD, 1);
}
