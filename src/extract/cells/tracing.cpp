#include "extract/cells/tracing.h"

#include <algorithm>

#include "core/error.h"
#include "extract/cells/smoothing.h"

namespace weft {
namespace {

constexpr std::int64_t words_a_task = 128;
constexpr std::int64_t elements_a_task = 2048;

void check_fits(std::uint64_t count) {
  if (count >= no_index / 2)
    fail("a surface of cells is too large for one rank\n  Use more ranks.");
}

/// At least `count`, in whole huge pages: the small pages of a ragged end would take longer to get
/// than the values do to work out.
template <class T>
Buffer<T> scratch(Device device, std::size_t count) {
  constexpr std::size_t page = memory::huge_page / sizeof(T);
  return {device, count < page / 2 ? count : (count + page - 1) / page * page};
}

template <class T>
Buffer<T> zeroed_scratch(Device device, std::size_t count) {
  Buffer<T> made = scratch<T>(device, count);
  memory::fill(made.on_gpu(), made.data(), 0, count * sizeof(T));
  return made;
}

/// On a CPU few, so that each owns most of the sums that it adds to.
Stints stints_for(Device device, std::uint32_t elements, std::uint32_t sums) {
  const std::int64_t few =
      std::min<std::int64_t>(2 * thread_count(), elements / elements_a_task + 1);
  return {device == Device::cuda ? elements : static_cast<std::uint32_t>(few), elements, sums};
}

Field field_like(Device device, const Field& field, std::size_t elements) {
  return {field.info, Buffer<std::byte>(device, elements * field.info.bytes_per_element())};
}

}  // namespace

CutTrace::CutTrace(Device device, Tracing tracing)
    : device_(device),
      level_(tracing.level),
      groups_{tracing.faces, tracing.level.values != nullptr} {
  find_segments(tracing);
  find_vertices();
}

void CutTrace::find_segments(Tracing tracing) {
  const FacesView& faces = tracing.faces;
  if (tracing.outline != Outline::none)
    check_fits((std::uint64_t{faces.cell_count} + faces.count) / 2);
  const std::int64_t words = words_for(faces.count);
  Buffer<std::uint64_t> face_bits(device_, words);
  auto word_segments = zeroed<std::uint64_t>(device_, words);
  tracing.face_bits = face_bits.data();
  tracing.word_segments = word_segments.data();
  auto any_shown = zeroed<std::uint32_t>(device_, 1);
  launch(device_, MarkFacesJob{tracing, any_shown.data()}, words, words_a_task);

  IndexSet groups(device_, faces.cell_count + (any_shown.fetch(0) ? faces.count : 0));
  tracing.groups = groups.bits();
  const std::uint64_t ends = 2 * exclusive_scan(word_segments);
  check_fits(ends);
  end_count_ = ends;
  ends_ = scratch<Crossing>(device_, ends);
  seats_ = scratch<Seat>(device_, ends);
  auto first_rim_end = zeroed<std::uint32_t>(device_, 1);
  const int together = TraceFacesJob::words_an_item(lane_count(device_));
  launch(device_, TraceFacesJob{tracing, {ends_.data(), seats_.data()}, first_rim_end.data()},
         (words + together - 1) / together, words_a_task / together + 1);
  rim_ =
      Buffer<std::uint32_t>(device_, ends - std::min<std::uint64_t>(~first_rim_end.fetch(0), ends));

  const Stints stints = stints_for(device_, end_count_, groups.close(device_));
  auto taken = zeroed_scratch<SplitSum<std::uint32_t>>(device_, stints.sums);
  launch(device_, TakeSeatsJob{stints, groups.bits(), seats_.data(), taken.data()}, stints.count);
  group_numbers_ = Buffer<std::uint32_t>(device_, stints.sums);
  group_starts_ = zeroed<std::uint32_t>(device_, stints.sums + 1);
  launch(device_,
         SizeGroupsJob{faces, groups_.curved, groups.bits(), taken.data(), group_starts_.data(),
                       group_numbers_.data()},
         groups.word_count(), 16 * words_a_task);
  link_count_ = exclusive_scan(group_starts_);
  groups_.numbers = group_numbers_.data();
  groups_.starts = group_starts_.data();
}

void CutTrace::find_vertices() {
  // An edge of a solid cell has two faces or more, so this is half full at most.
  const std::uint32_t slot_count = groups_.faces.solid ? 2 * end_count_ : end_count_;
  auto slots = zeroed_scratch<std::uint32_t>(device_, slot_count);
  firsts_ = scratch<std::uint32_t>(device_, end_count_);
  vertices_ = IndexSet(device_, end_count_);
  const EndTable table{ends_.data(), end_count_,     slots.data(),
                       slot_count,   firsts_.data(), vertices_.bits()};
  launch(device_, EnterEndsJob{table}, vertices_.word_count(), words_a_task);
  launch(device_, FindFirstEndsJob{table}, vertices_.word_count(), words_a_task);
  vertex_count_ = vertices_.close(device_);
}

void CutTrace::blend(const float* from, int components, float* to) {
  const VertexEnds at{groups_.faces.positions, level_, ends_.data(), vertices_.bits(),
                      vertices_.word_count()};
  launch(device_, BlendPointsJob{at, from, components, to}, vertices_.word_count(), words_a_task);
}

std::array<std::uint64_t, 3> CutTrace::chain(const Vec3f* vertices, std::uint32_t first_vertex) {
  links_ = (groups_.curved ? scratch<Link> : zeroed_scratch<Link>)(device_, link_count_);
  first_vertex_ = first_vertex;
  groups_.links = links_.data();
  groups_.vertices = vertices;
  launch(device_,
         SeatLinksJob{groups_, seats_.data(), firsts_.data(), vertices_.bits(), first_vertex,
                      static_cast<std::uint32_t>(end_count_ - rim_.size()), rim_.data()},
         end_count_ / 2, elements_a_task);
  seats_ = {};
  firsts_ = {};

  const int kinds = groups_.faces.solid ? 3 : 1;
  for (int kind = 0; kind < kinds; ++kind)
    primitive_starts_[kind] = zeroed<std::uint32_t>(device_, group_starts_.size());
  groups_.triangles = primitive_starts_[0].data();
  groups_.lines = primitive_starts_[1].data();
  groups_.points = primitive_starts_[2].data();
  launch(device_, ChainLinksJob{groups_}, std::ssize(group_numbers_), elements_a_task);
  std::array<std::uint64_t, 3> counts{};
  for (int kind = 0; kind < kinds; ++kind) counts[kind] = exclusive_scan(primitive_starts_[kind]);
  return counts;
}

void CutTrace::fill(const std::array<PrimitiveOutput, 3>& outputs, std::uint8_t* edge_flags,
                    SplitSum<NormalSum>* normal_sums) {
  const Stints stints = stints_for(device_, group_numbers_.size(), vertex_count_);
  launch(device_,
         FillPrimitivesJob{stints, first_vertex_, groups_, outputs[0], outputs[1], outputs[2],
                           edge_flags, normal_sums},
         stints.count);
  links_ = {};
}

namespace {

void blend_all(std::span<CutTrace> traces, const void* from, int components, void* to) {
  auto* next = static_cast<float*>(to);
  for (CutTrace& trace : traces) {
    trace.blend(static_cast<const float*>(from), components, next);
    next += std::size_t{trace.vertex_count()} * components;
  }
}

/// Returns each primitive's group, if that is wanted.
Buffer<std::uint32_t> add_primitives(Device device, std::span<CutTrace> traces, bool with_groups,
                                     SplitSum<NormalSum>* normal_sums, Mesh& mesh) {
  std::vector<std::array<std::uint64_t, 3>> counts;
  std::array<std::uint64_t, 3> totals{};
  std::uint32_t first_vertex = 0;
  for (CutTrace& trace : traces) {
    counts.push_back(trace.chain(mesh.positions.data(), first_vertex));
    for (int kind = 0; kind < 3; ++kind) totals[kind] += counts.back()[kind];
    first_vertex += trace.vertex_count();
  }

  Buffer<std::uint32_t> groups(device, with_groups ? totals[0] + totals[1] + totals[2] : 0);
  const std::array indices{&mesh.triangles, &mesh.lines, &mesh.points};
  std::array<PrimitiveOutput, 3> next{};
  for (std::uint64_t kind = 0, before = 0; kind < 3; before += totals[kind++]) {
    *indices[kind] = Buffer<std::uint32_t>(device, totals[kind] * (3 - kind));
    next[kind] = {indices[kind]->data(), groups.empty() ? nullptr : groups.data() + before};
  }
  mesh.edge_flags = Buffer<std::uint8_t>(device, totals[0]);
  std::uint8_t* edge_flags = mesh.edge_flags.data();
  for (std::size_t i = 0; i < traces.size(); ++i) {
    traces[i].fill(next, edge_flags, normal_sums);
    edge_flags += counts[i][0];
    for (int kind = 0; kind < 3; ++kind) {
      next[kind].indices += counts[i][kind] * (3 - kind);
      if (with_groups) next[kind].groups += counts[i][kind];
    }
  }
  return groups;
}

}  // namespace

Mesh assemble(Device device, const ChosenCells& cells, std::span<CutTrace> traces,
              Communicator* smoothing, CarriedValues carried) {
  std::int64_t vertices = 0;
  for (const CutTrace& trace : traces) vertices += trace.vertex_count();
  check_fits(vertices);
  Mesh mesh;
  mesh.to_world = cells.mesh.to_world;
  mesh.positions = Buffer<Vec3f>(device, vertices);
  blend_all(traces, cells.mesh.positions.data(), 3, mesh.positions.data());

  const auto is_flat = [](const CellValues* field) {
    return field->values.info.association == Association::cell;
  };
  auto sums = zeroed_scratch<SplitSum<NormalSum>>(device, smoothing ? vertices : 0);
  const auto groups =
      add_primitives(device, traces, std::ranges::any_of(carried, is_flat), sums.data(), mesh);
  if (smoothing) {
    std::vector<std::uint32_t> rim;
    for (const CutTrace& trace : traces) std::ranges::copy(trace.rim(), std::back_inserter(rim));
    finish_normals(*smoothing, device, std::move(rim), std::move(sums), mesh);
  }
  for (const CellValues* field : carried) {
    const Field& from = field->values;
    Field& to = mesh.fields.emplace_back(
        field_like(device, from, is_flat(field) ? groups.size() : vertices));
    if (is_flat(field))
      launch(device,
             CarryGroupsJob{view_of(cells), groups.data(), from.as<float>(),
                            field->boundary.as<float>(), from.info.components, to.as<float>()},
             std::ssize(groups), elements_a_task);
    else
      blend_all(traces, from.values.data(), from.info.components, to.values.data());
  }
  return mesh;
}

}  // namespace weft
