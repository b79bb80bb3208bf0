// Each rank draws a slab of a stack of translucent discs, straight into the compositor's memory.
// One frame is blended while the next is drawn.
//
//   c++ -std=c++20 veils.cpp -lweft -o veils && mpirun -n 4 ./veils veils.ppm

#include <weft/compositor.h>

#include <algorithm>
#include <cmath>
#include <fstream>
#include <iostream>

namespace {

constexpr weft::Extent size{640, 400};
constexpr int discs = 24;
constexpr int frames = 3;

using Pixel = std::array<float, 4>;  // Premultiplied RGBA.

void draw_behind(Pixel* pixels, int disc, int time) {
  const float angle = 0.5f * float(disc + time);
  const float x0 = 110 + 18 * float(disc), y0 = 200 + 100 * std::sin(angle);
  const auto tint = [&](float phase) { return 0.55f + 0.45f * std::cos(angle / 2 - phase); };
  const Pixel color{tint(0), tint(2.1f), tint(4.2f), 1};
  for (int y = 0; y < size.height; ++y)
    for (int x = 0; x < size.width; ++x) {
      const float alpha = 0.4f * std::clamp(75 - std::hypot(x - x0, y - y0), 0.f, 1.f);
      Pixel& pixel = pixels[y * size.width + x];
      const float share = alpha * (1 - pixel[3]);
      for (int c = 0; c < 4; ++c) pixel[c] += share * color[c];
    }
}

void write_over_white(const char* path, const weft::OutputImage& image) {
  std::ofstream file(path, std::ios::binary);
  file << "P6 " << size.width << ' ' << size.height << " 255\n";
  for (int y = 0; y < size.height; ++y) {
    const auto* row = static_cast<const char*>(image.color.data) + y * image.color.row_stride;
    for (const Pixel& pixel : std::span(reinterpret_cast<const Pixel*>(row), size.width))
      for (int c = 0; c < 3; ++c) file.put(char(std::lround(255 * (pixel[c] + 1 - pixel[3]))));
  }
  if (!file.flush()) throw weft::Error(std::string("cannot write ") + path);
}

}  // namespace

int main(int argc, char** argv) try {
  const auto ranks = weft::join_launched_ranks();
  weft::Compositor compositor(*ranks);
  const weft::Frame frame{
      .size = size, .merge = weft::Operator::over, .format = weft::PixelFormat::rgba32f};
  // A started frame borrows its pixels, so two images take turns.
  const std::array images{compositor.allocate(size, sizeof(Pixel), /*with_depth=*/false),
                          compositor.allocate(size, sizeof(Pixel), /*with_depth=*/false)};
  // Rank 0 is in front, unless Frame::order says otherwise.
  const int first = discs * ranks->rank() / ranks->size();
  const int end = discs * (ranks->rank() + 1) / ranks->size();

  const auto draw_and_start = [&](int time) {
    auto* pixels = static_cast<Pixel*>(images[time % 2].color);
    std::fill_n(pixels, size.pixels(), Pixel{});
    for (int disc = first; disc < end; ++disc) {
      draw_behind(pixels, disc, time);
      compositor.progress();
    }
    return compositor.start(frame, weft::PartialImage{.color = {pixels}});
  };
  const auto show = [&](const weft::Composite& picture) {
    for (const weft::OutputImage& piece : picture.pieces())  // Only rank 0 has one.
      write_over_white(argc > 1 ? argv[1] : "veils.ppm", piece);
  };

  weft::PendingComposite previous = draw_and_start(0);
  for (int time = 1; time < frames; ++time) {
    weft::PendingComposite next = draw_and_start(time);
    show(previous.finish());
    previous = std::move(next);
  }
  show(previous.finish());
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
