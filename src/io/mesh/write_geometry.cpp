#include "io/mesh/write_geometry.h"

#include "core/error.h"
#include "io/mesh/arrays.h"
#include "io/mesh/geometry_formats.h"
#include "io/volume/file_names.h"

namespace weft {
namespace {

using Writer = void (*)(const WorldGeometry&, OutputFile&);

Writer writer_for(const std::string& path) {
  if (has_extension(path, ".vtp")) return write_vtp;
  if (has_extension(path, ".ply")) return write_ply;
  if (has_extension(path, ".stl")) return write_stl;
  if (has_extension(path, ".obj")) return write_obj;
  fail_usage("cannot write geometry to {}\n  Name a .vtp, .ply, .stl or .obj file.", path);
}

}  // namespace

void write_rows(OutputFile& file, std::size_t count,
                const std::function<void(std::size_t, std::string&)>& append) {
  constexpr std::size_t rows_a_task = 8192;
  std::vector<std::string> tasks(std::size_t{4} * thread_count());
  for (std::size_t first = 0; first < count; first += tasks.size() * rows_a_task) {
    for_each_task(tasks.size(), [&](std::size_t task) {
      // Taken out, because neighbouring strings share a cache line.
      std::string bytes = std::move(tasks[task]);
      bytes.clear();
      const std::size_t begin = first + task * rows_a_task;
      for (std::size_t row = begin; row < std::min(count, begin + rows_a_task); ++row)
        append(row, bytes);
      tasks[task] = std::move(bytes);
    });
    for (const std::string& bytes : tasks) file.write(bytes);
  }
}

void check_geometry_path(const std::string& path) {
  writer_for(path);
  OutputFile::check_writable(path);
}

void write_geometry(std::span<const std::vector<Mesh>> layers, const std::string& path) {
  const Writer write = writer_for(path);
  OutputFile file(path);
  const WorldGeometry geometry = join_layers(layers, path);
  if (write == write_stl && !(geometry.lines.empty() && geometry.points.empty()))
    fail(
        "cannot write {}: STL holds only triangles, and there are lines or points\n"
        "  Write .vtp, .ply or .obj instead.",
        path);
  write(geometry, file);
  file.commit();
}

}  // namespace weft
