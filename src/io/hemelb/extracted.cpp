// HemeLB's extracted properties. A share is a run of sites in the file's order, which is that of
// the solver's ranks, so each rank reads one stretch of a record.

#include <atomic>
#include <mutex>

#include "core/parallel.h"
#include "data/vicinity.h"
#include "io/hemelb/extracted_header.h"
#include "io/hemelb/open_hemelb.h"
#include "io/hemelb/xdr.h"
#include "io/site_piece.h"

namespace weft::hemelb {
namespace {

constexpr std::int64_t rows_a_task = 1 << 15;

/// A share's part of a record.
struct Rows {
  std::size_t time;
  PieceShare share;
  std::size_t count, width;
  Buffer<std::byte> bytes;

  /// Calls `use(begin, end)` on threads.
  void in_parallel(const std::function<void(std::int64_t, std::int64_t)>& use) const {
    parallel_for(static_cast<std::int64_t>(count), rows_a_task, use);
  }
  [[nodiscard]] const std::byte* operator[](std::size_t row) const { return &bytes[row * width]; }
};

class ExtractedSource final : public CellSource {
 public:
  explicit ExtractedSource(DataSpec spec) : spec_(std::move(spec)) { refresh(); }

  [[nodiscard]] const std::vector<double>& times() const override { return header_.steps; }

  void refresh() override {
    auto file = std::make_unique<InputFile>(spec_.path);
    ExtractedHeader header = read_extracted_header(*file);
    centres_ = site_centres(spec_, header.voxel_size, header.origin);
    file_ = std::move(file);
    header_ = std::move(header);
    last_ = nullptr;
  }

  CellHeader header(std::size_t /*time*/) override {
    require_a_step();
    CellHeader header{.format = fmt::format("HemeLB extraction, version {}", header_.version),
                      .pieces = {{.knows_seams = true}},
                      .lattice = centres_};
    for (const ExtractedField& field : header_.fields) header.fields.push_back(field.info);
    if (header_.bytes_after > 0)
      header.caveat = fmt::format(
          "{} is cut short or still being written: the record after step {} is not whole, and is "
          "left out",
          spec_.path, header_.steps.back());
    return header;
  }

  /// Each record lists the sites anew, and nothing promises the same ones in the same order.
  MeshChecksums checksums(std::size_t time, int part, int parts) override {
    const auto rows = rows_of(time, {0, part, parts});
    std::atomic<std::uint64_t> sum = header_.sites;
    rows->in_parallel([&](std::size_t row, std::size_t end) {
      std::uint64_t some = 0;
      for (; row < end; ++row)
        some += key_of(xdr_value<std::uint64_t>((*rows)[row]) + part,
                       row << 32 | xdr_value<std::uint32_t>((*rows)[row] + 8));
      sum += some;
    });
    return {sum, sum};
  }

  std::unique_ptr<CellPiece> open(const PieceShare& share, std::size_t time) override;

  Sites sites(std::size_t time, const PieceShare& share) {
    const auto rows = rows_of(time, share);
    Sites sites{Buffer<SiteIndex>(rows->count)};
    rows->in_parallel([&](std::size_t row, std::size_t end) {
      for (; row < end; ++row) {
        const std::byte* at = (*rows)[row];
        const SiteIndex site{xdr_value<std::int32_t>(at), xdr_value<std::int32_t>(at + 4),
                             xdr_value<std::int32_t>(at + 8)};
        if ((site.x | site.y | site.z) < 0)
          fail("{} is damaged: step {} has a site with an index of 2^31 or more", spec_.path,
               header_.steps[time]);
        sites.indices[row] = site;
      }
    });
    return sites;
  }

  /// As float32, with the offsets added in doubles.
  Field values(std::size_t time, const PieceShare& share, const FieldInfo& wanted) {
    Field result{{wanted.name, Association::cell, wanted.components}};
    for (const ExtractedField& field : header_.fields) {
      if (field.info.name != wanted.name || field.info.components != wanted.components) continue;
      const auto rows = rows_of(time, share);
      result.values = Buffer<std::byte>(rows->count * result.info.bytes_per_element());
      with_type(field.info.type, [&]<class T>(T) {
        if constexpr (sizeof(T) >= 4) decode<T>(*rows, field, result.as<float>());
      });
    }
    return result;
  }

 private:
  template <class T>
  static void decode(const Rows& rows, const ExtractedField& field, float* all) {
    rows.in_parallel([&](std::size_t row, std::size_t end) {
      for (float* out = all + row * field.offsets.size(); row < end; ++row)
        for (const std::byte* at = rows[row] + field.place; const double offset : field.offsets)
          *out++ = static_cast<float>(
              static_cast<double>(xdr_value<T>(std::exchange(at, at + sizeof(T)))) + offset);
    });
  }

  void require_a_step() const {
    if (header_.steps.empty())
      fail(
          "{} is cut short or still being written: a step of {} sites takes {} bytes, and it has "
          "{}",
          spec_.path, header_.sites, header_.record_bytes(), header_.bytes_after);
  }

  /// The last ones are kept, as the sites and all fields lie mixed in them.
  std::shared_ptr<const Rows> rows_of(std::size_t time, const PieceShare& share) {
    require_a_step();
    const std::lock_guard lock(mutex_);
    if (last_ && last_->time == time && last_->share == share) return last_;
    last_ = nullptr;
    const std::uint64_t first = start_of_share(header_.sites, share.part, share.parts);
    const std::size_t count = start_of_share(header_.sites, share.part + 1, share.parts) - first;
    const std::size_t width = header_.row_bytes;
    memory::check_host_has(count, width);
    Buffer<std::byte> bytes(count * width);
    file_->read(header_.first_record + time * header_.record_bytes() + step_bytes + first * width,
                bytes.span());
    return last_ = std::make_shared<Rows>(Rows{time, share, count, width, std::move(bytes)});
  }

  DataSpec spec_;
  std::unique_ptr<InputFile> file_;
  ExtractedHeader header_;
  Affine centres_;
  std::mutex mutex_;
  std::shared_ptr<const Rows> last_;
};

class ExtractedPiece final : public SitePiece {
 public:
  ExtractedPiece(ExtractedSource& source, const PieceShare& share, std::size_t time)
      : source_(source), share_(share), opened_at_(time) {}

  Sites read_sites() override { return source_.sites(opened_at_, share_); }
  CellValues read_field(const FieldInfo& field, std::size_t time) override {
    return {source_.values(time, share_, field)};
  }

 private:
  ExtractedSource& source_;
  PieceShare share_;
  std::size_t opened_at_;
};

std::unique_ptr<CellPiece> ExtractedSource::open(const PieceShare& share, std::size_t time) {
  return std::make_unique<ExtractedPiece>(*this, share, time);
}

}  // namespace

std::unique_ptr<CellSource> open_extracted(const DataSpec& spec) {
  return std::make_unique<ExtractedSource>(spec);
}

}  // namespace weft::hemelb
