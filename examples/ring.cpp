// A solver in C++ that draws its own curvilinear mesh: a wave runs around a ring, of which each
// rank has a sector. Its nodes are structs, and weft reads them where they lie.
//
//   mpirun -n 4 example_ring ring.png

#include <weft/error.h>
#include <weft/situ.h>

#include <cmath>
#include <iostream>
#include <numbers>
#include <vector>

namespace {

constexpr int across = 12, around = 120;

struct Node {
  double position[3];
  float pressure;
};

std::vector<Node> sector(int first, int end, double time) {
  std::vector<Node> nodes;
  for (int k = first; k <= end; ++k)
    for (int j = 0; j <= across; ++j)
      for (int i = 0; i <= across; ++i) {
        const double angle = 1.6 * std::numbers::pi * k / around, radius = 2 + 1.0 * i / across;
        const double height = 1.0 * j / across;
        nodes.push_back(
            {{radius * std::cos(angle), radius * std::sin(angle), height},
             static_cast<float>(std::sin(6 * angle + 3 * radius - time) * std::cos(2 * height))});
      }
  return nodes;
}

void draw(weft::Communicator& ranks, const std::string& path) {
  const int first = around * ranks.rank() / ranks.size();
  const int end = around * (ranks.rank() + 1) / ranks.size();
  const std::vector<Node> nodes = sector(first, end, 0.5);

  weft::CellBlock block;
  block.points = {across + 1, across + 1, end > first ? end - first + 1 : 0};
  block.coordinates = {nodes[0].position, weft::Scalar::float64, 3, {sizeof(Node)}};
  block.fields = {{"p", {&nodes[0].pressure, weft::Scalar::float32, 1, {sizeof(Node)}}}};

  weft::Situ situ(ranks);
  situ.hold("ring", weft::HeldCells{{block}});
  situ.set_time(0.5);
  const weft::Scene scene = weft::scene_from_json(R"({"data": "held:ring", "size": [640, 400],
      "layers": [{"type": "isosurface", "field": "p", "values": [-0.3, 0.3]},
                 {"type": "surface", "color": "gray", "opacity": 0.15}]})");
  situ.write(scene, path);
  situ.release("ring");
}

}  // namespace

int main(int argc, char** argv) {
  try {
    draw(*weft::join_launched_ranks(), argc > 1 ? argv[1] : "ring.png");
  } catch (const std::exception& error) {
    std::cerr << "ring: " << error.what() << '\n';
    return 1;
  }
}
