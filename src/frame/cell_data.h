#pragma once

#include <memory>
#include <mutex>

#include "data/boundary_survey.h"
#include "frame/chosen_pieces.h"
#include "frame/grid_data.h"

namespace weft {

class CellStep;
class SiteLattice;

/// A source that several choices of cells share.
struct CellFile {
  std::string path;
  std::unique_ptr<CellSource> source;
  std::mutex reading;
};

/// Cells of any shape, dealt out to the ranks. Nothing is read or worked out before it is asked
/// for, and it is then kept until the time changes. What is handed out never changes.
///
/// Calls are collective unless they are const or say otherwise. After a failure they may be
/// repeated.
class CellData {
 public:
  /// Of all ranks' cells.
  struct Facts {
    std::int64_t cells = 0;
    std::int64_t solid_cells = 0;
    Bounds bounds;
  };
  using Values = std::shared_ptr<const CellValues>;

  CellData(Session& session, std::shared_ptr<CellFile> file, CellChoice choice);
  ~CellData();

  [[nodiscard]] const std::string& path() const;

  /// Moves to the step nearest to `time` and reads its mesh, unless that is the present one. If
  /// `whole_series`, summaries cover all steps. All that follows needs this first.
  void go_to(double time, bool whole_series);
  /// Starts reading, on a thread of its own, what the step nearest to `time` has for the fields
  /// now in use, and returns. Errors are left for go_to() to find.
  void read_ahead(double time);
  /// Forgets the steps, before the source numbers them anew. Not collective; go_to() must follow.
  void forget_steps();
  /// From now on, summaries stay what they last were, at any time, once they span two values.
  void hold();

  /// Unset for data without time.
  [[nodiscard]] std::optional<std::size_t> step() const;
  [[nodiscard]] const std::vector<double>& times() const;
  [[nodiscard]] bool whole_series() const;
  /// Calls `use` with any step, and stays at the present one.
  void visit_step(std::size_t number, const std::function<void(CellStep&)>& use);
  [[nodiscard]] const CellHeader& header() const;
  [[nodiscard]] const Facts& facts() const;
  /// Those of the header, then the derived ones on offer.
  [[nodiscard]] const std::vector<FieldInfo>& fields() const;
  /// If `name` is that of a derived field, such as "Q(U)", adds it to fields(). Not collective.
  void offer(const std::string& name);

  /// This rank's cells. Pieces that lie on one rank still meet in seams.
  [[nodiscard]] std::shared_ptr<const CellMesh> mesh(Device device);
  /// This rank's sites, in the order of its cells. Null unless the header has a lattice. It spares
  /// the mesh.
  [[nodiscard]] std::shared_ptr<const SiteLattice> lattice() const;
  /// As stored, with all components; or, if the choice says so, as scalars on the points.
  [[nodiscard]] Values values(const FieldChoice& choice, Device device);
  /// All components on the points. A cell field is averaged, to the same bits on all ranks.
  [[nodiscard]] Values point_values(std::size_t field, Device device);
  /// Of the choice's point scalars, at the points, in the data's own units.
  [[nodiscard]] Values point_gradients(const FieldChoice& choice, Device device);
  /// Frees the fields that have been read. Not collective.
  void forget_fields();
  [[nodiscard]] std::vector<FieldInfo> fields_in_use() const;
  /// How long this rank took to read the mesh.
  [[nodiscard]] double mesh_seconds() const;
  /// The first 1 / `one_in` of the pieces as data of their own, or null unless every rank can then
  /// have a whole piece.
  [[nodiscard]] std::shared_ptr<CellData> first_pieces(int one_in) const;

  /// For each boundary face: 1 if it is a seam, and the cell beyond it is `marked`. On the host.
  [[nodiscard]] Buffer<std::uint8_t> marked_beyond_seams(const Buffer<std::uint8_t>& marked);

  /// Of the values as stored, without those of the boundary.
  [[nodiscard]] ValueRange range(const FieldChoice& choice);
  /// Of one value a cell, or a point if the field is stored so; for a whole series, at its last
  /// step.
  [[nodiscard]] Histogram histogram(const FieldChoice& choice, const ValueRange& range, int bins);
  /// How much volume the choice's point scalars have in each bin; for a whole series, likewise.
  [[nodiscard]] std::vector<double> volumes(const FieldChoice& choice, const ValueRange& range,
                                            int bins);
  [[nodiscard]] const BoundarySurvey& survey();
  /// That of the survey, which most meshes are spared.
  [[nodiscard]] std::optional<int> thin_axis();
  /// For a whole series, of all its steps together.
  [[nodiscard]] Bounds lasting_bounds();
  /// As the undivided mesh has them; pieces that do not know their seams each count their own.
  [[nodiscard]] std::int64_t count_points();

  /// The field's components at each of `points`, NaN outside, the same on all ranks.
  [[nodiscard]] std::vector<double> sample(std::size_t field, bool interpolate,
                                           std::span<const Vec3> points);

  std::shared_ptr<FlowCache> flow_cache;  ///< See FlowData.
  std::shared_ptr<ParticleCache> particle_cache;

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace weft
