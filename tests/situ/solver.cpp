#include "situ/solver.h"

#include <algorithm>
#include <cmath>
#include <cstring>

#include "core/error.h"

namespace weft::test {
namespace {

const Index3 flow_cells = flow_points - Index3{1, 1, 1};

double place(Form form, const Index3& index, int axis) {
  const Vec3 at = vector_cast<double>(index);
  if (form == Form::regular) return 1 + 0.5 * at[axis];
  return at[axis] + 0.03125 * at[axis] * at[form == Form::rectilinear ? axis : (axis + 1) % 3];
}

double hill(const Index3& index, int /*component*/) {
  const Vec3 at = vector_cast<double>(index);
  return static_cast<float>(50 + 25 * std::sin(0.6 * at.x) * std::cos(0.5 * at.y) +
                            20 * std::sin(0.7 * at.z));
}

double swirl(const Index3& at, int component) {
  return 0.25 * static_cast<double>(Index3{5 - at.y, at.x - 6, 1}[component]);
}

double label(const Index3& at, int /*component*/) {
  return static_cast<double>(3 * at.x + 5 * at.y - 7 * at.z);
}

void for_each_in(const Box& box, const std::function<void(const Index3&)>& use) {
  for (Index3 at = box.low; at.z < box.high.z; ++at.z)
    for (at.y = box.low.y; at.y < box.high.y; ++at.y)
      for (at.x = box.low.x; at.x < box.high.x; ++at.x) use(at);
}

bool is_in(const Box& box, const Index3& at) {
  return !Box{at, at + Index3{1, 1, 1}}.within(box).empty();
}

std::string data_array(const char* name, const char* type, const Index3& size, int components,
                       const std::function<double(const Index3&, int)>& value) {
  std::string text =
      fmt::format(R"(<DataArray Name="{}" type="{}" NumberOfComponents="{}" format="ascii">)", name,
                  type, components);
  for_each_in({{0, 0, 0}, size}, [&](const Index3& at) {
    for (int i = 0; i < components; ++i) text += fmt::format("{} ", value(at, i));
  });
  return text + "</DataArray>";
}

}  // namespace

std::string write_flow(const Scratch& scratch, Form form) {
  const bool regular = form == Form::regular;
  const std::string points =
      data_array("", "Float64", flow_points, 3, std::bind_front(place, form));
  return scratch.write(
      regular ? "flow.vti" : "flow.vts",
      fmt::format(R"(<VTKFile type="{0}"><{0} WholeExtent="{1}" Origin="1 1 1" Spacing=".5 .5 .5">
        <Piece Extent="{1}"><PointData>{2}{3}</PointData><CellData>{4}</CellData>{5}</Piece></{0}></VTKFile>)",
                  regular ? "ImageData" : "StructuredGrid",
                  fmt::format("0 {} 0 {} 0 {}", flow_cells.x, flow_cells.y, flow_cells.z),
                  data_array("f", "Float32", flow_points, 1, hill),
                  data_array("U", "Float64", flow_points, 3, swirl),
                  data_array("c", "Int16", flow_cells, 1, label),
                  regular ? "" : "<Points>" + points + "</Points>"));
}

Solver::Solver(const Communicator& ranks, Form form, unsigned seed, Memory memory)
    : form_(form), memory_(memory), random_(seed) {
  if (form == Form::regular)
    held_ = HeldGrid{{flow_points.x, flow_points.y, flow_points.z}, {1, 1, 1}, {0.5, 0.5, 0.5}};
  else
    held_ = HeldCells();
  // With an even seed, each rank has one box at most.
  std::vector<Box> boxes{{{0, 0, 0}, flow_cells}};
  for (int cuts = seed % 2 ? 6 : ranks.size() - 1; cuts > 0; --cuts) {
    Box& box = boxes[below(static_cast<int>(boxes.size()))];
    const int axis = below(3);
    if (box.size()[axis] < 2) continue;
    Box above = box;
    box.high[axis] = above.low[axis] += 1 + below(static_cast<int>(box.size()[axis]) - 1);
    boxes.push_back(above);
  }
  std::ranges::shuffle(boxes, random_);
  std::erase_if(boxes, [&, next = 0](const Box&) mutable {
    return (seed % 2 ? below(ranks.size()) : next++) != ranks.rank();
  });
  for (const Box& box : boxes) add_block(box);
}

