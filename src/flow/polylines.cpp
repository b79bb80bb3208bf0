#include "flow/polylines.h"

#include <algorithm>
#include <numeric>

#include "core/parallel.h"

namespace weft::flow {
namespace {

std::uint32_t first_seed_of(int rank, int ranks, std::size_t seeds) {
  return (rank * seeds + ranks - 1) / ranks;
}

/// Collective. Sends each stretch to the rank that gets its line. That happens once, at the end.
std::vector<Stretches> sent_home(Communicator& ranks, std::vector<Stretches> mine,
                                 std::size_t seeds, std::span<const int> widths) {
  if (ranks.size() == 1) return mine;
  const auto rank_of = [&](const Stretch& stretch) {
    return static_cast<int>(std::size_t{stretch.seed} * ranks.size() / seeds);
  };
  std::vector<int> homes;
  for (const Stretches& part : mine)
    for (const Stretch& stretch : part.list) homes.push_back(rank_of(stretch));
  const Vicinity partners = Vicinity::of_addressees(ranks, std::move(homes));
  const auto home_of = [&](const Stretch& stretch) { return partners.slot_of(rank_of(stretch)); };
  const auto trade = [&]<class T>(int width, const auto& source, T) {
    std::vector<std::vector<T>> lists(partners.slots());
    for (const Stretches& part : mine)
      for (const Stretch& stretch : part.list) {
        const T* first = source(part).data() + std::size_t{stretch.offset} * width;
        std::vector<T>& list = lists[home_of(stretch)];
        list.insert(list.end(), first, first + std::size_t{stretch.count} * width);
      }
    return partners.trade(std::move(lists));
  };

  std::vector<std::vector<Stretch>> lists(partners.slots());
  for (const Stretches& part : mine)
    for (Stretch stretch : part.list) {
      std::vector<Stretch>& list = lists[home_of(stretch)];
      stretch.offset = list.empty() ? 0 : list.back().offset + list.back().count;
      list.push_back(stretch);
    }
  lists = partners.trade(std::move(lists));
  const auto vertices = trade(
      1, [](const Stretches& part) { return part.vertices.span(); }, Vertex{});
  std::vector<Stretches> home(partners.slots());
  for (std::size_t slot = 0; slot < home.size(); ++slot)
    home[slot] = {std::move(lists[slot]), to_buffer(vertices[slot])};
  for (std::size_t field = 0; field < widths.size(); ++field) {
    const auto values = trade(
        widths[field], [&](const Stretches& part) { return part.fields[field].span(); }, 0.F);
    for (std::size_t slot = 0; slot < home.size(); ++slot)
      home[slot].fields.push_back(to_buffer(values[slot]));
  }
  return home;
}

/// For each of `count` seeds from `first` on: the vertices that it has, itself among them.
std::vector<std::uint32_t> lengths_of(std::span<const Stretches> parts, std::uint32_t first,
                                      std::size_t count) {
  std::vector<std::uint32_t> lengths(count);
  for (const Stretches& part : parts)
    for (const Stretch& stretch : part.list) lengths[stretch.seed - first] += stretch.count;
  return lengths;
}

/// Copies a stretch to the vertices `to`, `to + stride` and so on.
void copy_stretch(const Stretches& part, const Stretch& stretch, std::int64_t to, int stride,
                  float time_sign, std::span<const Column> columns, Mesh& mesh) {
  const auto copy = [&]<class T>(T* values, const auto& value_of) {
    for (std::int64_t i = 0; i < stretch.count; ++i)
      values[to + i * stride] = value_of(part.vertices[stretch.offset + i]);
  };
  copy(mesh.positions.data(), [](const Vertex& vertex) { return vertex.position; });
  auto carried = part.fields.begin();
  for (std::size_t column = 0; column < columns.size(); ++column) {
    Field& field = mesh.fields[column];
    if (columns[column].source == Column::Source::velocity) {
      copy(field.as<Vec3f>(), [](const Vertex& vertex) { return vertex.velocity; });
    } else if (columns[column].source == Column::Source::time) {
      copy(field.as<float>(), [&](const Vertex& vertex) { return vertex.time * time_sign + 0.F; });
    } else {
      const std::int64_t width = columns[column].components;
      const float* from = carried++->data() + stretch.offset * width;
      for (std::int64_t i = 0; i < stretch.count; ++i)
        std::copy_n(from + i * width, width, field.as<float>() + (to + i * stride) * width);
    }
  }
}

/// Fills a line of two vertices that has only its first, or not even that.
void complete(const Vec3& seed, std::uint32_t first, bool is_outside,
              std::span<const Column> columns, Mesh& mesh) {
  if (is_outside) mesh.positions[first] = vector_cast<float>(mesh.to_world.inverse().point(seed));
  mesh.positions[first + 1] = mesh.positions[first];
  for (std::size_t column = 0; column < columns.size(); ++column) {
    const int width = columns[column].components;
    float* values = mesh.fields[column].as<float>() + std::size_t{first} * width;
    if (is_outside)
      std::fill_n(values, width, columns[column].source == Column::Source::time ? 0 : NAN);
    std::copy_n(values, width, values + width);
  }
}

void add_segments(Polylines& lines, FreshMemory& memory) {
  const std::vector<std::uint32_t>& starts = lines.starts;
  std::vector<std::uint32_t> first_segments{0};
  for (std::size_t line = 0; line + 1 < starts.size(); ++line)
    first_segments.push_back(first_segments.back() + std::max(starts[line + 1] - starts[line], 1U) -
                             1);
  lines.mesh.lines = memory.buffer<std::uint32_t>(2 * std::size_t{first_segments.back()});
  parallel_for(std::ssize(starts) - 1, 64, [&](std::int64_t line, std::int64_t end) {
    for (; line < end; ++line) {
      std::uint32_t* ends = lines.mesh.lines.data() + 2 * std::size_t{first_segments[line]};
      for (std::uint32_t vertex = starts[line] + 1; vertex < starts[line + 1]; ++vertex)
        *ends++ = vertex - 1, *ends++ = vertex;
    }
  });
}

}  // namespace

Polylines join_lines(const Domain& domain, std::span<const Vec3> seeds, Traces traces,
                     bool both_ways, std::span<const Column> columns, bool keeps_empty) {
  Communicator& ranks = domain.ranks();
  std::vector<int> widths;
  for (const Column& column : columns)
    if (column.source == Column::Source::carried) widths.push_back(column.components);
  auto forward = sent_home(ranks, std::move(traces.forward), seeds.size(), widths);
  auto backward = sent_home(ranks, std::move(traces.backward), seeds.size(), widths);

  const std::uint32_t first = first_seed_of(ranks.rank(), ranks.size(), seeds.size());
  const std::size_t count = first_seed_of(ranks.rank() + 1, ranks.size(), seeds.size()) - first;
  const auto ahead = lengths_of(forward, first, count), behind = lengths_of(backward, first, count);
  const auto length_of = [&](std::size_t line) {
    return ahead[line] + behind[line] - (ahead[line] > 0 && behind[line] > 0);
  };
  Polylines lines{.mesh = {domain.to_world()}, .first_seed = first, .starts = {0}};
  for (std::size_t line = 0; line < count; ++line)
    lines.starts.push_back(lines.starts.back() + (length_of(line) > 1 ? length_of(line)
                                                  : keeps_empty       ? 2
                                                                      : 0));
  Mesh& mesh = lines.mesh;
  FreshMemory memory(Device::scalar);
  mesh.positions = memory.buffer<Vec3f>(lines.starts.back());
  for (const Column& column : columns) {
    const FieldInfo info{column.name, Association::point, column.components};
    mesh.fields.push_back(
        {info, memory.buffer<std::byte>(lines.starts.back() * info.bytes_per_element())});
  }

  for (const bool is_backward : {true, false})
    for (const Stretches& part : is_backward ? backward : forward)
      parallel_for(std::ssize(part.list), 64, [&](std::int64_t i, std::int64_t end) {
        for (; i < end; ++i) {
          const Stretch& stretch = part.list[i];
          const std::size_t line = stretch.seed - first;
          if (lines.starts[line] == lines.starts[line + 1]) continue;
          const std::int64_t seed =
              lines.starts[line] + (both_ways ? std::max(behind[line], 1U) - 1 : 0);
          const int stride = is_backward && both_ways ? -1 : 1;
          copy_stretch(part, stretch, seed + stride * std::int64_t{stretch.first_step}, stride,
                       is_backward ? -1 : 1, columns, mesh);
        }
      });
  for (std::size_t line = 0; line < count && keeps_empty; ++line)
    if (length_of(line) < 2)
      complete(seeds[first + line], lines.starts[line], length_of(line) == 0, columns, mesh);
  forward.clear(), backward.clear();  // the segments can have their pages
  add_segments(lines, memory);
  return lines;
}

}  // namespace weft::flow
