#pragma once

// What the ranks tell each other of their blocks.

#include "data/box.h"
#include "data/field.h"
#include "weft/blocks.h"
#include "weft/communicator.h"

namespace weft::held {

/// Of one rank.
struct Census {
  /// The same on all ranks that hold anything.
  struct Whole {
    std::size_t kind = std::variant_npos;  ///< An index into Held.
    Extent3 points{};
    Triple origin{}, spacing{};
    bool operator==(const Whole&) const = default;
  };

  Whole whole;
  std::vector<FieldInfo> fields;
  bool has_blocks = false;            ///< If not, `fields` are of an empty block, or none.
  std::vector<std::int64_t> numbers;  ///< What the kind's Set needs to know of the blocks.
  Completeness completeness = Completeness::full;  ///< It is not part of encoded().

  /// Checks a block's fields and flags, and counts them in. `what` names the block.
  void add(const BlockValues& block, bool is_empty, const std::string& what);
  [[nodiscard]] std::string encoded() const;
};

/// Of all ranks.
struct Roll {
  Census::Whole whole;
  std::vector<FieldInfo> fields;
  std::vector<std::vector<std::int64_t>> numbers;  ///< By rank.
};

/// Throws if the ranks contradict each other, or none holds `path`. Collective.
[[nodiscard]] Roll call_roll(Communicator& ranks, const std::string& encoded,
                             const std::string& path);

/// Every rank's text, in rank order. Collective.
[[nodiscard]] std::vector<std::string> all_texts(Communicator& ranks, const std::string& mine);

/// Throws unless a structured block can have so many points.
[[nodiscard]] Index3 checked_points(const Extent3& points, const std::string& what);
[[nodiscard]] Index3 cells_between(const Index3& points);
/// What is left of a block's points or cells, counted from its first.
[[nodiscard]] Box without_ghosts(const Index3& size, const GhostLayers& layers,
                                 const std::string& what);

}  // namespace weft::held
