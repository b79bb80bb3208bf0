#include <algorithm>

#include "balls.h"
#include "judge.h"
#include "stream/tile_encoder.h"
#include "support/support.h"

namespace weft::stream {
namespace {

using test::Balls;
using test::CodedFrame;
using test::DecodedFrame;
using test::OwnedFrame;

/// One encoder's frames.
struct Film {
  TileEncoder encoder;
  std::vector<OwnedFrame> frames;
  std::vector<TileCoding> codings;
  std::vector<CodedFrame> coded;

  explicit Film(Device device = fastest_cpu()) : encoder(device) {}

  /// Returns its bytes.
  std::size_t add(const OwnedFrame& frame, const TileCoding& coding) {
    frames.push_back(frame);
    codings.push_back(coding);
    Bytes& bytes = coded.emplace_back(CodedFrame{frame.size, coding.eye}).bytes;
    encoder.encode(frame.view(), coding, bytes);
    return bytes.size();
  }

  void expect_decodes() const {
    test::decode_in_node(coded, [&](std::size_t i, const DecodedFrame& decoded) {
      SCOPED_TRACE(testing::Message() << "frame " << i);
      ASSERT_EQ(decoded.error, "");
      std::vector<Rgba8> opaque = codings[i].color ? frames[i].color : std::vector<Rgba8>();
      for (Rgba8& pixel : opaque) pixel.a = 255;
      EXPECT_TRUE(decoded.color == opaque);
      ASSERT_EQ(decoded.nearness.size(), frames[i].nearness.size());
      if (decoded.nearness.empty()) return;
      const double pivot = codings[i].pivot > 0 ? codings[i].pivot : Balls::distance - 1.5;
      const auto errors = test::errors_of_a_turn(frames[i].view(), pivot, decoded.nearness);
      EXPECT_EQ(std::ranges::count_if(errors, [](float error) { return !(error <= 0.5); }), 0);
    });
  }
};

/// Sizes, cameras, contents and codings change at random.
void add_anything(Film& film, unsigned seed, int count) {
  constexpr Extent sizes[] = {{1, 1},   {2, 2},   {1, 70},   {70, 1},   {15, 17},
                              {64, 64}, {65, 63}, {33, 130}, {129, 65}, {200, 131}};
  std::mt19937 random(seed);
  const auto one_in = [&](unsigned n) { return random() % n == 0; };
  Balls balls;
  for (int i = 0; i < count; ++i) {
    if (i == 0 || one_in(5)) balls.size = sizes[random() % std::size(sizes)];
    if (one_in(8)) balls.seed = random();
    if (one_in(8)) balls.orthographic ^= true;
    if (one_in(8)) balls.fov = 2 + random() % 80;
    if (!one_in(4)) balls.degrees += one_in(10) ? random() % 360 : 1;
    OwnedFrame frame = balls.draw();
    for (std::size_t at = 0, noisy = one_in(5) ? random() % frame.color.size() : 0; at < noisy;
         ++at) {
      frame.color[at] = std::bit_cast<Rgba8>(static_cast<std::uint32_t>(random()));
      frame.nearness[at] *= static_cast<float>(random() % 100) / 80;
    }
    if (one_in(6)) frame.nearness.clear();
    constexpr Reference references[] = {Reference::apart, Reference::none, Reference::previous,
                                        Reference::previous, Reference::other_eye};
    film.add(frame,
             {!one_in(4), references[random() % 5], one_in(3), one_in(4) ? 0 : Balls::distance});
  }
}

class Tiles : public testing::Test {
 protected:
  void SetUp() override {
    if (!test::has_node()) GTEST_SKIP() << "no Node.js";
  }
};

TEST_F(Tiles, AnySequenceDecodesToExactColourAndBoundedNearness) {
  Film film;
  add_anything(film, 1, 400);
  film.expect_decodes();
}

TEST_F(Tiles, FramesCodedApartMayBeLeftOut) {
  Film film;
  add_anything(film, 2, 100);
  for (auto i = std::ssize(film.coded); i-- > 0;) {
    if (film.codings[i].reference != Reference::apart) continue;
    film.coded.erase(film.coded.begin() + i);
    film.frames.erase(film.frames.begin() + i);
    film.codings.erase(film.codings.begin() + i);
  }
  EXPECT_LT(film.coded.size(), 100);
  film.expect_decodes();
}

TEST_F(Tiles, ReprojectionSavesBytesFromEitherEyeAndAnotherSize) {
  for (const bool orthographic : {false, true}) {
    Film film;
    for (const bool color : {false, true}) {
      const OwnedFrame frame =
          Balls{.size = {480, 300}, .degrees = 2, .orthographic = orthographic}.draw();
      const OwnedFrame before = Balls{.size = {512, 320}, .orthographic = orthographic}.draw();
      const std::size_t alone = film.add(frame, {color, Reference::apart, 0, Balls::distance});
      for (const int eye : {0, 1}) {
        film.add(before, {color, Reference::none, 0, Balls::distance});
        const auto reference = eye ? Reference::other_eye : Reference::previous;
        EXPECT_LT(film.add(frame, {color, reference, eye, Balls::distance}),
                  alone * (color ? 0.85 : 1));
      }
    }
    film.expect_decodes();
  }
}

TEST_F(Tiles, UnchangedTilesCostNextToNothing) {
  Film film;
  OwnedFrame frame = Balls{}.draw();
  const TileCoding coding{true, Reference::previous, 0, Balls::distance};
  EXPECT_GT(film.add(frame, coding), 10000);
  EXPECT_LT(film.add(frame, coding), 200);
  frame.color[32100].g ^= 64;
  frame.nearness[32100] = 0.005f;
  EXPECT_LT(film.add(frame, coding), 1500);
  film.expect_decodes();
}

TEST_F(Tiles, NearnessOutOfRangeIsEmptyOrHeldToIt) {
  const std::vector<float> nearness{NAN, -1, -0.f, 0, 1e-40f, 1, INFINITY, 0.01f};
  CodedFrame coded{{8, 1}};
  TileEncoder().encode({.size = coded.size, .nearness = nearness}, {.color = false, .pivot = 0.01},
                       coded.bytes);
  test::decode_in_node({&coded, 1}, [](std::size_t, const DecodedFrame& decoded) {
    ASSERT_EQ(decoded.nearness.size(), 8);
    for (int i = 0; i < 8; ++i) EXPECT_EQ(decoded.nearness[i] > 0, i >= 4) << i;
  });
}

TEST_F(Tiles, CutCorruptAndMisplacedFramesAreRejectedWithoutHarm) {
  Film film;
  for (const double degrees : {0, 1, 2})
    film.add(Balls{.size = {40, 20}, .degrees = degrees}.draw(), {true, Reference::previous});
  const CodedFrame& good = film.coded[1];
  std::vector<CodedFrame> frames{good, film.coded[0], film.coded[2], {{20, 40}, 0, good.bytes}};
  for (std::size_t at = 0; at < good.bytes.size(); ++at) {
    frames.emplace_back(good).bytes.resize(at);
    frames.emplace_back(good).bytes[at] ^= static_cast<std::byte>(1 << at % 8);
  }
  frames.push_back(good);
  test::decode_in_node(frames, [&](std::size_t i, const DecodedFrame& decoded) {
    if (i == frames.size() - 1) {
      EXPECT_TRUE(decoded.color == film.frames[1].color) << decoded.error;
    } else if (i != 1) {
      EXPECT_TRUE(test::mentions(decoded.error, "Error: A frame cannot be decoded")) << i;
    }
  });
}

TEST(TileEncoder, GivesTheSameBytesOnEveryInstructionSet) {
  Film scalar(Device::scalar);
  add_anything(scalar, 3, 100);
  for (const Device device : cpu_devices()) {
    Film film(device);
    for (std::size_t i = 0; i < scalar.frames.size(); ++i) {
      film.add(scalar.frames[i], scalar.codings[i]);
      ASSERT_TRUE(film.coded[i].bytes == scalar.coded[i].bytes)
          << name_of(device) << ", frame " << i;
    }
  }
}

TEST(TileEncoder, RefusesFramesThatDoNotFitTheirSize) {
  const auto error = [](const FrameView& frame, const TileCoding& coding) {
    Bytes out;
    return test::error_of([&] { TileEncoder().encode(frame, coding, out); });
  };
  const std::vector<float> three(3);
  EXPECT_TRUE(test::mentions(error({.size = {0, 4}}, {}), "a side must be"));
  EXPECT_TRUE(test::mentions(error({.size = {2, 2}}, {}), "from 0 colours"));
  EXPECT_TRUE(
      test::mentions(error({.size = {2, 2}, .nearness = three}, {.color = false}), "3 nearnesses"));
  EXPECT_TRUE(test::mentions(error({.size = {2, 2}}, {.color = false, .eye = 2}), "eye 2"));
}

}  // namespace
}  // namespace weft::stream
