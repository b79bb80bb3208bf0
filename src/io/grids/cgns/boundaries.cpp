#include "io/grids/cgns/boundaries.h"

#include "core/error.h"
#include "io/grids/cgns/elements.h"

namespace weft::grids {
namespace {

using Sizes = CgnsZone::Sizes;

/// The places that a boundary condition or section lists, or the two ends of their range.
struct Places {
  std::string location;
  std::vector<std::int32_t> indices;
  bool is_range = false;
};

Places places_of(const CgnsNode& node, int axes) {
  const std::string location = node.word_in("GridLocation", "Vertex");
  for (const std::string kind : {"Element", "Point"}) {
    const std::string at = kind == "Point" ? location : "FaceCenter";
    if (const auto range = node.find(kind + "Range")) return {at, range->integers(2 * axes), true};
    if (const auto list = node.find(kind + "List"))
      return {at, list->numbers<std::int32_t>().to_vector()};
  }
  return {location};
}

/// Calls `use(number)` for each place in an unstructured zone.
template <class Use>
void for_each_number(const Places& places, Use use) {
  if (!places.is_range) return void(std::ranges::for_each(places.indices, use));
  const auto [low, high] = std::ranges::minmax(places.indices);
  for (std::int64_t number = low; number <= high; ++number) use(number);
}

class StructuredSides {
 public:
  explicit StructuredSides(const CgnsZone& zone) : zone_(zone) {}

  void add(const CgnsNode& node) {
    const auto [location, indices, is_range] = places_of(node, zone_.axes);
    const std::size_t axes = zone_.axes;
    std::vector<Sizes> places(indices.size() / axes);
    for (std::size_t i = 0; i < places.size() * axes; ++i) {
      places[i / axes][i % axes] = std::int64_t{indices[i]} - 1;
      if (indices[i] < 1 || indices[i] > zone_.points[i % axes])
        node.reject(fmt::format("the index {} is outside the zone", indices[i]));
    }
    if (is_range) return add_range(places[0], places[1], location);
    if (location != "Vertex") {
      for (const Sizes& place : places) add_range(place, place, location);
      return;
    }
    std::vector<bool> listed(zone_.point_count());
    for (const Sizes& place : places) listed[offset(place, zone_.points)] = true;
    for (std::size_t axis = 0; axis < axes; ++axis)
      for (const std::int64_t end : {std::int64_t{0}, zone_.points[axis] - 1}) {
        Sizes low{}, high{zone_.points[0] - 1, zone_.points[1] - 1, zone_.points[2] - 1};
        low[axis] = high[axis] = end;
        add_plane(low, high, axis, listed);
      }
  }

  CellBuilder sides;
  std::vector<std::uint32_t> owners;

 private:
  static std::int64_t offset(const Sizes& at, const Sizes& size) {
    return (at[2] * size[1] + at[1]) * size[0] + at[0];
  }

  void add_range(Sizes low, Sizes high, const std::string& location) {
    const Sizes& last = location == "CellCenter" ? zone_.cells : zone_.points;
    int across = -1;
    for (int axis = zone_.axes - 1; axis >= 0; --axis) {
      if (low[axis] > high[axis]) std::swap(low[axis], high[axis]);
      const bool at_an_end = low[axis] == 0 || low[axis] == last[axis] - 1;
      // In a zone that is one cell thick, a range of faces is flat along that axis too.
      const bool spans_zone = location != "Vertex" && low[axis] == 0 && zone_.cells[axis] == 1;
      if (low[axis] == high[axis] && (across < 0 || (at_an_end && !spans_zone))) across = axis;
    }
    if (location.ends_with("FaceCenter") && location[0] >= 'I' && location[0] <= 'K')
      across = location[0] - 'I';
    if (across < 0 || across >= zone_.axes) return;
    if (location == "CellCenter" && low[across] > 0)
      low[across] = std::min(low[across] + 1, zone_.points[across] - 1);
    if (location != "Vertex")
      for (int axis = 0; axis < 3; ++axis)
        high[axis] = std::min(high[axis] + 1, zone_.points[axis] - 1);
    add_plane(low, high, across, {});
  }

  /// The sides between the points `low` and `high`, or those of them whose points are `listed`.
  void add_plane(const Sizes& low, const Sizes& high, int across, const std::vector<bool>& listed) {
    const int u = (across + 1) % 3, v = (across + 2) % 3;
    const std::int64_t du = u < zone_.axes, dv = v < zone_.axes;
    std::vector<std::int32_t> nodes;
    for (Sizes at = low; at[v] + dv <= high[v]; ++at[v])
      for (at[u] = low[u]; at[u] + du <= high[u]; ++at[u]) {
        nodes.clear();
        for (const auto& [along_u, along_v] : {std::pair{0, 0}, {1, 0}, {1, 1}, {0, 1}}) {
          if (along_u > du || along_v > dv) continue;
          Sizes corner = at;
          corner[u] += along_u;
          corner[v] += along_v;
          nodes.push_back(static_cast<std::int32_t>(offset(corner, zone_.points) + 1));
        }
        if (!listed.empty() && !std::ranges::all_of(nodes, [&](int n) { return listed[n - 1]; }))
          continue;
        if (at[across] == 0) std::ranges::reverse(nodes);
        sides.add_side(nodes);
        Sizes cell = at;
        cell[across] = std::min(cell[across], zone_.cells[across] - 1);
        owners.push_back(offset(cell, zone_.cells));
      }
  }

