#include "io/listed/orientation.h"

#include <algorithm>
#include <vector>

#include "io/listed/face_matching.h"

namespace weft::listed {
namespace {

template <class Use>
void for_each_edge(Points face, const Use& use) {
  for (std::size_t i = 0; i < face.size(); ++i)
    use(face[i == 0 ? face.size() - 1 : i - 1], face[i]);
}

std::uint64_t edge_key(std::uint32_t from, std::uint32_t to) {
  return std::uint64_t{from} << 32 | to;
}

/// Whether each edge is passed as often one way as the other.
bool is_aligned(Points entry) {
  std::uint64_t balance = 0;
  for_each_listed_face(entry, [&](Points face) {
    for_each_edge(face, [&](std::uint32_t from, std::uint32_t to) {
      balance += scrambled(edge_key(from, to)) - scrambled(edge_key(to, from));
    });
  });
  return balance == 0;
}

}  // namespace

void align_faces(std::span<std::uint32_t> entry) {
  if (is_aligned(entry)) return;
  struct Edge {
    std::uint64_t key;
    std::size_t face;
  };
  std::vector<std::span<std::uint32_t>> faces;
  std::vector<Edge> edges;
  for_each_listed_face(entry, [&](std::span<std::uint32_t> face) {
    for_each_edge(face, [&](std::uint32_t from, std::uint32_t to) {
      if (from != to) edges.push_back({edge_key(from, to), faces.size()});
    });
    faces.push_back(face);
  });
  std::ranges::sort(edges, {}, &Edge::key);

  std::vector<bool> reached(faces.size());
  std::vector<std::size_t> pending;
  const auto reach = [&](std::size_t face, bool reverse) {
    if (reached[face]) return;
    reached[face] = true;
    if (reverse) std::ranges::reverse(faces[face]);
    pending.push_back(face);
  };
  const auto reach_along = [&](std::uint64_t key, bool reverse) {
    // Only two faces can meet at an edge of a sound cell, which also bounds the work.
    auto edge = std::ranges::lower_bound(edges, key, {}, &Edge::key);
    for (int left = 2; left > 0 && edge != edges.end() && edge->key == key; --left)
      reach(edge++->face, reverse);
  };
  for (std::size_t seed = 0; seed < faces.size(); ++seed)
    for (reach(seed, false); !pending.empty();) {
      const Points face = faces[pending.back()];
      pending.pop_back();
      for_each_edge(face, [&](std::uint32_t from, std::uint32_t to) {
        reach_along(edge_key(from, to), true);
        reach_along(edge_key(to, from), false);
      });
    }
}

double polyhedron_volume(Points entry, const Coordinates& coordinates) {
  double volume = 0;
  Points first;
  for_each_listed_face(entry, [&](Points face) {
    if (first.empty()) first = face;
    const auto at = [&](std::size_t i) { return coordinates[face[i]] - coordinates[first[0]]; };
    for (std::size_t i = 2; i < face.size(); ++i) volume += dot(at(0), cross(at(i - 1), at(i)));
  });
  return volume;
}

}  // namespace weft::listed
