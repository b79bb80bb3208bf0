#pragma once

// Writes VTK files in every encoding, for the tests and as seeds for fuzzing.

#include <fmt/core.h>
#include <isa-l/igzip_lib.h>
#include <lz4.h>
#include <lzma.h>
#include <openssl/evp.h>

#include <vector>

#include "data/value_type.h"
#include "io/vtk/vtk_types.h"
#include "mesh_readers/samples.h"

namespace weft::test {

inline std::string encoded_values(ValueType type, const std::vector<double>& values, bool text,
                                  bool big_endian) {
  std::string bytes;
  with_type(type, [&]<class T>(T) {
    for (const double value : values)
      bytes += text ? fmt::format("{} ", value) : binary({static_cast<T>(value)}, big_endian);
  });
  return bytes;
}

struct XmlSample {
  enum Place { ascii, inline_base64, appended_base64, appended_raw };
  Place place = ascii;
  std::string compressor;  ///< Empty, "ZLib", "LZ4" or "LZMA".
  bool wide_header = false;
  bool big_endian = false;
  std::size_t block_bytes = 40;
  bool header_apart = false;  ///< In base64; compressed data always has it so.
  std::string appended;

  std::string array(const std::string& name, ValueType type, int components,
                    const std::vector<double>& values) {
    std::string tag = fmt::format(R"(<DataArray type="{}" Name="{}" NumberOfComponents="{}" )",
                                  xml_type_names[static_cast<int>(type)], name, components);
    std::string data = encoded_values(type, values, place == ascii, big_endian);
    if (place != ascii) data = stored(data);
    if (place <= inline_base64)
      return tag + fmt::format("format=\"{}\">\n{}\n</DataArray>\n",
                               place == ascii ? "ascii" : "binary", data);
    tag += fmt::format("format=\"appended\" offset=\"{}\"/>\n", appended.size());
    appended += data;
    return tag;
  }

  [[nodiscard]] std::string file(const std::string& type, const std::string& attributes,
                                 const std::string& body) const {
    std::string text = fmt::format(
        "<?xml version=\"1.0\"?>\n<VTKFile type=\"{0}\" version=\"1.0\" byte_order=\"{1}Endian\" "
        "header_type=\"UInt{2}\"{3}>\n<{0} {4}>\n{5}</{0}>\n",
        type, big_endian ? "Big" : "Little", wide_header ? 64 : 32,
        compressor.empty() ? "" : " compressor=\"vtk" + compressor + "DataCompressor\"", attributes,
        body);
    if (place >= appended_base64)
      text += fmt::format("<AppendedData encoding=\"{}\">\n _{}\n</AppendedData>\n",
                          place == appended_raw ? "raw" : "base64", appended);
    return text + "</VTKFile>\n";
  }

  [[nodiscard]] std::string label() const {
    return fmt::format("place {} '{}' wide {} big {} apart {}", static_cast<int>(place), compressor,
                       wide_header, big_endian, header_apart);
  }

 private:
  [[nodiscard]] std::string word(std::uint64_t value) const {
    return wide_header ? binary({value}, big_endian)
                       : binary({static_cast<std::uint32_t>(value)}, big_endian);
  }

  [[nodiscard]] std::string in_place(const std::string& bytes) const {
    if (place == appended_raw) return bytes;
    std::string text(bytes.size() / 3 * 4 + 5, '\0');
    text.resize(EVP_EncodeBlock(reinterpret_cast<std::uint8_t*>(text.data()),
                                reinterpret_cast<const std::uint8_t*>(bytes.data()),
                                static_cast<int>(bytes.size())));
    return text;
  }

