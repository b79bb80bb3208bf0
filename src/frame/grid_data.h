#pragma once

#include <atomic>
#include <future>
#include <list>
#include <memory>

#include "data/partition.h"
#include "data/statistics.h"
#include "frame/session.h"

namespace weft {

struct FlowCache;
struct ParticleCache;

/// Some values of a grid on this rank, on the host and, once asked for, on the GPU.
class LoadedField {
 public:
  explicit LoadedField(Field on_host) : host_(std::move(on_host)) {}
  [[nodiscard]] const Field& on_host() const { return host_; }
  /// The host's after all, if the GPU has no room for them.
  [[nodiscard]] const Field& on(Device device);

 private:
  Field host_;
  std::optional<Field> gpu_;
};

/// Values that are held so that the next layer need not read them.
using LoadedFields = std::vector<std::shared_ptr<LoadedField>>;

/// Which values of a grid: a field as stored, or one component of it as scalars on the points.
struct FieldChoice {
  std::size_t field = 0;
  int component = magnitude;
  bool as_point_scalars = false;

  bool operator==(const FieldChoice&) const = default;
};

/// A volume file, split among the ranks. Values stay in memory while someone holds them.
class GridData {
 public:
  GridData(Session& session, std::string path, std::unique_ptr<VolumeSource> source);
  ~GridData() { stop_reading_ahead(); }

  [[nodiscard]] const std::string& path() const { return path_; }
  [[nodiscard]] const VolumeHeader& header() const { return source_->header(); }
  [[nodiscard]] const Partition& partition() const { return partition_; }
  [[nodiscard]] Brick brick() const;
  [[nodiscard]] std::size_t step() const { return step_; }
  [[nodiscard]] bool whole_series() const { return whole_series_; }

  /// Moves to the step nearest to `time`. If `whole_series`, summaries cover all steps.
  void go_to(double time, bool whole_series);
  /// Starts reading the values now in use at the step nearest to `time`, and returns at once.
  void read_ahead(double time);
  /// Opens `spec`, which is this file, again if it has times. go_to() must follow.
  void refresh(const DataSpec& spec, std::span<const std::string> derived);
  /// For a solver's own blocks, which now hold other values.
  void forget_values();
  /// Lets load() take any brick of those too, and not only this rank's. Collective.
  void fetch(std::size_t field, const Brick& brick) {
    source_->fetch(field, brick.stored(header().fields[field].association));
  }
  /// From now on, summaries stay as they first are, at any time, once they span two values.
  void hold() { holding_ = true; }

  [[nodiscard]] std::shared_ptr<LoadedField> load(const FieldChoice& choice, const Brick& brick);
  /// This rank's brick at any step.
  [[nodiscard]] std::shared_ptr<LoadedField> load_at(std::size_t step, const FieldChoice& choice) {
    return load(key_of(choice, brick().cells, step));
  }
  /// Null unless someone holds the values of this rank's brick, which may differ among the ranks.
  [[nodiscard]] std::shared_ptr<LoadedField> if_loaded(const FieldChoice& choice) const;
  /// Whether the present step is being read ahead, or has been and is not yet in use.
  [[nodiscard]] bool is_read_ahead() const;
  /// As VolumeSource::read(), at the present step.
  void read_box(std::size_t field, const Box& box, std::span<std::byte> out,
                const Progress& progress);

  /// Takes over what `other`, which has the same fields and times, knows of its values.
  void take_summaries(const GridData& other);
  // Summaries are collective.
  [[nodiscard]] ValueRange range(const FieldChoice& choice);
  /// Of point scalars; for a whole series, at its last step.
  [[nodiscard]] Histogram histogram(const FieldChoice& choice, const ValueRange& range, int bins);

  /// The field's components at each of `points`, NaN outside, the same on all ranks. Collective.
  [[nodiscard]] std::vector<double> sample(std::size_t field, bool interpolate,
                                           std::span<const Vec3> points);

  std::shared_ptr<FlowCache> flow_cache;  ///< See FlowData.
  std::shared_ptr<ParticleCache> particle_cache;

 private:
  struct Key {
    FieldChoice choice;
    Box cells;
    std::size_t step;
    bool operator==(const Key&) const = default;
  };

  struct HistogramKey {
    FieldChoice choice;
    std::size_t step;
    double low, high;
    int bins;
    bool operator==(const HistogramKey&) const = default;
  };
  using Fields = std::list<std::pair<Key, Field>>;

  [[nodiscard]] std::size_t last_step() const;
  [[nodiscard]] std::size_t step_nearest(double time) const;
  void stop_reading_ahead();
  void await_read_ahead(const Progress& progress);
  [[nodiscard]] std::optional<Field> take_if_read_ahead(const Key& key);
  [[nodiscard]] Key key_of(FieldChoice choice, const Box& cells, std::size_t step) const;
  [[nodiscard]] std::shared_ptr<LoadedField> find(const Key& key) const;
  [[nodiscard]] std::shared_ptr<LoadedField> load(const Key& key);
  [[nodiscard]] Field read(const Key& key, const Progress& progress);
  [[nodiscard]] Field read_stored(const Key& key, const Progress& progress);
  [[nodiscard]] Field read_point_scalars(const Key& key, const Progress& progress);

  Session& session_;
  std::string path_;
  std::unique_ptr<VolumeSource> source_;
  Partition partition_;
  std::size_t step_ = 0;
  bool whole_series_ = false;
  bool holding_ = false;
  std::list<std::pair<Key, std::weak_ptr<LoadedField>>> loaded_;
  std::list<std::pair<Key, ValueRange>> ranges_;
  std::list<std::pair<HistogramKey, Histogram>> histograms_;
  std::optional<std::size_t> step_ahead_;
  Fields ahead_;
  std::atomic<bool> stopping_ = false;
  std::future<Fields> reading_;
};

}  // namespace weft
