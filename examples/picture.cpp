// Draws a scene file, or the built-in flow, on the ranks that mpirun started or alone.
//
//   c++ -std=c++20 picture.cpp $(pkg-config --cflags --libs weft) -o picture
//   mpirun -n 4 ./picture view.png view.json

#include <weft/renderer.h>

#include <cstdio>

int main(int argc, char** argv) try {
  const auto ranks = weft::join_launched_ranks();
  weft::Renderer renderer(*ranks);
  const weft::Scene scene =
      argc > 2 ? weft::load_scene(argv[2]) : weft::Scene{.data = {"demo:32"}, .size = {320, 200}};
  const weft::Picture picture = renderer.render(scene);
  if (ranks->is_root()) weft::write_picture(picture, argc > 1 ? argv[1] : "picture.png");
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}
