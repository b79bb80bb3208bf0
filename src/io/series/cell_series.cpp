// Each step is a source of its own, so nothing is kept between them.

#include <mutex>

#include "core/error.h"
#include "io/series/series.h"

namespace weft {
namespace {

/// A file with several times of its own stands for its last.
std::size_t last_time_of(const CellSource& source) {
  return std::max<std::size_t>(source.times().size(), 1) - 1;
}

class StepPiece final : public CellPiece {
 public:
  StepPiece(std::shared_ptr<CellSource> source, const PieceShare& share)
      : source_(std::move(source)),
        time_(last_time_of(*source_)),
        piece_(source_->open(share, time_)) {}

  CellFaces read_faces() override { return piece_->read_faces(); }
  Field read_points(std::size_t /*time*/) override { return piece_->read_points(time_); }
  CellValues read_field(const FieldInfo& field, std::size_t /*time*/) override {
    return piece_->read_field(field, time_);
  }
  std::vector<std::uint32_t> read_zone(std::size_t zone) override {
    return piece_->read_zone(zone);
  }
  PointNumbers read_point_numbers() override { return piece_->read_point_numbers(); }
  Sites read_sites() override { return piece_->read_sites(); }

 private:
  std::shared_ptr<CellSource> source_;
  std::size_t time_;
  std::unique_ptr<CellPiece> piece_;
};

class CellSeries final : public CellSource {
 public:
  CellSeries(DataSpec spec, Timeline timeline, TimelineReader read_timeline)
      : spec_(std::move(spec)),
        timeline_(std::move(timeline)),
        read_timeline_(std::move(read_timeline)) {}

  [[nodiscard]] const std::vector<double>& times() const override { return timeline_.times; }

  CellHeader header(std::size_t time) override {
    const auto source = source_at(time);
    CellHeader header = source->header(last_time_of(*source));
    header.format += " series";
    header.faces_version = std::hash<std::string>()(timeline_.steps[time][0].path);
    header.points_version = header.faces_version;
    return header;
  }

  void refresh() override {
    timeline_ = read_timeline_();
    open_ = nullptr;
  }

  std::unique_ptr<CellPiece> open(const PieceShare& share, std::size_t time) override {
    return std::make_unique<StepPiece>(source_at(time), share);
  }

 private:
  std::shared_ptr<CellSource> source_at(std::size_t time) {
    const std::lock_guard lock(mutex_);
    if (open_ && open_time_ == time) return open_;
    const std::string& path = timeline_.steps[time][0].path;
    Source source = open_step(spec_, timeline_.steps[time]);
    if (auto* cells = std::get_if<std::unique_ptr<CellSource>>(&source))
      open_ = std::move(*cells);
    else if (const auto* mesh = std::get_if<MeshSource>(&source))
      open_ = cells_of_mesh(path, (*mesh)([](double) {}));
    else
      fail("cannot read {}: it lists the volume {}, but not all its files have that grid",
           spec_.path, path);
    open_time_ = time;
    return open_;
  }

  DataSpec spec_;
  Timeline timeline_;
  TimelineReader read_timeline_;
  std::mutex mutex_;
  std::shared_ptr<CellSource> open_;
  std::size_t open_time_ = 0;
};

}  // namespace

std::unique_ptr<CellSource> cell_series(const DataSpec& spec, Timeline timeline,
                                        TimelineReader read_timeline) {
  return std::make_unique<CellSeries>(spec, std::move(timeline), std::move(read_timeline));
}

}  // namespace weft
