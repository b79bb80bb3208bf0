// HemeLB's geometry. Every rank reads the table of blocks, and then only its own run of blocks.

#include <algorithm>
#include <array>

#include "core/parallel.h"
#include "io/hemelb/open_hemelb.h"
#include "io/hemelb/xdr.h"
#include "io/input_file.h"
#include "io/site_piece.h"
#include "io/vtk/decompressor.h"

namespace weft::hemelb {
namespace {

constexpr std::uint32_t geometry_version = 4;
constexpr std::size_t preamble_bytes = 32, entry_bytes = 12;
constexpr std::uint32_t largest_block_side = 256, most_sites_a_side = 1 << 20;
constexpr int links = 26;
/// Of a fluid site: its flag, its links and the flag of its normal, and then all that these can
/// add.
constexpr std::uint64_t least_site_bytes = 4 + 4 * links + 4;
constexpr std::uint64_t most_site_bytes = least_site_bytes + std::uint64_t{8} * links + 12;
enum LinkKind : std::uint32_t { open_link, wall_link, inlet_link, outlet_link };
/// The links that cross the faces from -x, +x up to +z.
constexpr std::array<int, 6> links_of_faces{4, 21, 10, 15, 12, 13};

/// One that holds fluid.
struct StoredBlock {
  SiteIndex first;  ///< Its first site.
  std::uint32_t fluid, packed_bytes, bytes;
  std::uint64_t place;         ///< In the file.
  std::uint64_t fluid_before;  ///< In all blocks before it.
};

class GeometrySource final : public CellSource {
 public:
  explicit GeometrySource(const DataSpec& spec)
      : file_(spec.path), centres_(site_centres(spec, 1, {})) {
    read_table(read_preamble());
    if (fluid_ == 0) fail("{} holds no fluid sites", path());
  }

  [[nodiscard]] const std::vector<double>& times() const override { return no_times_; }

  CellHeader header(std::size_t /*time*/) override {
    return {.format = "HemeLB geometry",
            .patches = {{"wall"}, {"inlet"}, {"outlet"}},
            .pieces = {{.knows_seams = true}},
            .lattice = centres_};
  }

  std::unique_ptr<CellPiece> open(const PieceShare& share, std::size_t time) override;

  [[nodiscard]] Sites sites(const PieceShare& share) const {
    const auto start = [&](int part) {
      return std::ranges::lower_bound(blocks_, start_of_share(fluid_, part, share.parts), {},
                                      &StoredBlock::fluid_before);
    };
    const std::span mine(start(share.part), start(share.part + 1));
    if (mine.empty()) return {};
    const std::size_t count = mine.back().fluid_before + mine.back().fluid - mine[0].fluid_before;
    memory::check_host_has(count, sizeof(SiteIndex));
    Sites sites{Buffer<SiteIndex>(count), Buffer<std::uint16_t>(count)};
    parallel_for(std::ssize(mine), 16, [&](std::size_t begin, std::size_t end) {
      const auto decompressor = decompressor_for(Compression::zlib);
      for (const StoredBlock& block : mine.subspan(begin, end - begin))
        parse(block, unpacked(block, *decompressor).span(),
              block.fluid_before - mine[0].fluid_before, sites);
    });
    return sites;
  }

 private:
  [[nodiscard]] const std::string& path() const { return file_.path(); }
  [[nodiscard]] std::string damage_of(const StoredBlock& block, std::string_view what) const {
    const SiteIndex at = block.first / side_;
    return fmt::format("{} is damaged: block {},{},{} {}", path(), at.x, at.y, at.z, what);
  }

  /// Returns the blocks along each axis.
  Index3 read_preamble() {
    const std::string head = file_.head(preamble_bytes);
    const std::string cut = path() + " is cut short: it ends within its header";
    XdrCursor cursor(head, cut);
    cursor.take(8);
    if (const std::uint32_t version = cursor.next(); version != geometry_version)
      fail("{} has version {} of HemeLB's geometry, and weft reads {}", path(), version,
           geometry_version);
    const Index3 blocks{cursor.next(), cursor.next(), cursor.next()};
    const std::uint32_t side = cursor.next();
    cursor.next();
    if (side == 0 || side > largest_block_side ||
        std::max({blocks.x, blocks.y, blocks.z}) > most_sites_a_side / side)
      fail("{} is damaged: it claims to have {}x{}x{} blocks of {} sites a side", path(), blocks.x,
           blocks.y, blocks.z, side);
    side_ = static_cast<int>(side);
    return blocks;
  }

