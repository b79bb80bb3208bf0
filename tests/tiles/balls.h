#pragma once

#include <cmath>
#include <random>

#include "core/geometry.h"
#include "judge.h"

namespace weft::test {

/// Striped balls, seen by a camera that circles them.
struct Balls {
  static constexpr double distance = 4;

  unsigned seed = 1;
  Extent size{320, 200};
  double degrees = 0;
  bool orthographic = false;
  double fov = 30;

  [[nodiscard]] OwnedFrame draw() const {
    const double sin = std::sin(degrees / 57.3), cos = std::cos(degrees / 57.3);
    const double focal = std::max(size.width, size.height) / 2. / std::tan(fov / 2 / 57.3);
    const Projection p{.eye = {distance * sin, 0, distance * cos},
                       .right = {cos, 0, -sin},
                       .forward = {-sin, 0, -cos},
                       .orthographic = orthographic,
                       .focal = orthographic ? focal / distance : focal,
                       .near_z = 0.01,
                       .far_z = 20};
    OwnedFrame frame{size, p, std::vector(size.pixels(), Rgba8{250, 240, 230, 255}),
                     std::vector<float>(size.pixels())};
    std::mt19937 random(seed);
    const auto number = [&] { return static_cast<double>(random() % 1000) / 500 - 1; };
    for (int i = 0; i < 6; ++i) {
      const Vec3 centre{0.7 * number(), 0.4 * number(), number()};
      add_ball(centre, 0.25 + 0.2 * number(), frame);
    }
    return frame;
  }

 private:
  void add_ball(const Vec3& centre, double radius, OwnedFrame& frame) const {
    const Projection& p = frame.projection;
    for (int y = 0, at = 0; y < size.height; ++y)
      for (int x = 0; x < size.width; ++x, ++at) {
        const Vec3 aside = (to_vec(p.right) * (x + 0.5 - size.width / 2.) -
                            to_vec(p.up) * (y + 0.5 - size.height / 2.)) *
                           (1 / p.focal);
        const Vec3 from = to_vec(p.eye) - centre + (orthographic ? aside : Vec3{});
        const Vec3 ray = to_vec(p.forward) + (orthographic ? Vec3{} : aside);
        const double a = dot(ray, ray), b = dot(ray, from);
        const double z = (-b - std::sqrt(b * b - a * (dot(from, from) - radius * radius))) / a;
        const double nearness = orthographic ? (p.far_z - z) / (p.far_z - p.near_z) : p.near_z / z;
        if (std::isnan(z) || nearness < frame.nearness[at]) continue;
        const Vec3 hit = from + ray * z;
        const auto wave = [](double phase) {
          return static_cast<std::uint8_t>(128 + 127 * std::sin(phase));
        };
        frame.nearness[at] = static_cast<float>(nearness);
        frame.color[at] = {wave(50 * (hit.x + hit.y)), wave(60 * (hit.x - hit.y)), wave(9 * hit.z),
                           255};
      }
  }
};

}  // namespace weft::test