  const CgnsZone& zone_;
};

/// For each side, a cell that has all its points.
std::vector<std::uint32_t> find_owners(const CellList& sides, const CellList& cells) {
  constexpr std::uint32_t none = UINT32_MAX;
  // Chains of the sides that start at each point.
  std::vector<std::uint32_t> first(cells.point_count, none), next(sides.types.size(), none);
  for (std::uint32_t side = 0; side < next.size(); ++side)
    if (const auto points = entry_of(sides, side); !points.empty() && points[0] < first.size())
      next[side] = std::exchange(first[points[0]], side);

  std::vector<std::uint32_t> owners(next.size(), none), corners;
  const auto is_corner = [&](std::uint32_t p) { return std::ranges::count(corners, p) > 0; };
  for (std::uint32_t cell = 0; cell < cells.types.size(); ++cell) {
    const auto entry = entry_of(cells, cell);
    corners.clear();
    if (CellType(cells.types[cell]) != CellType::polyhedron)
      corners.assign(entry.begin(), entry.end());
    else
      for (auto face = entry.begin() + 1; face != entry.end(); face += *face + 1)
        corners.insert(corners.end(), face + 1, face + 1 + *face);
    for (const std::uint32_t point : corners)
      for (auto side = point < first.size() ? first[point] : none; side != none; side = next[side])
        if (owners[side] == none && std::ranges::all_of(entry_of(sides, side), is_corner))
          owners[side] = cell;
  }
  return owners;
}

class UnstructuredSides {
 public:
  UnstructuredSides(const CgnsNode& node, const CgnsZone& zone)
      : elements(node, zone.cell_dimensions), node_(node), zone_(zone) {}

  void add(const CgnsNode& node) {
    const Places places = places_of(node, 1);
    if (places.location == "Vertex") return add_on_points(node, places);
    for_each_number(places, [&](std::int64_t number) {
      const auto [type, nodes] = elements[number];
      if (dimension_of(type) < elements.cell_dimensions()) sides.add_side(nodes);
    });
  }

  const CgnsElements elements;
  CellBuilder sides;

 private:
  /// The sides whose points are all listed.
  void add_on_points(const CgnsNode& node, const Places& places) {
    std::vector<bool> listed(zone_.point_count() + 1);
    for_each_number(places, [&](std::int64_t number) {
      if (number < 1 || number >= std::ssize(listed))
        node.reject(fmt::format("the point {} is outside the zone", number));
      listed[number] = true;
    });
    const auto add_if_listed = [&](Numbers nodes) {
      if (std::ranges::all_of(nodes, [&](std::size_t n) { return n < listed.size() && listed[n]; }))
        sides.add_side(nodes);
    };
    if (elements.cell_dimensions() < 3)
      return elements.for_each([&](const CgnsElements::Element& element) {
        if (dimension_of(element.type) < elements.cell_dimensions()) add_if_listed(element.nodes);
      });

    if (!faces_)
      faces_ = faces_of(elements.cells(zone_.point_count()), zone_.read_points(node_, 0));
    std::vector<std::int32_t> nodes;
    for (std::size_t face = faces_->inner_count(); face < faces_->count(); ++face) {
      nodes.clear();
      for (std::uint32_t at = faces_->starts[face]; at < faces_->starts[face + 1]; ++at)
        nodes.push_back(static_cast<std::int32_t>(faces_->points[at] + 1));
      add_if_listed(nodes);
    }
  }

  const CgnsNode& node_;
  const CgnsZone& zone_;
  std::optional<CellFaces> faces_;
};

}  // namespace

CgnsSides read_sides(const CgnsNode& node, const CgnsZone& zone, const std::vector<int>& patches) {
  const auto collect = [&](auto& finder) {
    for (std::size_t i = 0; i < patches.size(); ++i) {
      finder.add(node[zone.boundaries[i].node]);
      finder.sides.end_patch(patches[i]);
    }
    return std::move(finder.sides).finish(node.place(), zone.point_count());
  };
  if (zone.structured) {
    StructuredSides finder(zone);
    return {collect(finder), std::move(finder.owners)};
  }
  UnstructuredSides finder(node, zone);
  CgnsSides found{collect(finder)};
  found.owners = find_owners(found.cells, finder.elements.cells(zone.point_count()));
  return found;
}

}  // namespace weft::grids