  void read_table(const Index3& size) {
    const std::uint64_t count = size.x * size.y * size.z;
    std::uint64_t place = preamble_bytes + entry_bytes * count;
    if (place > file_.size())
      fail(
          "{} is cut short or damaged: it holds {} bytes, but the table of {}x{}x{} blocks needs "
          "{}",
          path(), file_.size(), size.x, size.y, size.z, place);
    constexpr std::uint64_t at_once = 1 << 16;
    Buffer<std::byte> some(entry_bytes * std::min(count, at_once));
    for (std::uint64_t number = 0; number < count; ++number) {
      if (number % at_once == 0)
        file_.read(preamble_bytes + entry_bytes * number,
                   some.span().first(entry_bytes * std::min(count - number, at_once)));
      XdrCursor entry(some.span().subspan(entry_bytes * (number % at_once)), "");
      StoredBlock block{{}, entry.next(), entry.next(), entry.next(), place, fluid_};
      place += block.packed_bytes;
      if (block.fluid == 0) continue;
      const auto at = static_cast<std::int64_t>(number);
      block.first = vector_cast<std::int32_t>(
          Index3{at / size.z / size.y, at / size.z % size.y, at % size.z} * side_);
      check(block);
      fluid_ += block.fluid;
      blocks_.push_back(block);
    }
    if (place > file_.size())
      fail("{} is cut short: it holds {} bytes, but its blocks need {}", path(), file_.size(),
           place);
  }

  void check(const StoredBlock& block) const {
    const std::uint64_t sites = std::uint64_t{1} * side_ * side_ * side_;
    const std::uint64_t of_solids = 4 * (sites - block.fluid);
    if (block.fluid > sites || block.bytes < of_solids + block.fluid * least_site_bytes ||
        block.bytes > of_solids + block.fluid * most_site_bytes ||
        block.bytes > block.packed_bytes * greatest_expansion(Compression::zlib))
      fail("{}",
           damage_of(block, fmt::format("cannot have {} fluid sites in {} bytes, packed into {}",
                                        block.fluid, block.bytes, block.packed_bytes)));
  }

  [[nodiscard]] Buffer<std::byte> unpacked(const StoredBlock& block,
                                           Decompressor& decompressor) const {
    Buffer<std::byte> packed(block.packed_bytes), bytes(block.bytes);
    file_.read(block.place, packed.span());
    std::span in = packed.span(), out = bytes.span();
    decompressor.start_block();
    if (decompressor.step(in, out) != Decompressor::State::finished || !out.empty())
      fail("{}", damage_of(block, fmt::format("does not decompress to {} bytes", block.bytes)));
    return bytes;
  }

  /// For Sites::patches.
  [[nodiscard]] std::uint16_t next_fluid_site(XdrCursor& cursor, const StoredBlock& block) const {
    std::array<std::uint32_t, links> kinds{};
    for (std::uint32_t& kind : kinds) {
      kind = cursor.next();
      if (kind > outlet_link)
        fail("{}", damage_of(block, fmt::format("has a link of the unknown kind {}", kind)));
      cursor.take(kind == open_link ? 0 : kind == wall_link ? 4 : 8);
    }
    if (cursor.next() == 1) cursor.take(12);
    unsigned patches = 0;
    for (int face = 0; face < 6; ++face) patches |= kinds[links_of_faces[face]] << 2 * face;
    return patches;
  }

  void parse(const StoredBlock& block, std::span<const std::byte> bytes, std::size_t next,
             Sites& sites) const {
    const std::string misfit = damage_of(
        block, fmt::format("does not hold the {} fluid sites that it claims", block.fluid));
    XdrCursor cursor(bytes, misfit);
    const std::size_t end = next + block.fluid;
    for (int site = 0; site < side_ * side_ * side_; ++site) {
      const std::uint32_t fluid = cursor.next();
      if (fluid == 0) continue;
      if (fluid > 1 || next == end) fail("{}", misfit);
      sites.indices[next] =
          block.first + SiteIndex{site / side_ / side_, site / side_ % side_, site % side_};
      sites.patches[next++] = next_fluid_site(cursor, block);
    }
    if (next != end || cursor.left() > 0) fail("{}", misfit);
  }

  InputFile file_;
  Affine centres_;
  int side_ = 0;
  std::vector<StoredBlock> blocks_;
  std::uint64_t fluid_ = 0;
  std::vector<double> no_times_;
};

class GeometryPiece final : public SitePiece {
 public:
  GeometryPiece(const GeometrySource& source, const PieceShare& share)
      : source_(source), share_(share) {}

  Sites read_sites() override { return source_.sites(share_); }
  CellValues read_field(const FieldInfo& /*field*/, std::size_t /*time*/) override { return {}; }

 private:
  const GeometrySource& source_;
  PieceShare share_;
};

std::unique_ptr<CellPiece> GeometrySource::open(const PieceShare& share, std::size_t /*time*/) {
  return std::make_unique<GeometryPiece>(*this, share);
}

}  // namespace

std::unique_ptr<CellSource> open_geometry(const DataSpec& spec) {
  return std::make_unique<GeometrySource>(spec);
}

}  // namespace weft::hemelb