template <class T>
HeldArray Solver::lay_out(const Box& box, int components, const Value& value, bool as_list) {
  // Axes 0 to 2, and 3 for the components, from the fastest to the slowest.
  std::array order{3, 0, 1, 2};
  const int style = below(4);
  if (style > 0 && !as_list) std::ranges::shuffle(order, random_);
  if (style > 1 && as_list) order = {0, 1, 2, 3};
  const std::array<std::int64_t, 4> sizes{box.size().x, box.size().y, box.size().z, components};
  std::array<std::ptrdiff_t, 4> strides{};
  std::ptrdiff_t bytes = sizeof(T) + (style == 3 ? 3 : 0), first = 0;
  for (const int axis : order) {
    const bool backwards = style == 2 && !as_list && below(2) == 0;
    strides[axis] = backwards ? -bytes : bytes;
    if (backwards) first += bytes * (sizes[axis] - 1);
    bytes *= sizes[axis] + (style > 1 && !as_list ? below(2) : 0);
  }
  Buffer<std::byte>& array = arrays_.emplace_back(bytes);
  array.fill_bytes(0x7e);
  for_each_in(box, [&](const Index3& at) {
    for (int i = 0; i < components; ++i) {
      const auto number = static_cast<T>(value(at, i));
      const std::ptrdiff_t offset = dot(at - box.low, Index3{strides[0], strides[1], strides[2]});
      std::memcpy(&array[first + offset + i * strides[3]], &number, sizeof number);
    }
  });
  if (memory_ == Memory::gpu) array.move_to(Device::cuda);
  HeldArray held{array.data() + first, scalar_type<T>(), components};
  held.memory = memory_;
  if (style == 0) return held;
  held.strides = {strides[0], strides[1], strides[2]};
  if (below(2) == 0) {
    held.component_stride = strides[3];
    return held;
  }
  for (int i = 0; i < components; ++i)
    held.separate.push_back(array.data() + first + i * strides[3]);
  held.data = nullptr;
  return held;
}

void Solver::add_block(const Box& own) {
  const bool listed = form_ == Form::listed, flagged = listed || below(2) == 0;
  const int ghosts = below(3);
  const Box cells = own.grown(ghosts, ghosts), points = cells.grown(0, 1);
  const auto within = [](const Box& box, const Value& value) {
    return [=](const Index3& at, int i) { return is_in(box, at) ? value(at, i) : 9999; };
  };
  BlockValues values{{{"f", lay_out<float>(points, 1, within(own.grown(0, 1), hill), listed)},
                      {"U", lay_out<double>(points, 3, within(own.grown(0, 1), swirl), listed)},
                      {"c", lay_out<std::int16_t>(cells, 1, within(own, label), listed), true}}};
  GhostLayers layers{};
  if (flagged)
    values.ghost_cells =
        lay_out<std::int16_t>(cells, 1, within(own, [](auto, int) { return 0; }), listed);
  else
    layers.fill(ghosts);
  const Extent3 size{points.size().x, points.size().y, points.size().z};
  if (auto* grid = std::get_if<HeldGrid>(&held_)) {
    grid->blocks.push_back({values, {points.low.x, points.low.y, points.low.z}, size, layers});
    return;
  }

  CellBlock& block = std::get<HeldCells>(held_).blocks.emplace_back(CellBlock{values});
  for (int axis = 0; form_ == Form::rectilinear && axis < 3; ++axis)
    block.axes[axis] = lay_out<double>(
        {{points.low[axis], 0, 0}, {points.high[axis], 1, 1}}, 1,
        [&](const Index3& at, int) { return place(form_, at, 0); }, true);
  if (form_ != Form::rectilinear)
    block.coordinates = lay_out<double>(points, 3, std::bind_front(place, form_), listed);
  if (!listed) {
    block.points = size;
    block.ghost_layers = layers;
    return;
  }
  block.point_count = points.count();
  block.cell_count = cells.count();
  block.index_base = below(2);
  block.corners = lay_out<std::int16_t>(
      cells, 8,
      [&](const Index3& at, int i) {
        return block.index_base + points.offset(at + Index3{(i + 1) / 2 % 2, i / 2 % 2, i / 4});
      },
      true);
}

Scene scene_of(const std::string& path, const std::string& layers) {
  return scene_from_json(fmt::format(R"({{"data": "{}", "size": [96, 72], "samples": 1,
    "annotations": false, "layers": [{}]}})",
                                     path, layers));
}

Image image_of(const Picture& picture) {
  return {picture.width, picture.height, {picture.pixels.begin(), picture.pixels.end()}};
}

}  // namespace weft::test
