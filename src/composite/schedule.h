#pragma once

// Who sends which region to whom in each round. A schedule knows no ranks, pixels or sizes: those
// who take part are numbered from front to back, and number `i` starts with layer `i`.

#include <cstdint>
#include <span>
#include <string_view>
#include <vector>

namespace weft::composite {

/// A share of the image's rows, in fractions of `whole`.
struct Region {
  static constexpr std::int64_t whole = std::int64_t{1} << 30;
  std::int64_t begin = 0;
  std::int64_t end = 0;

  [[nodiscard]] bool empty() const { return end <= begin; }
};

/// Layers that follow one another, up to but without `end`.
struct Layers {
  int begin = 0;
  int end = 0;

  [[nodiscard]] int count() const { return end - begin; }
  bool operator==(const Layers&) const = default;
};

/// One message, seen from one of its ends.
struct Transfer {
  enum class Direction { send, receive };
  int round;
  Direction direction;
  int peer;
  Region region;
  Layers layers;  ///< What has been merged into the pixels that travel.
  Layers onto;    ///< Of a receive: the adjoining layers held there already, if any.
};

/// One participant's transfers, by round. A round's receives are merged in the order listed.
using Schedule = std::vector<Transfer>;

struct Algorithm {
  std::string_view name;
  /// Appends the transfers of participant `me` of `count`.
  void (*plan)(int count, int me, Schedule& schedule);
  /// Where `me` holds all layers after the last round. These regions tile the image.
  Region (*result)(int count, int me);
  /// Whose region holds the place `at`.
  int (*holder)(int count, std::int64_t at);
  /// Whether "auto" considers it: each participant has few transfers, and works them out quickly.
  bool (*is_short)(int count);
};

[[nodiscard]] std::span<const Algorithm> algorithms();
/// Null for "auto". Throws a UsageError for an unknown name.
[[nodiscard]] const Algorithm* algorithm_named(std::string_view name);

}  // namespace weft::composite
