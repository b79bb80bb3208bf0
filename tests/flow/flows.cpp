#include "flows.h"

#include <fmt/format.h>

#include <cstring>

namespace weft::test {
namespace {

using List = std::vector<int>;

/// Legacy VTK.
class FlowWriter {
 public:
  explicit FlowWriter(const FlowFile& flow)
      : flow_(flow), n_(flow.side), layers_(flow.cells >= Cells::image ? 1 : n_ + 1) {
    const bool is_grid = flow.cells == Cells::grid || flow.cells == Cells::image;
    for (int k = 0; k < layers_; ++k)
      for (int j = 0; j <= n_; ++j)
        for (int i = 0; i <= n_; ++i) {
          const auto place = [&](int index, int salt) {
            const bool moves = !is_grid && index % n_ != 0;
            return (2 * index + (moves ? 0.3 * std::sin(salt * (i + 3.1 * j + 7.3 * k + 1)) : 0)) /
                       n_ -
                   1;
          };
          points_.push_back({place(i, 2), place(j, 3), layers_ > 1 ? place(k, 5) : 0});
        }
    const Vec3 origin = placed(points_[0]);
    const std::string dimensions = fmt::format("DIMENSIONS {0} {0} {1}\n", n_ + 1, layers_);
    if (is_grid)
      text_ = fmt::format("STRUCTURED_POINTS\n{0}ORIGIN {1} {2} {3}\nSPACING {4} {4} {4}\n",
                          dimensions, origin.x, origin.y, origin.z, 2 * flow.scale / n_);
    else if (flow.cells == Cells::curvilinear)
      text_ = "STRUCTURED_GRID\n" + dimensions + points();
    else
      list_cells();
  }

  [[nodiscard]] std::string text() const {
    std::string vectors, scalars;
    for (const Vec3& p : points_) {
      const Vec3 v = flow_.velocity(p) * flow_.scale;
      vectors += fmt::format("{} {} {}\n", v.x, v.y, v.z);
      scalars += fmt::format("{}\n", p.x + 2 * p.y);
    }
    return fmt::format(
        "# vtk DataFile Version 3.0\nflow\nASCII\nDATASET {}POINT_DATA {}\nVECTORS U double\n{}"
        "SCALARS s float\nLOOKUP_TABLE default\n{}",
        text_, points_.size(), vectors, scalars);
  }

 private:
  [[nodiscard]] Vec3 placed(const Vec3& p) const { return p * flow_.scale + flow_.shift; }
  [[nodiscard]] int at(int i, int j, int k) const { return (k * (n_ + 1) + j) * (n_ + 1) + i; }

  [[nodiscard]] std::string points() const {
    std::string text = fmt::format("POINTS {} double\n", points_.size());
    for (const Vec3& p : points_) text += fmt::format("{}\n", fmt::join(to_array(placed(p)), " "));
    return text;
  }

  void add(int type, const List& numbers) {
    cells_.insert(flow_.reversed ? 0 : cells_.size(),
                  fmt::format("{} {}\n", numbers.size(), fmt::join(numbers, " ")));
    numbers_ += numbers.size() + 1;
    types_.insert(flow_.reversed ? types_.begin() : types_.end(), type);
  }

  /// Of two layers of cubes, with a face for each or one for both.
  void add_polyhedron(const List& low, bool joins_faces) {
    const int up = at(0, 0, 1);
    List stream{joins_faces ? 6 : 10, 4, low[3], low[2], low[1], low[0], 4};
    for (const int point : low) stream.push_back(point + 2 * up);
    for (int edge = 0; edge < 4; ++edge) {
      const int a = low[edge], b = low[(edge + 1) % 4];
      const List faces =
          joins_faces ? List{6, a, b, b + up, b + 2 * up, a + 2 * up, a + up}
                      : List{4, a, b, b + up, a + up, 4, a + up, b + up, b + 2 * up, a + 2 * up};
      stream.insert(stream.end(), faces.begin(), faces.end());
    }
    add(42, stream);
  }

  void add_cube(int i, int j, int k) {
    const List low{at(i, j, k), at(i + 1, j, k), at(i + 1, j + 1, k), at(i, j + 1, k)};
    const int a = low[0], b = low[1], c = low[2], d = low[3], up = at(0, 0, 1),
              kind = (i + 2 * j) % 4;
    if (flow_.cells == Cells::polygons) {
      if (kind != 0) return add(9, low);
      add(5, {a, b, c}), add(5, {a, c, d});
    } else if (flow_.cells == Cells::tetrahedra) {
      const List ring{b, c, d, d + up, a + up, b + up, b};
      for (int edge = 0; edge < 6; ++edge) add(10, {a, ring[edge], ring[edge + 1], c + up});
    } else if (flow_.cells == Cells::polyhedra || kind == 0) {
      if (k % 2 == 0) add_polyhedron(low, flow_.cells == Cells::polyhedra);
    } else if (kind == 1) {
      add(13, {a, c, b, a + up, c + up, b + up}), add(13, {a, d, c, a + up, d + up, c + up});
    } else if (kind == 2) {
      const int apex = static_cast<int>(points_.size());
      points_.push_back((points_[a] + points_[c + up]) * 0.5);
      add(14, {a, b, c, d, apex}), add(14, {d + up, c + up, b + up, a + up, apex});
      for (int edge = 0; edge < 4; ++edge)
        add(14, {low[edge], low[edge] + up, low[(edge + 1) % 4] + up, low[(edge + 1) % 4], apex});
    } else {
      add(12, {a, b, c, d, a + up, b + up, c + up, d + up});
    }
  }

