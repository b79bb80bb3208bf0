// An OpenGL program made parallel: each rank draws some of the beads of a knot. Rank 0 gets them
// all back with their depths, and puts a pane through them. One frame is read back and composited
// while the next is drawn.
//
//   mpirun -n 4 example_opengl knot.ppm

#include <GL/gl.h>
#include <weft/gl.h>

#include <cmath>
#include <fstream>
#include <iostream>
#include <numbers>

namespace {

constexpr weft::Extent size{640, 400};
constexpr int beads = 240, frames = 4;
constexpr double turn = 2 * std::numbers::pi;

void begin_frame(int frame) {
  glClearColor(0.1f, 0.1f, 0.15f, 1);
  glClear(GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT);
  for (const GLenum capability : {GL_DEPTH_TEST, GL_LIGHTING, GL_LIGHT0, GL_COLOR_MATERIAL})
    glEnable(capability);
  glMatrixMode(GL_PROJECTION);
  glLoadIdentity();
  glFrustum(-1.6, 1.6, -1, 1, 4, 20);
  glMatrixMode(GL_MODELVIEW);
  glLoadIdentity();
  glTranslated(0, 0, -14);
  glRotated(-50, 1, 0, 0);
  glRotated(10 * frame, 0, 0, 1);
}

void draw_bead(int number) {
  constexpr int sides = 12;
  const double along = turn * number / beads, radius = 2 + std::cos(3 * along);
  glColor3d(0.6 + 0.4 * std::cos(along), 0.6 + 0.4 * std::sin(along), 0.7);
  glBegin(GL_QUAD_STRIP);
  for (int ring = 0; ring < sides / 2; ++ring)
    for (int corner = 0; corner < 2 * sides + 2; ++corner) {
      const int side = corner / 2;
      const double polar = turn * (ring + corner % 2) / sides, around = turn * side / sides;
      const double x = std::sin(polar) * std::cos(around), y = std::sin(polar) * std::sin(around);
      glNormal3d(x, y, std::cos(polar));
      glVertex3d(radius * std::cos(2 * along) + 0.45 * x, radius * std::sin(2 * along) + 0.45 * y,
                 std::sin(3 * along) + 0.45 * std::cos(polar));
    }
  glEnd();
}

void draw_pane() {
  glDisable(GL_LIGHTING);
  glEnable(GL_BLEND);
  glBlendFunc(GL_SRC_ALPHA, GL_ONE_MINUS_SRC_ALPHA);
  glColor4d(0.3, 0.5, 0.9, 0.6);
  glRectd(-3, -3, 3, 3);
  glDisable(GL_BLEND);
}

void write_framebuffer(const char* path) {
  std::ofstream file(path, std::ios::binary);
  file << "P6\n" << size.width << ' ' << size.height << "\n255\n";
  std::string row(3 * size.width, 0);
  for (int y = size.height - 1; y >= 0; --y) {
    glReadPixels(0, y, size.width, 1, GL_RGB, GL_UNSIGNED_BYTE, row.data());
    file << row;
  }
  if (!file.flush()) throw weft::Error(std::string("cannot write ") + path);
}

}  // namespace

int main(int argc, char** argv) try {
  const auto ranks = weft::join_launched_ranks();
  std::optional<weft::gl::Context> context;
  ranks->together([&] { context.emplace(weft::gl::gpu_for(*ranks), size); });
  weft::gl::Adapter adapter(*ranks);

  for (int frame = 0; frame <= frames; ++frame) {
    if (frame < frames) {
      begin_frame(frame);
      for (int bead = ranks->rank(); bead < beads; bead += ranks->size()) draw_bead(bead);
      adapter.submit({.size = size});
    }
    if (frame == 0) continue;
    const weft::gl::Result previous = adapter.finish();
    if (!ranks->is_root()) continue;
    begin_frame(frame - 1);
    adapter.draw(previous);
    draw_pane();
  }
  if (ranks->is_root()) write_framebuffer(argc > 1 ? argv[1] : "knot.ppm");
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
