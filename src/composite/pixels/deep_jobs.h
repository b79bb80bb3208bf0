#pragma once

// The kernels for deep images. An item is a row.

#include "composite/pixels/jobs.h"

namespace weft::composite {

/// A caller's DeepImage.
struct FragmentLists {
  const std::uint32_t* starts;
  const Fragment* fragments;
  std::size_t fragment_count;
  Rect area;
  bool bottom_up;

  [[nodiscard]] WEFT_INLINE const std::uint32_t* starts_of(int y) const {
    return starts + std::int64_t{bottom_up ? area.bottom - 1 - y : y - area.top} * area.width();
  }
};

/// Counts the fragments in each row of the lists' area, from the top.
struct CountFragmentsJob {
  static constexpr std::uint32_t invalid = ~0U;  ///< The row's starts are out of order or range.
  FragmentLists lists;
  std::uint32_t* counts;
};

/// Fills packed rows whose directory already gives each row its place.
struct LoadFragmentsJob {
  Rows rows;
  FragmentLists lists;
  std::byte* packed;
};

/// Packs records without room between the rows.
struct PackRecordsJob {
  static constexpr bool by_crews = true;
  Rows rows;
  Source source;
  std::byte* packed;
  std::uint32_t* used;  ///< Starts at 0, and counts units of `packed_alignment`.
};

/// The target is packed rows like those of LoadFragmentsJob, each with room for all sources.
struct MergeRecordsJob : MergeRows {};

/// Blends the sources' fragments into colours.
struct FlattenJob : MergeRows {};

}  // namespace weft::composite
