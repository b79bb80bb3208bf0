#pragma once

// Small valid mesh files, for the tests and as seeds for fuzzing. Each holds a 2x1 rectangle.

#include <algorithm>
#include <cstdint>
#include <initializer_list>
#include <string>

namespace weft::test {

template <class T>
std::string binary(std::initializer_list<T> values, bool big_endian = false) {
  std::string bytes;
  for (const T& value : values) {
    bytes.append(reinterpret_cast<const char*>(&value), sizeof value);
    if (big_endian) std::reverse(bytes.end() - sizeof value, bytes.end());
  }
  return bytes;
}

inline std::string text_stl() {
  return "solid lower half\nfacet normal 0 0 1\nouter loop\n"
         "vertex 0 0 0\nvertex 2 0 0\nvertex 2 1 0\nendloop\nendfacet\nendsolid lower half\n"
         "solid upper\nfacet normal nan nan nan\nouter loop\n"
         "vertex -0.0 0 0\nvertex +2.0E+00 1 0\nvertex 0 1 0\nendloop\nendfacet\nendsolid\n";
}

inline std::string binary_stl(std::string title = "solid, but binary", std::uint16_t spare = 0) {
  title.resize(80, ' ');
  return title + binary<std::uint32_t>({2}) + binary<float>({0, 0, 1, 0, 0, 0, 2, 0, 0, 2, 1, 0}) +
         binary({spare}) + binary<float>({0, 0, 1, 0, 0, 0, 2, 1, 0, 0, 1, 0}) +
         binary<std::uint16_t>({0});
}

inline std::string ply_header(const std::string& format) {
  return "ply\nformat " + format +
         " 1.0\ncomment made for a test\nelement vertex 5\n"
         "property float x\nproperty float y\nproperty float z\n"
         "property uchar red\nproperty uchar green\nproperty uchar blue\nproperty short heat\n"
         "element face 2\nproperty list uchar int vertex_indices\nproperty double area\n"
         "end_header\n";
}

inline std::string text_ply() {
  return ply_header("ascii") +
         "0 0 0 255 0 0 -1\n1 0 0 0 255 0 -2\n2 0 0 0 0 255 -3\n2 1 0 9 9 9 -4\n0 1 0 9 9 9 -5\n"
         "4 0 1 3 4 1.5\n3 1 2 3 0.5\n";
}

inline std::string binary_ply(bool big) {
  const auto vertex = [big](float x, float y, std::initializer_list<std::uint8_t> color, int heat) {
    return binary<float>({x, y, 0}, big) + binary(color) +
           binary({static_cast<std::int16_t>(heat)}, big);
  };
  return ply_header(big ? "binary_big_endian" : "binary_little_endian") +
         vertex(0, 0, {255, 0, 0}, -1) + vertex(1, 0, {0, 255, 0}, -2) +
         vertex(2, 0, {0, 0, 255}, -3) + vertex(2, 1, {9, 9, 9}, -4) + vertex(0, 1, {9, 9, 9}, -5) +
         '\4' + binary({0, 1, 3, 4}, big) + binary({1.5}, big) + '\3' + binary({1, 2, 3}, big) +
         binary({0.5}, big);
}

inline std::string obj_sample() {
  return "# a rectangle\nmtllib my paints.mtl\no plate\nv 0 0 0\nv 2 0 0\nv 2 1 0\nv 0 1 0\n"
         "vt 0 0\nvt 1 0.25\nvn 0 0 2\ns off\nusemtl plain\nf 1/1/1 2/2/1 3/1/1\n"
         "g lid\nusemtl printed\nf -4/2/1 -2/1/1 -1/1/1\nl 1 2 3\np 4\n";
}

/// Positions at 0, indices at 48, colours at 60 and uvs at 76, up to 108.
inline std::string gltf_buffer() {
  return binary<float>({0, 0, 0, 2, 0, 0, 2, 1, 0, 0, 1, 0}) +
         binary<std::uint16_t>({0, 1, 2, 0, 2, 3}) +
         binary<std::uint8_t>({255, 0, 0, 255, 0, 255, 0, 255, 0, 0, 255, 255, 51, 51, 51, 255}) +
         binary<float>({0, 0, 1, 0, 1, 1, 0, 1});
}

inline std::string gltf_json() {
  return R"({"asset":{"version":"2.0"},"scene":0,"scenes":[{"nodes":[0]}],
"nodes":[{"children":[1],"translation":[0,0,0]},{"mesh":0,"name":"plate"}],
"meshes":[{"primitives":[{"attributes":{"POSITION":0,"COLOR_0":2,"TEXCOORD_0":3},
"indices":1,"material":0,"mode":4}]}],
"materials":[{"pbrMetallicRoughness":{"baseColorFactor":[1,0.2,0,1]}}],
"accessors":[{"bufferView":0,"componentType":5126,"count":4,"type":"VEC3"},
{"bufferView":1,"componentType":5123,"count":6,"type":"SCALAR"},
{"bufferView":2,"componentType":5121,"normalized":true,"count":4,"type":"VEC4"},
{"bufferView":2,"byteOffset":16,"componentType":5126,"count":4,"type":"VEC2"}],
"bufferViews":[{"buffer":0,"byteLength":48},{"buffer":0,"byteOffset":48,"byteLength":12},
{"buffer":0,"byteOffset":60,"byteLength":48}],"buffers":[{"byteLength":108}]})";
}

inline std::string glb(std::string json = gltf_json(), std::string buffer = gltf_buffer()) {
  json.resize((json.size() + 3) / 4 * 4, ' ');
  buffer.resize((buffer.size() + 3) / 4 * 4);
  const auto word = [](std::size_t value) { return binary({static_cast<std::uint32_t>(value)}); };
  return "glTF" + word(2) + word(28 + json.size() + buffer.size()) + word(json.size()) + "JSON" +
         json + word(buffer.size()) + std::string("BIN\0", 4) + buffer;
}

}  // namespace weft::test
