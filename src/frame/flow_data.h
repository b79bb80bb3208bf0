#pragma once

#include "flow/defaults.h"
#include "frame/library.h"

namespace weft {

/// A grid or cells as particles see them. What is made for the present step stays with the data, so
/// the next FlowData finds it. Calls are collective.
class FlowData {
 public:
  FlowData(const Session& session, Dataset data);

  /// Empty for data without time.
  [[nodiscard]] const std::vector<double>& times() const;
  [[nodiscard]] std::size_t present_step() const;
  /// Whether the present step is one frame of a film through all.
  [[nodiscard]] bool is_in_film() const;

  /// Some of the data's fields at any step, all in one domain and in the present step's frame. The
  /// first must exist at that step; the others are NaN if they do not. Throws if the step has other
  /// cells than the present one.
  [[nodiscard]] std::vector<flow::Snapshot> at(std::size_t step,
                                               std::span<const std::size_t> fields);

  [[nodiscard]] flow::Setting setting() const;
  /// Of a vector field, at the present step.
  [[nodiscard]] const flow::Survey& survey(std::size_t field);
  /// With a shape and a count, which is `usual_count` if `seeds` has none.
  [[nodiscard]] Seeds settled(Seeds seeds, std::size_t field, int usual_count);
  /// Of settled seeds, in the data's space; the same on all ranks.
  [[nodiscard]] std::vector<Vec3> points_of(const Seeds& seeds);

 private:
  [[nodiscard]] std::vector<flow::Snapshot> read(std::size_t step,
                                                 std::span<const FieldInfo> fields);
  [[nodiscard]] std::shared_ptr<const flow::Domain> make_domain(CellStep& step,
                                                                const Affine& frame) const;

  const Session& session_;
  Dataset data_;
  std::shared_ptr<FlowCache> cache_;
};

}  // namespace weft
