#pragma once

// HemeLB's files, written from the description of the formats.

#include <algorithm>
#include <array>
#include <bit>
#include <cstdint>
#include <set>
#include <string>
#include <vector>

#include "support/deflated.h"

namespace weft::test {

using Site = std::array<int, 3>;

struct Xdr {
  std::string bytes;

  template <class T>
  Xdr& put(T value) {
    auto raw = std::bit_cast<std::array<char, sizeof(T)>>(value);
    if (std::endian::native == std::endian::little) std::ranges::reverse(raw);
    bytes.append(raw.data(), raw.size());
    return *this;
  }
  /// By the type codes of version 5.
  void put_as(int code, double value) {
    code == 0   ? put(static_cast<float>(value))
    : code == 1 ? put(value)
    : code < 4  ? put(static_cast<std::int32_t>(value))
                : put(static_cast<std::int64_t>(value));
  }
};

struct XtrField {
  std::string name;
  int components = 1;
  double (*value)(const Site&, int component, int step) = nullptr;
  int code = 0;                 ///< Version 5 only.
  std::vector<double> offsets;  ///< Version 4 has one at most, and earlier ones none.
};

struct XtrFile {
  std::vector<Site> sites;
  std::vector<XtrField> fields;
  std::vector<int> steps{100};
  int version = 5;
  double voxel_size = 1;
  std::array<double, 3> origin{};

  [[nodiscard]] std::string header() const {
    Xdr names, out;
    for (const XtrField& field : fields) {
      names.put<std::uint32_t>(field.name.size()).bytes += field.name;
      names.bytes.resize((names.bytes.size() + 3) / 4 * 4);
      names.put(field.components);
      if (version == 4) names.put(field.offsets.empty() ? 0.0 : field.offsets[0]);
      if (version < 5) continue;
      names.put(field.code).put<std::uint32_t>(field.offsets.size());
      for (const double offset : field.offsets) names.put_as(field.code, offset);
    }
    out.put(0x686C6221).put(0x78747204).put(version).put(voxel_size);
    for (const double along : origin) out.put(along);
    out.put<std::uint64_t>(sites.size()).put<std::uint32_t>(fields.size());
    return out.put<std::uint32_t>(names.bytes.size()).bytes + names.bytes;
  }

  [[nodiscard]] std::string record(int step) const {
    Xdr out;
    out.put<std::uint64_t>(step);
    for (const Site& site : sites) {
      out.put(site[0]).put(site[1]).put(site[2]);
      for (const XtrField& field : fields)
        for (int part = 0; part < field.components; ++part)
          out.put_as(version == 5 ? field.code : int{version == 3},
                     field.value(site, part, step) -
                         (field.offsets.empty() ? 0 : field.offsets[part % field.offsets.size()]));
    }
    return out.bytes;
  }

  [[nodiscard]] std::string bytes() const {
    std::string all = header();
    for (const int step : steps) all += record(step);
    return all;
  }
};

/// A fluid site's links. Those that leave the fluid downwards are inlets, upwards outlets, and else
/// walls.
inline void put_links(const std::set<Site>& fluid, const Site& at, Xdr& out) {
  for (int link = 0; link < 27; ++link) {
    const Site way{link / 9 - 1, link / 3 % 3 - 1, link % 3 - 1};
    if (link == 13) continue;
    if (fluid.contains({at[0] + way[0], at[1] + way[1], at[2] + way[2]}))
      out.put(0);
    else if (way[2] == 0)
      out.put(1).put(0.5f);
    else
      out.put(way[2] < 0 ? 2 : 3).put(0).put(0.5f);
  }
  at[0] % 2 == 0 ? out.put(0) : out.put(1).put(1.f).put(0.f).put(0.f);
}

inline std::string gmy_bytes(const std::vector<Site>& sites, const Site& blocks, int side) {
  const std::set<Site> fluid(sites.begin(), sites.end());
  Xdr out;
  out.put(0x686C6221).put(0x676D7904).put(4).put(blocks[0]).put(blocks[1]).put(blocks[2]);
  out.put(side).put(0);
  std::string streams;
  for (int block = 0; block < blocks[0] * blocks[1] * blocks[2]; ++block) {
    Xdr plain;
    int count = 0;
    for (int i = 0; i < side * side * side; ++i) {
      const Site at{block / blocks[2] / blocks[1] * side + i / side / side,
                    block / blocks[2] % blocks[1] * side + i / side % side,
                    block % blocks[2] * side + i % side};
      plain.put(int{fluid.contains(at)});
      if (fluid.contains(at)) ++count, put_links(fluid, at, plain);
    }
    const std::string packed = count > 0 ? deflated(plain.bytes, false) : "";
    out.put(count).put<std::uint32_t>(packed.size());
    out.put<std::uint32_t>(count > 0 ? plain.bytes.size() : 0);
    streams += packed;
  }
  return out.bytes + streams;
}

}  // namespace weft::test