  void list_cells() {
    for (int k = 0; k < std::max(layers_ - 1, 1); ++k)
      for (int j = 0; j < n_; ++j)
        for (int i = 0; i < n_; ++i) add_cube(i, j, k);
    text_ = fmt::format("UNSTRUCTURED_GRID\n{0}CELLS {1} {2}\n{3}CELL_TYPES {1}\n{4}\n", points(),
                        types_.size(), numbers_, cells_, fmt::join(types_, "\n"));
  }

  const FlowFile& flow_;
  int n_, layers_;
  std::vector<Vec3> points_;
  std::string text_, cells_;
  std::size_t numbers_ = 0;
  List types_;
};

std::string attribute(const std::string& file, std::size_t tag, const std::string& name) {
  const std::size_t start = file.find(name + "=\"", tag) + name.size() + 2;
  return file.substr(start, file.find('"', start) - start);
}

/// The arrays within an element of a .vtp file.
std::map<std::string, std::vector<double>> arrays_in(const std::string& file,
                                                     const std::string& element) {
  const std::size_t data = file.find("\n_") + 2, end = file.find("</" + element + ">");
  std::map<std::string, std::vector<double>> arrays;
  for (std::size_t tag = file.find("<" + element);
       end < data && (tag = file.find("<DataArray", tag + 1)) < end;) {
    const char* from = file.data() + data + std::stoul(attribute(file, tag, "offset"));
    std::uint64_t bytes = 0;
    std::memcpy(&bytes, from, sizeof bytes);
    const auto read = [&]<class T>(T) {
      std::vector<T> values(bytes / sizeof(T));
      std::memcpy(values.data(), from + sizeof bytes, bytes);
      return std::vector<double>(values.begin(), values.end());
    };
    const std::string type = attribute(file, tag, "type");
    arrays[attribute(file, tag, "Name")] = type == "Float64"   ? read(0.0)
                                           : type == "Float32" ? read(0.F)
                                                               : read(0);
  }
  return arrays;
}

}  // namespace

DataSpec write_flow(const Scratch& scratch, const FlowFile& flow, const std::string& name) {
  return {scratch.write(name, FlowWriter(flow).text())};
}

DataSpec write_flows(const Scratch& scratch, const std::vector<FlowFile>& steps) {
  std::vector<std::string> files;
  for (const FlowFile& step : steps) {
    const std::string name = fmt::format("step{}.vtk", files.size());
    std::ignore = write_flow(scratch, step, name);
    files.push_back(fmt::format(R"({{"name": "{}", "time": {}}})", name, files.size()));
  }
  return {scratch.write(
      "flow.vtk.series",
      fmt::format(R"({{"file-series-version": "1.0", "files": [{}]}})", fmt::join(files, ",")))};
}

Vec3 chaos(const Vec3& p) {
  const Vec3 q = p * 4.0;
  return Vec3{1.7 * std::sin(q.z) + std::cos(q.y), 1.4 * std::sin(q.x) + 1.7 * std::cos(q.z),
              std::sin(q.y) + 1.4 * std::cos(q.x)} *
             0.25 -
         p * 0.3;
}

Layer lines_from(const std::vector<Triple>& seeds, double duration) {
  return {.type = LayerType::streamlines,
          .seeds = {.shape = Seeds::Shape::points, .points = seeds},
          .duration = duration};
}

std::vector<Line> extract_lines(const Scene& scene, Device device, int ranks) {
  const Scratch scratch;
  const std::string path = scratch.path("lines.vtp");
  run_on_threads(ranks, [&](Communicator& group) {
    Renderer(group, options_for(device)).extract(scene, path);
  });
  const std::string file = read_file(path);
  const std::vector<double> places = arrays_in(file, "Points")["Points"];
  const auto fields = arrays_in(file, "PointData");
  auto cells = arrays_in(file, "Lines");
  std::vector<Line> lines;
  std::size_t corner = 0;
  for (const double end : cells["offsets"])
    for (Line& line = lines.emplace_back(); static_cast<double>(corner) < end; ++corner) {
      const auto point = static_cast<std::size_t>(cells["connectivity"][corner]);
      line.points.push_back({places[3 * point], places[3 * point + 1], places[3 * point + 2]});
      for (const auto& [name, values] : fields) {
        const std::size_t width = 3 * values.size() / places.size();
        std::copy_n(&values[point * width], width, std::back_inserter(line.fields[name]));
      }
    }
  return lines;
}

}  // namespace weft::test
