#pragma once

#include <functional>
#include <string>

#include "io/mesh/world_geometry.h"
#include "weft/output_file.h"

namespace weft {

void write_vtp(const WorldGeometry& geometry, OutputFile& file);
void write_ply(const WorldGeometry& geometry, OutputFile& file);
void write_stl(const WorldGeometry& geometry, OutputFile& file);
void write_obj(const WorldGeometry& geometry, OutputFile& file);

/// Writes `count` rows in order. Threads make them, each by `append(row, bytes)`.
void write_rows(OutputFile& file, std::size_t count,
                const std::function<void(std::size_t, std::string&)>& append);

template <class T>
void append_binary(std::string& bytes, const T& value) {
  bytes.append(reinterpret_cast<const char*>(&value), sizeof(T));
}

}  // namespace weft
