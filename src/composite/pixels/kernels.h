#pragma once

#include <span>
#include <vector>

#include "composite/pixels/deep_jobs.h"
#include "composite/pixels/form.h"
#include "core/buffer.h"

namespace weft::composite {

/// Launches the pixel kernels on one device. Each call returns when its work is done.
class Kernels {
 public:
  explicit Kernels(Device device) : device_(device), counters_(device, 4) {}

  [[nodiscard]] Device device() const { return device_; }

  /// A rectangle around the drawn pixels of `source`: a tight one if that is much smaller.
  [[nodiscard]] Rect find_bounds(const Source& source, const Blank& blank);
  void close_gaps(const CloseGapsJob& job, int rows) const;

  struct Packed {
    std::size_t bytes;
    std::size_t bytes_without_mirror;
  };
  /// `mirror` may be null.
  Packed pack(const Form& form, const Rows& rows, const Source& source, const Raster* mirror,
              std::byte* packed);
  void paste(const Rows& rows, const Source& source, const Raster& target) const;

  /// `from` is the form of the sources, and `to` that of the target.
  void merge(const Form& from, const Form& to, const CustomOperator& custom,
             const MergeRows& rows) const;

  /// Gives each row of the lists' area its number of fragments. Throws if the lists are invalid.
  void count_fragments(const FragmentLists& lists, std::span<std::uint32_t> counts);
  void load_fragments(const LoadFragmentsJob& job) const;

 private:
  template <class Job>
  void launch_rows(const Job& job, int rows, int width) const;
  std::uint32_t* zeroed_counters();
  [[nodiscard]] std::array<std::uint32_t, 4> read_counters() const;

  Device device_;
  Buffer<std::uint32_t> counters_;
  Buffer<std::uint32_t> row_counts_;
};

}  // namespace weft::composite
