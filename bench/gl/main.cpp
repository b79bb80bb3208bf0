// Usage: mpirun -n 2 bench_gl [FRAMES]
// Prints the milliseconds a 1080p frame of an OpenGL program takes alone, with the adapter, and
// with glReadPixels and IceT, as JSON. The last is 0 in a build without IceT. See
// docs/performance.md.

#include <fmt/core.h>
#ifdef WEFT_HAS_ICET
#include <IceTMPI.h>
#endif

#include <algorithm>
#include <array>
#include <cmath>
#include <functional>

#include "gl/opengl.h"
#include "weft/gl.h"
#include "weft/mpi.h"

namespace weft::bench {
namespace {

constexpr Extent size{1920, 1080};

/// A wavy sheet that crosses the other ranks' sheets, and fills about 40% of the frame.
GLuint compile_sheet(int rank, int cells) {
  const GLuint list = glGenLists(1);
  glNewList(list, GL_COMPILE);
  for (int row = 0; row < cells; ++row) {
    glBegin(GL_TRIANGLE_STRIP);
    for (int corner = 0; corner < 2 * cells + 2; ++corner) {
      const int column = corner / 2;
      const double x = 1.0 * column / cells - 0.5, y = 1.0 * (row + corner % 2) / cells - 0.5;
      const double z = 0.4 * std::sin(9 * x + rank) * std::cos(7 * y);
      glColor3d(x + 0.5, y + 0.5, z + 0.5);
      glVertex3d(1.3 * x + 0.2 * std::cos(2.0 * rank), 1.3 * y, z);
    }
    glEnd();
  }
  glEndList();
  return list;
}

/// The second of two runs. `after` follows the drawing of each frame, and `drain` that of the last.
double frame_ms(GLuint sheet, int frames, const std::function<void()>& after,
                const std::function<void()>& drain = glFinish) {
  double ms = 0;
  for (int run = 0; run < 2; ++run) {
    MPI_Barrier(MPI_COMM_WORLD);
    const double start = MPI_Wtime();
    for (int frame = 0; frame < frames; ++frame) {
      glClear(GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT);
      glLoadIdentity();
      glRotated(7 * frame, 0, 0, 1);
      glCallList(sheet);
      after();
    }
    drain();
    MPI_Barrier(MPI_COMM_WORLD);
    ms = 1000 * (MPI_Wtime() - start) / frames;
  }
  return ms;
}

double with_adapter(Communicator& ranks, GLuint sheet, int frames) {
  gl::Adapter adapter(ranks);
  const auto finish_all_but = [&](int pending) {
    while (adapter.pending() > pending) adapter.finish();
  };
  const auto after = [&] {
    adapter.submit({.size = size});
    finish_all_but(1);
  };
  return frame_ms(sheet, frames, after, [&] { finish_all_but(0); });
}

#ifdef WEFT_HAS_ICET
/// Of IceT's best strategy.
double with_icet(GLuint sheet, int frames) {
  IceTCommunicator world = icetCreateMPICommunicator(MPI_COMM_WORLD);
  const IceTContext context = icetCreateContext(world);
  icetDestroyMPICommunicator(world);
  icetAddTile(0, 0, size.width, size.height, 0);
  std::vector<Rgba8> color(size.pixels());
  std::vector<float> depth(size.pixels());
  const auto after = [&] {
    glReadPixels(0, 0, size.width, size.height, GL_RGBA, GL_UNSIGNED_BYTE, color.data());
    glReadPixels(0, 0, size.width, size.height, GL_DEPTH_COMPONENT, GL_FLOAT, depth.data());
    const std::array<IceTFloat, 4> background{};
    icetCompositeImage(color.data(), depth.data(), nullptr, nullptr, nullptr, background.data());
  };
  double best = HUGE_VAL;
  for (const IceTEnum strategy :
       {ICET_STRATEGY_DIRECT, ICET_STRATEGY_SEQUENTIAL, ICET_STRATEGY_VTREE}) {
    icetStrategy(strategy);
    best = std::min(best, frame_ms(sheet, frames, after));
  }
  icetDestroyContext(context);
  return best;
}
#else
double with_icet(GLuint /*sheet*/, int /*frames*/) { return 0; }
#endif

void run(int frames) {
  const std::unique_ptr<Communicator> ranks = mpi_ranks(MPI_COMM_WORLD);
  const int number = gl::gpu_for(*ranks);
  const bool software = gl::gpus()[number].software;
  const gl::Context context(number, size);
  glEnable(GL_DEPTH_TEST);
  const GLuint sheet = compile_sheet(ranks->rank(), software ? 50 : 1000);
  double alone = HUGE_VAL, adapter = HUGE_VAL, icet = HUGE_VAL;
  for (int round = 0; round < 3; ++round) {
    alone = std::min(alone, frame_ms(sheet, frames, software ? glFinish : glFlush));
    adapter = std::min(adapter, with_adapter(*ranks, sheet, frames));
    icet = std::min(icet, with_icet(sheet, frames));
  }
  if (ranks->is_root())
    fmt::print(R"({{"software": {}, "alone": {}, "adapter": {}, "icet": {}}}{})", software, alone,
               adapter, icet, '\n');
}

}  // namespace
}  // namespace weft::bench

int main(int argc, char** argv) {  // NOLINT(bugprone-exception-escape)
  MPI_Init(&argc, &argv);
  weft::bench::run(argc > 1 ? std::stoi(argv[1]) : 40);
  MPI_Finalize();
}
