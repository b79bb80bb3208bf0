#include "frame/rank_cells.h"

#include <algorithm>
#include <map>

#include "core/error.h"
#include "core/parallel.h"
#include "core/trace.h"
#include "data/lattice/site_cells.h"
#include "data/local_frame.h"

namespace weft {
namespace {

using Reduction = Communicator::Reduction;

constexpr std::int64_t values_a_task = 1 << 16;

Field unknown_floats(const FieldInfo& like, std::size_t elements) {
  Field field{{like.name, like.association, like.components}};
  field.values = Buffer<std::byte>(elements * field.info.bytes_per_element());
  field.values.fill_bytes(0xff);  // NaN
  return field;
}

/// Copies `count` elements from `first` on to `place`.
void copy_as_floats(const Field& from, std::size_t first, std::size_t count, Field& to,
                    std::size_t place) {
  const std::size_t width = to.info.components;
  float* out = to.as<float>() + place * width;
  with_type(from.info.type, [&]<class T>(T) {
    parallel_for(static_cast<std::int64_t>(count * width), values_a_task,
                 [out, in = from.as<T>() + first * width, slope = from.info.slope,
                  intercept = from.info.intercept](std::int64_t i, std::int64_t end) {
                   for (; i < end; ++i)
                     out[i] = static_cast<float>(static_cast<double>(in[i]) * slope + intercept);
                 });
  });
}

/// Element `i` of the result is element `which[i]` of `from`.
Field picked_as_floats(const Field& from, std::span<const std::int32_t> which, FieldInfo like) {
  Field to{{std::move(like.name), like.association, like.components}};
  to.values = Buffer<std::byte>(which.size() * to.info.bytes_per_element());
  with_type(from.info.type, [&]<class T>(T) {
    parallel_for(std::ssize(which), values_a_task, [&](std::int64_t i, std::int64_t end) {
      const std::int64_t width = like.components;
      const double slope = from.info.slope, intercept = from.info.intercept;
      for (float* out = to.as<float>() + i * width; i < end; ++i)
        for (const T value : std::span(from.as<T>() + which[i] * width, width))
          *out++ = static_cast<float>(static_cast<double>(value) * slope + intercept);
    });
  });
  return to;
}

template <class Real>
void copy_centred(const Field& from, const Affine& frame, Vec3f* to) {
  parallel_for(static_cast<std::int64_t>(from.elements()), values_a_task,
               [to, in = from.as<Vector3<Real>>(), origin = frame.origin,
                shrink = 1 / frame.axes.x.x](std::int64_t i, std::int64_t end) {
                 for (; i < end; ++i)
                   to[i] = vector_cast<float>((vector_cast<double>(in[i]) - origin) * shrink);
               });
}

std::shared_ptr<CellMesh> copy_to(Device device, const CellMesh& mesh) {
  const CellFaces& faces = mesh.faces;
  return std::make_shared<CellMesh>(
      CellMesh{mesh.to_world,
               mesh.positions.copy_to(device),
               {faces.cell_count, faces.starts.copy_to(device), faces.points.copy_to(device),
                faces.owners.copy_to(device), faces.neighbours.copy_to(device),
                faces.solid.copy_to(device), faces.boundary}});
}

}  // namespace

RankCells::RankCells(ChosenPieces chosen, std::string path, const CellHeader& header,
                     std::size_t step)
    : chosen_(std::move(chosen)),
      path_(std::move(path)),
      faces_version_(header.faces_version),
      parts_(chosen_.mine.size()),
      coordinates_(parts_.size()),
      read_(header.points_version),
      host_(std::make_shared<CellMesh>()),
      site_centres_(header.lattice) {
  if (site_centres_) {
    if (parts_.empty()) return;
    sites_ = chosen_.mine[0].cells->read_sites();
    if (sites_.indices.size() > INT32_MAX)
      fail("one rank has too many sites: {}\n  Use more ranks.", sites_.indices.size());
    parts_[0].cells = {0, static_cast<std::uint32_t>(sites_.indices.size())};
    return;
  }
  std::map<int, int> pieces_by_region;
  for (const std::size_t piece : chosen_.pieces) {
    pieces_by_region[header.pieces[piece].region] += header.pieces[piece].counts;
    if (header.pieces[piece].fleeting) faces_version_.reset();
  }
  const auto hides_seams = [&](std::size_t piece) {
    const PieceInfo& info = header.pieces[piece];
    return !info.knows_seams && info.counts && pieces_by_region.at(info.region) > 1;
  };
  seeks_seams_ = chosen_.drops_cells || std::ranges::any_of(chosen_.pieces, hides_seams);

  std::vector<CellFaces> faces(parts_.size());
  for_each_part([&](std::size_t part, CellPiece& cells) {
    faces[part] = cells.read_faces();
    coordinates_[part] = cells.read_points(step);
    const std::size_t piece = chosen_.mine[part].share.piece;
    parts_[part] = {.points = {0, static_cast<std::uint32_t>(coordinates_[part].elements())},
                    .piece = piece,
                    .region = header.pieces[piece].region,
                    .hides_seams = hides_seams(piece)};
  });
  host_->faces = join(std::move(faces), parts_);
  inner_count_ = host_->faces.inner_count();
  std::ranges::copy_if(host_->faces.boundary, std::back_inserter(patches_),
                       [](const FaceRun& run) { return run.patch >= 0; });
}

bool RankCells::serves(const CellHeader& header) const {
  return faces_version_ == header.faces_version && site_centres_ == header.lattice;
}

void RankCells::for_each_part(const std::function<void(std::size_t, CellPiece&)>& work) const {
  parallel_for(std::ssize(parts_), 1, [&](std::size_t part, std::size_t end) {
    for (; part < end; ++part) work(part, *chosen_.mine[part].cells);
  });
}

void RankCells::read_points(const CellHeader& header, std::size_t step) {
  if (is_placed(header) || read_ == header.points_version) return;
  read_ = header.points_version;
  if (site_centres_) return;
  read_.reset();
  coordinates_.resize(parts_.size());
  for_each_part([&](std::size_t part, CellPiece& cells) {
    coordinates_[part] = cells.read_points(step);
    if (coordinates_[part].elements() != parts_[part].points.size())
      fail("{} is damaged: a mesh of {} points moves to {} points", path_,
           parts_[part].points.size(), coordinates_[part].elements());
  });
  read_ = header.points_version;
}

CellValues RankCells::read_field(const FieldInfo& field, std::size_t step) const {
  const auto range = field.association == Association::cell ? &CellPart::cells : &CellPart::points;
  const std::size_t count = parts_.empty() ? 0 : (parts_.back().*range).end;
  if (lattice_ && count > 0) {
    const Field read = chosen_.mine[0].cells->read_field(field, step).values;
    if (read.info.components != field.components || read.elements() != count)
      fail("{} has no {} values of '{}' for each site", path_, field.components, field.name);
    return {picked_as_floats(read, lattice_->listed.span(), field)};
  }
  CellValues joined{unknown_floats(field, count)};
  const bool has_boundary = field.association == Association::cell && !patches_.empty();
  joined.boundary =
      unknown_floats(field, has_boundary ? parts_.back().boundary.end - inner_count_ : 0);
  for_each_part([&](std::size_t part, CellPiece& cells) {
    const auto fits = [&](const Field& read, const IndexRange& place) {
      if (read.values.empty()) return false;
      if (read.info.components != field.components || read.elements() != place.size())
        fail("{} is damaged: '{}' has {} x {} values where {} x {} are needed", path_, field.name,
             read.elements(), read.info.components, place.size(), field.components);
      return true;
    };
    const CellValues read = cells.read_field(field, step);
    if (const IndexRange& place = parts_[part].*range; fits(read.values, place))
      copy_as_floats(read.values, 0, place.size(), joined.values, place.begin);
    if (has_boundary && fits(read.boundary, parts_[part].boundary))
      copy_boundary(part, read.boundary, joined.boundary);
  });
  return joined;
}

void RankCells::copy_boundary(std::size_t part, const Field& from, Field& to) const {
  const IndexRange& faces = parts_[part].boundary;
  for (auto run = std::ranges::lower_bound(patches_, faces.begin, {}, &FaceRun::begin);
       run != patches_.end() && run->begin < faces.end; ++run)
    copy_as_floats(from, run->begin - faces.begin, run->end - run->begin, to,
                   run->begin - inner_count_);
}

Bounds RankCells::bounds_of_points() const {
  Bounds bounds;
  bool holes = false;
  for (const Field& part : coordinates_) bounds.include(finite_bounds(part, holes));
  if (holes) fail("{} is damaged: a point's coordinates are not finite", path_);
  return bounds;
}

void RankCells::place_sites(Communicator& ranks) {
  if (!lattice_) {
    auto lattice = std::make_shared<const SiteLattice>(ranks, sites_, *site_centres_, path_);
    host_->to_world = local_frame(lattice->bounds(), ValueType::float64, path_);
    ranks.check_in();
    lattice_ = std::move(lattice);
    sites_.indices = {};
    facts_ = {lattice_->total, lattice_->total, lattice_->bounds()};
    seeks_seams_ = true;
  }
  placed_ = std::exchange(read_, std::nullopt);
}

void RankCells::make_faces_of_sites() {
  SiteCells cells = cells_of(*lattice_, sites_.patches.span());
  corners_ = std::move(cells.corners);
  host_->positions = Buffer<Vec3f>(corners_.size());
  const Affine to_local = host_->to_world.inverse() * lattice_->to_world;
  for (std::size_t point = 0; point < corners_.size(); ++point)
    host_->positions[point] =
        vector_cast<float>(to_local.point(vector_cast<double>(corners_[point])));
  std::vector<CellFaces> faces;
  for (CellPart& part : parts_) {
    part.points = {0, static_cast<std::uint32_t>(corners_.size())};
    faces.push_back(std::move(cells.faces));
  }
  host_->faces = join(std::move(faces), parts_);
}

void RankCells::place(Communicator& ranks) {
  if (site_centres_) return place_sites(ranks);
  Bounds bounds = bounds_of_points();
  unite(ranks, {&bounds, 1});
  const Affine frame = local_frame(bounds, ValueType::float64, path_);
  placed_.reset();
  gpu_ = nullptr;
  if (host_.use_count() > 1) host_ = copy_to(Device::scalar, *host_);
  host_->to_world = frame;
  host_->positions.ensure(Device::scalar, parts_.empty() ? 0 : parts_.back().points.end);
  for (std::size_t part = 0; part < parts_.size(); ++part) {
    const Field& from = coordinates_[part];
    (from.info.type == ValueType::float32
         ? copy_centred<float>
         : copy_centred<double>)(from, frame, host_->positions.data() + parts_[part].points.begin);
  }

  const CellFaces& faces = host_->faces;
  std::array<double, 2> counts{static_cast<double>(faces.cell_count),
                               static_cast<double>(std::ranges::count(faces.solid.span(), 0))};
  ranks.reduce(counts, Reduction::sum);
  facts_ = {std::llround(counts[0]), std::llround(counts[0] - counts[1]), bounds};
  coordinates_.clear();
  placed_ = std::exchange(read_, std::nullopt);
}

void RankCells::settle_seams(Communicator& ranks) {
  if (!seeks_seams_) return;
  const TraceSpan span("find seams");
  lattice_ ? make_faces_of_sites() : find_seams(ranks, *host_, parts_, chosen_.drops_cells);
  ranks.check_in();
  seeks_seams_ = false;
}

std::shared_ptr<const CellMesh> RankCells::mesh(Device device) {
  if (device != Device::cuda) return host_;
  if (!gpu_) gpu_ = copy_to(device, *host_);
  return gpu_;
}

std::vector<PointNumbers> RankCells::read_point_numbers() const {
  std::vector<PointNumbers> numbers(parts_.size());
  for_each_part([&](std::size_t part, CellPiece& cells) {
    numbers[part] = lattice_ ? numbers_of(corners_.span()) : cells.read_point_numbers();
    if (numbers[part].numbers.size() != parts_[part].points.size()) numbers[part].numbers = {};
  });
  return numbers;
}

Neighbourhood& RankCells::neighbourhood(Communicator& ranks) {
  if (neighbourhood_) return *neighbourhood_;
  const TraceSpan span("link points");
  SharedPoints shared(ranks, *host_, parts_,
                      chosen_.one_share ? std::vector<PointNumbers>(1) : read_point_numbers(),
                      SharedPoints::Scope::regions);
  Neighbourhood made(*host_, std::move(shared));
  ranks.check_in();
  return neighbourhood_.emplace(std::move(made));
}

std::int64_t RankCells::count_points(Communicator& ranks) const {
  const std::vector<PointNumbers> numbers = read_point_numbers();
  const SharedPoints shared(ranks, *host_, parts_, numbers, SharedPoints::Scope::each_piece_alone);
  std::size_t count = host_->positions.size() - shared.copies();
  for (std::size_t part = 0; part < parts_.size(); ++part)
    if (chosen_.mine[part].share.part == 0) count += numbers[part].unused;
  return std::llround(ranks.reduce(static_cast<double>(count), Reduction::sum));
}

}  // namespace weft