  [[nodiscard]] std::string compressed(std::string block) const {
    std::string out(2 * block.size() + 1000, '\0');
    auto* from = reinterpret_cast<std::uint8_t*>(block.data());
    auto* to = reinterpret_cast<std::uint8_t*>(out.data());
    std::size_t size = 0;
    if (compressor == "LZ4") {
      size = LZ4_compress_default(block.data(), out.data(), static_cast<int>(block.size()),
                                  static_cast<int>(out.size()));
    } else if (compressor == "LZMA") {
      if (lzma_easy_buffer_encode(0, LZMA_CHECK_CRC32, nullptr, from, block.size(), to, &size,
                                  out.size()) != LZMA_OK)
        std::abort();
    } else {
      isal_zstream stream{.next_in = from, .next_out = to};
      isal_deflate_stateless_init(&stream);
      stream.gzip_flag = IGZIP_ZLIB;
      stream.end_of_stream = 1;
      stream.avail_in = block.size();
      stream.avail_out = out.size();
      isal_deflate_stateless(&stream);
      size = stream.total_out;
    }
    return out.substr(0, size);
  }

  [[nodiscard]] std::string stored(const std::string& bytes) const {
    if (compressor.empty())
      return header_apart ? in_place(word(bytes.size())) + in_place(bytes)
                          : in_place(word(bytes.size()) + bytes);
    std::string header = word((bytes.size() + block_bytes - 1) / block_bytes) + word(block_bytes) +
                         word(bytes.size() % block_bytes);
    std::string blocks;
    for (std::size_t at = 0; at < bytes.size(); at += block_bytes) {
      const std::string block = compressed(bytes.substr(at, block_bytes));
      header += word(block.size());
      blocks += block;
    }
    return in_place(header) + in_place(blocks);
  }
};

inline std::vector<XmlSample> every_xml_encoding() {
  std::vector<XmlSample> all{{XmlSample::ascii}};
  for (const auto place :
       {XmlSample::inline_base64, XmlSample::appended_base64, XmlSample::appended_raw})
    for (const bool wide : {false, true}) {
      for (const char* compressor : {"", "ZLib", "LZ4", "LZMA"})
        for (const bool big_endian : {false, true})
          all.push_back({place, compressor, wide, big_endian});
      all.push_back({place, "", wide, false, 0, true});
    }
  return all;
}

/// An image of 3x2x2 points that hold 0 to 11.
inline std::string small_vti(XmlSample sample) {
  const std::string values =
      sample.array("v", ValueType::float32, 1, {0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11});
  return sample.file(
      "ImageData", R"(WholeExtent="0 2 0 1 0 1" Origin="0 0 0" Spacing="1 1 1")",
      "<Piece Extent=\"0 2 0 1 0 1\">\n<PointData>\n" + values + "</PointData>\n</Piece>\n");
}

/// A 2x1 rectangle at height `z` as a dot, a polyline, a polygon and a strip, whose ids count up
/// from `z`.
inline std::string poly_piece(XmlSample& sample, double z = 0) {
  using enum ValueType;
  std::string text =
      "<Piece NumberOfPoints=\"+4\" NumberOfVerts=\"1\" NumberOfLines=\"1\" NumberOfStrips=\"1\" "
      "NumberOfPolys=\"1\">\n<PointData Scalars=\"paint\" Normals=\"n\">\n";
  text += sample.array("id", float64, 1, {5, 6, 7, 8});
  text += sample.array("paint", uint8, 3, {255, 0, 0, 0, 255, 0, 0, 0, 255, 51, 51, 51});
  text += sample.array("n", float64, 3, {0, 0, 2, 0, 0, 2, 0, 0, 2, 0, 0, 2});
  text += "</PointData>\n<CellData>\n" + sample.array("id", int32, 1, {z, z + 1, z + 2, z + 3});
  text += "</CellData>\n<Points>\n";
  text += sample.array("", float32, 3, {0, 0, z, 2, 0, z, 2, 1, z, 0, 1, z}) + "</Points>\n";
  const auto add = [&](const std::string& kind, const std::vector<double>& corners) {
    text += "<" + kind + ">\n" + sample.array("connectivity", int64, 1, corners);
    text += sample.array("offsets", int32, 1, {static_cast<double>(corners.size())});
    text += "</" + kind + ">\n";
  };
  add("Verts", {3});
  add("Lines", {0, 1, 2});
  add("Strips", {0, 1, 3, 2});
  add("Polys", {0, 1, 2, 3});
  return text + "</Piece>\n";
}

inline std::string small_vtp(XmlSample sample) {
  const std::string piece = poly_piece(sample);
  return sample.file("PolyData", "", piece);
}

/// The mesh of poly_piece(), among things that a reader has to pass over.
inline std::string legacy_poly_data(bool text, bool version_5) {
  using enum ValueType;
  const auto values = [&](ValueType type, const std::vector<double>& numbers) {
    return encoded_values(type, numbers, text, true) + "\n";
  };
  const auto cells = [&](const std::string& kind, std::vector<double> corners) {
    const auto size = static_cast<double>(corners.size());
    if (version_5)
      return fmt::format("{} 2 {}\nOFFSETS vtktypeint64\n{}CONNECTIVITY vtktypeint32\n{}", kind,
                         size, values(int64, {0, size}), values(int32, corners));
    corners.insert(corners.begin(), size);
    return fmt::format("{} 1 {}\n{}", kind, corners.size(), values(int32, corners));
  };
  const std::vector<double> paint =
      text ? std::vector<double>{1, 0, 0, 0, 1, 0, 0, 0, 1, 0.2, 0.2, 0.2}
           : std::vector<double>{255, 0, 0, 0, 255, 0, 0, 0, 255, 51, 51, 51};
  return fmt::format("# vtk DataFile Version {}\nbinary or not\n{}\nDATASET POLYDATA\n",
                     version_5 ? "5.1" : "3.0", text ? "ASCII" : "BINARY") +
         "FIELD FieldData 2\nnotes 1 2 string\n" + (text ? "\nPOINTS\n" : "\xC0\xC6POINTS\n") +
         "TIME 1 1 double\n" + values(float64, {10}) + "POINTS 4 float\n" +
         values(float32, {0, 0, 0, 2, 0, 0, 2, 1, 0, 0, 1, 0}) +
         "METADATA\nCOMPONENT_NAMES\n\ny\n\nINFORMATION 1\n"
         "NAME L2_NORM_RANGE LOCATION vtkDataArray\nDATA 2 0 2.2\n\n" +
         cells("TRIANGLE_STRIPS", {0, 1, 3, 2}) + cells("POLYGONS", {0, 1, 2, 3}) +
         cells("VERTICES", {3}) + cells("LINES", {0, 1, 2}) +
         "CELL_DATA 4\nFIELD FieldData 2\nNULL_ARRAY\n%69d 1 4 int\n" +
         values(int32, {0, 1, 2, 3}) + "POINT_DATA 4\nSCALARS id double\nLOOKUP_TABLE own\n" +
         values(float64, {5, 6, 7, 8}) + "LOOKUP_TABLE own 1\n" + values(uint8, {0, 0, 0, 1}) +
         "COLOR_SCALARS paint 3\n" + values(uint8, paint) + "NORMALS n double\n" +
         values(float64, {0, 0, 2, 0, 0, 2, 0, 0, 2, 0, 0, 2});
}

/// The image of small_vti().
inline std::string legacy_image(bool text) {
  return fmt::format(
      "# vtk DataFile Version 2.0\n\n{}\nDATASET STRUCTURED_POINTS\nDIMENSIONS 3 2 2\n"
      "ORIGIN 1 2 3\nSPACING 4 5 6\nPOINT_DATA 12\nSCALARS v float 1\nLOOKUP_TABLE default\n{}{}",
      text ? "ASCII" : "BINARY",
      encoded_values(ValueType::float32, {0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11}, text, true),
      text ? "\n" : "");
}

}  // namespace weft::test
