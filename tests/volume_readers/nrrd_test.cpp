#include <bzlib.h>

#include "fixtures.h"

namespace weft::test {
namespace {

const std::string small_nrrd = "NRRD0004\ntype: uchar\ndimension: 3\nsizes: 4 3 2\nencoding: raw\n";

std::string bzipped(std::string bytes) {
  std::string out(2 * bytes.size() + 600, '\0');
  unsigned size = out.size();
  BZ2_bzBuffToBuffCompress(out.data(), &size, bytes.data(), bytes.size(), 1, 0, 0);
  return out.substr(0, size);
}

}  // namespace

TEST(Nrrd, KeepsEveryTypeInEveryEncodingAndByteOrder) {
  using enum ValueType;
  const Scratch scratch;
  for (const auto& [name, type] :
       std::vector<std::pair<std::string, ValueType>>{{"signed char", int8},
                                                      {"unsigned char", uint8},
                                                      {"short", int16},
                                                      {"uint16_t", uint16},
                                                      {"int", int32},
                                                      {"uint", uint32},
                                                      {"long long", int64},
                                                      {"uint64", uint64},
                                                      {"float", float32},
                                                      {"double", float64}}) {
    const std::string values = random_bytes(13 * 7 * 5 * size_of(type));
    for (const bool big : {false, true}) {
      const std::string stored = big ? byte_swapped(values, size_of(type)) : values;
      for (const auto& [encoding, data] :
           {std::pair{"raw", stored}, {"gzip", deflated(stored)}, {"bzip2", bzipped(stored)}}) {
        const auto source = open_volume({scratch.write(
            "a.nrrd",
            fmt::format(
                "NRRD0004\ntype: {}\ndimension: 3\nsizes: 13 7 5\nendian: {}\nencoding: {}\n\n{}",
                name, big ? "big" : "little", encoding, data))});
        EXPECT_EQ(source->header().fields[0].type, type);
        EXPECT_TRUE(holds(*source, values)) << name << ' ' << encoding << ' ' << big;
      }
    }
  }
}

TEST(Nrrd, RefusesDecimalCommas) {
  const Scratch scratch;
  const auto error_with = [&](const std::string& rest) {
    return error_reading({scratch.write(
        "a.nrrd", "NRRD0004\ntype: float\ndimension: 3\nsizes: 2 1 1\nencoding: ascii\n" + rest)});
  };
  EXPECT_TRUE(mentions(error_with("\n1,5 2,5\n"), "a.nrrd holds more than the 2 values"));
  EXPECT_TRUE(
      mentions(error_with("space: LPS\nspace directions: (1,5,0,0) (0,1,0) (0,0,2,5)\n\n1 2"),
               "must be of 3 coordinates, with decimal points"));
}

TEST(Nrrd, ReadsText) {
  const Scratch scratch;
  const std::string header = "NRRD0001\ntype: short\ndimension: 2\nsizes: 2 2\nencoding: ascii\n\n";
  EXPECT_EQ(values_of({scratch.write("a.nrrd", header + "1, -2\r\n+3\t4.0")}),
            (std::vector<double>{1, -2, 3, 4}));
  EXPECT_TRUE(
      mentions(error_reading({scratch.write("a.nrrd", header + "1 2 3 70000")}), "'70000'"));
}

TEST(Nrrd, GivesTheSameVolumeHoweverItsHeaderIsSaved) {
  const Scratch scratch;
  const std::string values = random_bytes(24);
  scratch.write("my scan/d.raw", values);
  for (const std::string& header : spellings_of(
           small_nrrd + "# note\nkey:=a: b\nspace: LPS\nspace directions: (0, -1.5, 0) (2,0,0) "
                        "(0,0,3e0)\nspace origin: (7,8,9)\ndata file: d.raw\n")) {
    const DataSpec spec{scratch.write("my scan/A.NHDR", header)};
    EXPECT_TRUE(holds(spec, values)) << header;
    EXPECT_TRUE(placed_at(spec, Affine::from_rows({0, 2, 0, 7, -1.5, 0, 0, 8, 0, 0, 3, 9})));
  }
}

TEST(Nrrd, FindsItsDataInListsPatternsAndAfterSkips) {
  const Scratch scratch;
  const std::string values = random_bytes(24);
  scratch.write("s09.raw", values.substr(12));
  scratch.write("s10.raw", values.substr(0, 12));
  scratch.write("late.raw", "one\ntwo\nxyz" + values);
  for (const std::string place :
       {"data file: LIST\ns10.raw\ns09.raw\n", "data file: s%02d.raw 10 9 -1\n",
        "line skip: 2\nbyte skip: 3\ndata file: late.raw\n",
        "byte skip: -1\ndatafile: ./late.raw\n"})
    EXPECT_TRUE(holds({scratch.write("a.nhdr", small_nrrd + place)}, values)) << place;
}

TEST(Nrrd, TellsComponentsAndTimeFromSpace) {
  const Scratch scratch;
  const std::string values = packed<std::uint8_t>({1, 2, 3, 4});
  const auto file = [&](const std::string& axes) -> DataSpec {
    return {scratch.write(
        "a.nrrd", "NRRD0004\ntype: uchar\nencoding: raw\ndimension: 4\n" + axes + "\n\n" + values)};
  };
  EXPECT_EQ(values_of(file("sizes: 2 2 1 1\nkinds: vector space space space")),
            (std::vector<double>{1, 2, 3, 4}));
  EXPECT_EQ(values_of(file("sizes: 2 1 1 2\nkinds: space space space vector")),
            (std::vector<double>{1, 3, 2, 4}));
  const DataSpec timed = file("sizes: 2 1 1 2\nkinds: space space space time\nspacings: 1 1 1 0.5");
  EXPECT_EQ(open_volume(timed)->header().times, (std::vector{0.0, 0.5}));
  EXPECT_EQ(values_of(timed, 1), (std::vector<double>{3, 4}));
}

TEST(Nrrd, RefusesEveryPrefix) {
  const Scratch scratch;
  const std::string values = random_bytes(24);
  for (const std::string& data :
       {"raw\n\n" + values, "gz\n\n" + deflated(values), "bz2\n\n" + bzipped(values)})
    EXPECT_TRUE(refuses_every_prefix(scratch.write("a.nrrd", replaced(small_nrrd, "raw\n", data))));
}

TEST(Nrrd, NamesWhatIsWrong) {
  const Scratch scratch;
  const auto error = [&](const std::string& from, const std::string& to) {
    return error_reading(
        {scratch.write("a.nrrd", replaced(small_nrrd + "\n", from, to) + random_bytes(24))});
  };
  EXPECT_TRUE(mentions(error("4 3 2", "4000 3000 2000"), "needs 24000000000"));
  EXPECT_TRUE(mentions(error("4 3 2", "4000000000 3000000000 2000000000"), "too large"));
  EXPECT_TRUE(mentions(error("4 3 2", "4 0 2"), "above 0"));
  EXPECT_TRUE(mentions(error("uchar", "short"), "'endian'"));
  EXPECT_TRUE(mentions(error("raw", "raw\nspacing: 1 2 3"), "spacings"));
  EXPECT_TRUE(mentions(error("raw", "raw\nspacings: 1,2,3"), "3 numbers"));
  EXPECT_TRUE(mentions(error("raw", "raw\nspacings: 1 0 1"), "spacing along y"));
  EXPECT_TRUE(mentions(error("raw", "raw\ndata file: gone.raw"), "gone.raw"));
  EXPECT_TRUE(mentions(error("raw", "raw\ndata file: s%d_%s%s.raw 0 1 1"), "s%d"));

  std::string stream = deflated(random_bytes(24));
  stream[stream.size() - 6] ^= 1;
  EXPECT_TRUE(mentions(error("raw\n\n", "gzip\n\n" + stream), "checksum"));
}

}  // namespace weft::test
