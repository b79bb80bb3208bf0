#include "io/vtk/vtk_cells.h"

#include <algorithm>
#include <list>
#include <numeric>

#include "io/mesh/distinct.h"
#include "io/vtk/file_lists.h"
#include "io/vtk/step_contents.h"

namespace weft {
namespace {

/// The step that is drawn, the one that is read ahead, and the one that gave the faces.
constexpr std::size_t steps_to_keep = 3;

void make_point_cloud(CellList& cells) {
  const std::size_t count = cells.point_count;
  cells.types = Buffer<std::uint8_t>(count);
  cells.types.fill_bytes(1);
  cells.starts = Buffer<std::uint64_t>(count + 1);
  std::iota(cells.starts.data(), cells.starts.data() + count + 1, 0);
  cells.points = Buffer<std::uint32_t>(count);
  std::iota(cells.points.data(), cells.points.data() + count, 0);
}

class VtkCells final : public CellLister {
 public:
  VtkCells(std::string format, Timeline timeline, TimelineReader read_timeline)
      : format_(std::move(format)),
        timeline_(std::move(timeline)),
        read_timeline_(std::move(read_timeline)) {}

  VtkCells(const InputFile& file, VtkDataSet data)
      : format_(data.format), timeline_{data.times, {{{file.path()}}}} {
    steps_.emplace_front(0, std::make_shared<StepContents>(file, std::move(data)));
  }

  [[nodiscard]] const std::vector<double>& times() const override { return timeline_.times; }

  CellHeader header(std::size_t time) override {
    CellHeader header = step_at(time)->header();
    header.format = format_;
    header.faces_version = header.pieces.size();
    for (const std::string& zone : header.zones)
      header.faces_version = mix_hash(header.faces_version, std::hash<std::string>()(zone));
    header.points_version = header.faces_version;
    return header;
  }

  MeshChecksums checksums(std::size_t time, int part, int parts) override {
    MeshChecksums sums;
    if (!read_timeline_) return sums;
    const auto step = step_at(time);
    const std::size_t pieces = step->header().pieces.size();
    for (std::size_t piece = pieces * part / parts; piece < pieces * (part + 1) / parts; ++piece)
      step->with_piece(piece, [&](const OpenPiece& open) {
        const std::uint64_t faces = mix_hash(piece, checksum_of_cells(open));
        sums.faces += faces;
        sums.points += mix_hash(faces, checksum_of_points(open));
      });
    return sums;
  }

  void refresh() override {
    if (!read_timeline_) return;
    timeline_ = read_timeline_();
    steps_.clear();
  }

  CellList read_cells(std::size_t piece, std::size_t time) override {
    const auto step = step_at(time);
    CellList cells;
    step->with_piece(piece, [&](const OpenPiece& open) {
      cells = cells_of(open);
      if (is_point_cloud(*step, open)) make_point_cloud(cells);
    });
    if (const int patch = step->patch_of(piece); patch != FaceRun::unnamed) {
      cells.patches = Buffer<std::int32_t>(cells.cell_count());
      std::ranges::fill(cells.patches.span(), patch);
    }
    return cells;
  }

  Field read_points(std::size_t piece, std::size_t time) override {
    Field points;
    step_at(time)->with_piece(piece, [&](const OpenPiece& open) { points = coordinates_of(open); });
    return points;
  }

  Field read_field(std::size_t piece, const FieldInfo& info, std::size_t time) override {
    Field field;
    step_at(time)->with_piece(piece, [&](const OpenPiece& open) { field = field_of(open, info); });
    return field;
  }

  std::vector<std::uint32_t> read_zone(std::size_t piece, std::size_t zone,
                                       std::size_t time) override {
    const auto step = step_at(time);
    std::vector<std::uint32_t> cells;
    if (!step->is_in_zone(piece, zone)) return cells;
    step->with_piece(piece, [&](const OpenPiece& open) {
      cells.resize(is_point_cloud(*step, open) ? open.piece.point_count()
                                               : open.piece.cell_count());
    });
    std::iota(cells.begin(), cells.end(), 0);
    return cells;
  }

 private:
  /// Among other pieces of a grid, one without cells is just empty.
  static bool is_point_cloud(const StepContents& step, const OpenPiece& open) {
    return open.piece.cell_count() == 0 &&
           (open.data.kind == VtkKind::poly_data || step.header().pieces.size() == 1);
  }

  std::shared_ptr<StepContents> step_at(std::size_t time) {
    const std::lock_guard lock(mutex_);
    const auto known = std::ranges::find(steps_, time, &KeptStep::first);
    if (known == steps_.end())
      steps_.emplace_front(time,
                           std::make_shared<StepContents>(leaves_of(timeline_.steps.at(time))));
    else
      steps_.splice(steps_.begin(), steps_, known);
    if (steps_.size() > steps_to_keep) steps_.pop_back();
    return steps_.front().second;
  }

  using KeptStep = std::pair<std::size_t, std::shared_ptr<StepContents>>;

  std::string format_;
  Timeline timeline_;
  TimelineReader read_timeline_;
  std::mutex mutex_;
  std::list<KeptStep> steps_;  // the last used first
};

}  // namespace

std::unique_ptr<CellSource> open_vtk_cells(std::string format, Timeline timeline,
                                           TimelineReader read_timeline) {
  return source_of(
      std::make_unique<VtkCells>(std::move(format), std::move(timeline), std::move(read_timeline)));
}

std::unique_ptr<CellSource> open_vtk_cells(const InputFile& file, VtkDataSet data) {
  return source_of(std::make_unique<VtkCells>(file, std::move(data)));
}

}  // namespace weft
