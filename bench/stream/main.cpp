// Codes an orbit of a scene in each way, and prints the figures as JSON. See docs/performance.md.

#include <fmt/format.h>
#include <lz4.h>

#include <CLI/CLI.hpp>
#include <algorithm>
#include <chrono>

#include "core/error.h"
#include "lossy.h"
#include "stream/tile_encoder.h"

namespace weft::bench {
namespace {

using stream::Reference;
using test::OwnedFrame;

/// The eyes of a stereo pair are this many frames apart.
constexpr std::size_t frames_between_eyes = 3;

std::vector<std::string> figures;

void report(std::string_view name, std::string_view figure, double value) {
  figures.push_back(fmt::format(R"("{}.{}": {:.6g})", name, figure, value));
}

template <class Number>
double quantile(std::vector<Number>& values, double share) {
  if (values.empty()) return 0;
  const auto at = values.begin() + std::lround(share * static_cast<double>(values.size() - 1));
  std::nth_element(values.begin(), at, values.end());
  return *at;
}

template <class Pixel>
void report_lz4(std::string_view name, const Orbit& orbit, std::vector<Pixel> OwnedFrame::*plane) {
  const auto length = static_cast<int>((orbit.frames[0].*plane).size() * sizeof(Pixel));
  std::vector<char> room(LZ4_compressBound(length));
  double bytes = 0;
  for (const OwnedFrame& frame : orbit.frames)
    bytes += LZ4_compress_default(reinterpret_cast<const char*>((frame.*plane).data()), room.data(),
                                  length, static_cast<int>(room.size()));
  report(name, "bytes", bytes / static_cast<double>(orbit.frames.size()));
}

/// Decodes the frames too, and throws unless their colour is exact.
void report_tiles(std::string_view name, const Orbit& orbit, bool color, Reference reference) {
  const bool stereo = reference == Reference::other_eye;
  stream::TileEncoder encoder;
  std::vector<test::CodedFrame> coded;
  std::vector<const OwnedFrame*> measured;  // Null for those that only serve as references.
  std::vector<double> encode_ms;
  double bytes = 0;
  const auto code = [&](const OwnedFrame& frame, Reference from, int eye, bool counts) {
    stream::Bytes& out = coded.emplace_back(test::CodedFrame{frame.size, eye}).bytes;
    const auto start = std::chrono::steady_clock::now();
    encoder.encode(frame.view(), {color, from, eye, orbit.pivot}, out);
    const std::chrono::duration<double, std::milli> took = std::chrono::steady_clock::now() - start;
    measured.push_back(counts ? &frame : nullptr);
    if (!counts) return;
    encode_ms.push_back(took.count());
    bytes += static_cast<double>(out.size());
  };
  for (std::size_t i = 0; i < orbit.frames.size(); ++i) {
    const bool counts = i >= frames_between_eyes;
    if (stereo && counts) code(orbit.frames[i - frames_between_eyes], Reference::none, 0, false);
    code(orbit.frames[i], reference, stereo, counts);
  }

  std::vector<double> decode_ms;
  double worst = 0, nearly_worst = 0;
  test::decode_in_node(coded, [&](std::size_t i, const test::DecodedFrame& decoded) {
    if (!decoded.error.empty()) fail("{}", decoded.error);
    if (!measured[i]) return;
    decode_ms.push_back(decoded.ms);
    if (color && decoded.color != measured[i]->color)
      fail("frame {} came back with other colours", i);
    if (color) return;
    auto errors = test::errors_of_a_turn(measured[i]->view(), orbit.pivot, decoded.nearness);
    worst = std::max(worst, quantile(errors, 1));
    nearly_worst = std::max(nearly_worst, quantile(errors, 0.999));
  });
  report(name, "bytes", bytes / static_cast<double>(encode_ms.size()));
  report(name, "encode_ms", quantile(encode_ms, 0.5));
  report(name, "decode_ms", quantile(decode_ms, 0.5));
  if (color) return;
  report(name, "error", worst);
  report(name, "error_99.9", nearly_worst);
}

void report_lossy(std::string_view name, const Lossy& lossy) {
  report(name, "bytes", lossy.bytes);
  report(name, "psnr", lossy.psnr);
}

/// Where a stream cannot reach the PSNR of quality 90, the peer's quality comes down to meet it.
void report_lossy(const Orbit& orbit) {
  constexpr int peer_quality = 90;
  const Lossy peer = plain_jpeg(orbit, peer_quality);
  report_lossy("jpeg90", peer);
  for (const auto& [name, send] : {std::pair{"h264", &h264_stream}, {"jpeg", &jpeg_stream}}) {
    const Lossy ours = send(orbit, orbit.frames[0].color.size());
    report_lossy(name, ours);
    Lossy equal = peer;
    for (int quality = peer_quality; equal.psnr > ours.psnr && quality > 10;)
      equal = plain_jpeg(orbit, quality -= 10);
    report_lossy(fmt::format("{}_peer", name), equal);
  }
}

int run(int argc, char** argv) {
  CLI::App app("Measures the streams of weft serve on an orbit of a scene.");
  std::string scene;
  int frames = 20;
  double degrees = 1;
  app.add_option("scene", scene, "A scene file")->required();
  app.add_option("--frames", frames)->check(CLI::Range(int{frames_between_eyes} + 1, 1000));
  app.add_option("--degrees", degrees, "The turn from frame to frame");
  CLI11_PARSE(app, argc, argv);

  const Orbit orbit = draw_orbit(load_scene(scene), frames, degrees);
  report_lz4("lz4_color", orbit, &OwnedFrame::color);
  report_lz4("lz4_depth", orbit, &OwnedFrame::nearness);
  for (const auto& [from, reference] : {std::pair{"alone", Reference::none},
                                        {"previous", Reference::previous},
                                        {"other_eye", Reference::other_eye}}) {
    report_tiles(fmt::format("depth_{}", from), orbit, false, reference);
    report_tiles(fmt::format("lossless_{}", from), orbit, true, reference);
  }
  report_lossy(orbit);
  fmt::print("{{\n  {}\n}}\n", fmt::join(figures, ",\n  "));
  return 0;
}

}  // namespace
}  // namespace weft::bench

int main(int argc, char** argv) try {
  return weft::bench::run(argc, argv);
} catch (const std::exception& error) {
  fmt::print(stderr, "bench_stream: {}\n", error.what());
  return 1;
}
