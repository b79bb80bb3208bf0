// A mesh migrates in clusters: runs of the primitives that each rank has built.

#include <algorithm>
#include <array>
#include <cmath>
#include <tuple>

#include "core/parallel.h"
#include "data/cluster_deals.h"
#include "data/mesh_sharing.h"
#include "frame/cargo.h"

namespace weft {
namespace {

constexpr std::size_t clusters_a_rank = 1024, most_clusters = 65536;
constexpr std::size_t probes_a_cluster = 16;
/// A covered pixel costs so many small triangles; about half of them are hidden.
constexpr double cost_of_pixel = 0.5;

/// A line's last two corners are the same, as are a point's all.
std::array<Vec3, 3> primitive_corners(const Mesh& mesh, std::size_t primitive) {
  const auto at = [&](std::uint32_t vertex) { return vector_cast<double>(mesh.positions[vertex]); };
  if (primitive < mesh.triangle_count()) {
    const std::uint32_t* corners = &mesh.triangles[3 * primitive];
    return {at(corners[0]), at(corners[1]), at(corners[2])};
  }
  primitive -= mesh.triangle_count();
  const std::uint32_t* first = primitive < mesh.line_count()
                                   ? &mesh.lines[2 * primitive]
                                   : &mesh.points[primitive - mesh.line_count()];
  const Vec3 last = at(first[primitive < mesh.line_count() ? 1 : 0]);
  return {at(*first), last, last};
}

/// Of a primitive given in view space. `stroke` is its width in pixels, unless it is filled.
double drawing_cost(std::array<Vec3, 3> corners, const View& view, const Rect& area,
                    double stroke) {
  if (std::ranges::none_of(corners, [&](const Vec3& corner) { return corner.z > view.near_z; }))
    return 0;
  Bounds box;
  for (Vec3& corner : corners) {
    corner = view.project({corner.x, corner.y, std::max(corner.z, view.near_z)});
    box.include(corner);
  }
  const double width =
      std::min<double>(box.high.x, area.right) - std::max<double>(box.low.x, area.left);
  const double height =
      std::min<double>(box.high.y, area.bottom) - std::max<double>(box.low.y, area.top);
  if (!(width >= 0 && height >= 0)) return 0;
  const double whole = std::abs(cross(corners[1] - corners[0], corners[2] - corners[0]).z) / 2;
  const double pixels =
      stroke > 0 ? stroke * (width + height + stroke) : std::min(whole, width * height);
  return std::isfinite(pixels) ? 1 + cost_of_pixel * pixels : 0;
}

/// Whether primitives that are equally near may look different. The earlier one then has to win,
/// and between ranks the lower one does.
bool order_shows(const SurfaceLayer& layer) {
  const SurfaceStyle& style = layer.style();
  const Mesh& mesh = layer.mesh();
  const bool varies = style.by_field || style.own_colors || style.edges;
  return style.draw != SurfaceStyle::Draw::surface ||
         mesh.primitive_count() > mesh.triangle_count() || (layer.is_from_file() && varies);
}

class ClusterCargo : public Cargo {
 public:
  ClusterCargo(const Session& session, const BuiltLayer& built) : ranks_(session.ranks) {
    const SurfaceLayer& home = *built.surface;
    const std::string& asked = session.options.clusters;
    const bool keeps_order = order_shows(home) || (asked == "auto" && home.is_from_file());
    way_ = ranks_.reduce(keeps_order, Communicator::Reduction::max) > 0 ? Way::in_order
           : asked == "least-loaded"                                    ? Way::least_loaded
                                                                        : Way::regions;
    list_clusters(home.mesh().primitive_count());
    const double bytes = ranks_.reduce(bytes_held(built), Communicator::Reduction::sum);
    bytes_a_primitive_ = bytes / static_cast<double>(std::max<std::size_t>(primitives_, 1));
    corrections_.assign(homes_.size(), 1);
    owners_ = homes_;
  }

  void weigh(std::span<const BuiltLayer> home, std::span<const Glance> glances) override {
    const SurfaceLayer& layer = *home[0].surface;
    costs_.assign(homes_.size(), 0);
    for (const Glance& glance : glances) add_costs(layer, glance);
    ranks_.reduce(costs_, Communicator::Reduction::sum);
    for (std::size_t cluster = 0; cluster < costs_.size(); ++cluster)
      costs_[cluster] *= corrections_[cluster];
    if (way_ == Way::regions) find_centres(layer, glances);
  }

  [[nodiscard]] std::vector<double> costs() const override { return sums(costs_, owners_); }

  void correct(std::span<const double> factors) override {
    for (std::size_t cluster = 0; cluster < costs_.size(); ++cluster) {
      costs_[cluster] *= factors[owners_[cluster]];
      corrections_[cluster] *= factors[owners_[cluster]];
    }
  }

  Plan plan(std::span<const double> shares, double evenness) override {
    const std::vector<double> weights = evened(costs_, sizes_, evenness);
    planned_ = way_ == Way::in_order  ? deal_in_order(weights, shares)
               : way_ == Way::regions ? deal_by_region(weights, shares, centres_)
                                      : deal_to_least_loaded(costs_, shares, owners_);
    Plan plan{sums(costs_, planned_), sums(sizes_, planned_)};
    for (double& bytes : plan.bytes) bytes *= bytes_a_primitive_;
    return plan;
  }

  std::vector<BuiltLayer> move(std::span<const BuiltLayer> home) override {
    owners_ = planned_;
    const int me = ranks_.rank();
    bool is_at_home = true;
    for (std::size_t cluster = 0; cluster < homes_.size(); ++cluster)
      is_at_home = is_at_home && (homes_[cluster] == me) == (owners_[cluster] == me);
    std::vector<std::vector<PrimitiveRun>> runs(ranks_.size());
    for (std::size_t cluster = first_; !is_at_home && cluster < end_; ++cluster)
      append_run(runs[owners_[cluster]], run_of(cluster));
    std::vector<Mesh> parts = trade_parts(ranks_, home[0].surface->mesh_on_host(), runs).parts;
    if (is_at_home) return {BuiltLayer{}};
    const auto moved = std::make_shared<SurfaceLayer>(*home[0].surface, joined_meshes(parts));
    parts.clear();
    std::ignore = moved->drawable();
    return {{.surface = moved}};
  }

 private:
  enum class Way { in_order, least_loaded, regions };

  void list_clusters(std::size_t mine) {
    const std::vector<std::size_t> counts = ranks_.all_gather(mine);
    for (const std::size_t count : counts) primitives_ += count;
    cluster_size_ = primitives_ / std::min(clusters_a_rank * counts.size(), most_clusters) + 1;
    for (int rank = 0; rank < ranks_.size(); ++rank) {
      if (rank == ranks_.rank()) first_ = homes_.size();
      for (std::size_t first = 0; first < counts[rank]; first += cluster_size_) {
        homes_.push_back(rank);
        sizes_.push_back(static_cast<double>(std::min(cluster_size_, counts[rank] - first)));
      }
      if (rank == ranks_.rank()) end_ = homes_.size();
    }
  }

  /// Of a cluster whose home is this rank.
  [[nodiscard]] PrimitiveRun run_of(std::size_t cluster) const {
    return {(cluster - first_) * cluster_size_, static_cast<std::size_t>(sizes_[cluster])};
  }

  /// Calls `use(cluster, primitive, count)` for some primitives of each of this rank's clusters.
  /// Each stands for `count` of them.
  void probe(const std::function<void(std::size_t, std::size_t, double)>& use) const {
    parallel_for(static_cast<std::int64_t>(end_ - first_), 256,
                 [&](std::int64_t begin, std::int64_t end) {
                   for (std::size_t cluster = first_ + begin; cluster < first_ + end; ++cluster) {
                     const auto [first, count] = run_of(cluster);
                     const std::size_t probes = std::min(count, probes_a_cluster);
                     for (std::size_t i = 0; i < probes; ++i)
                       use(cluster, first + (2 * i + 1) * count / (2 * probes),
                           sizes_[cluster] / static_cast<double>(probes));
                   }
                 });
  }

  void add_costs(const SurfaceLayer& layer, const Glance& glance) {
    const Mesh& mesh = layer.mesh_on_host();
    const SurfaceStyle& style = layer.style();
    const Affine to_view = glance.view.from_world() * layer.placement() * mesh.to_world;
    const Rect area = glance.view.area();
    probe([&](std::size_t cluster, std::size_t primitive, double count) {
      std::array<Vec3, 3> corners = primitive_corners(mesh, primitive);
      for (Vec3& corner : corners) corner = to_view.point(corner);
      const bool is_filled =
          style.draw == SurfaceStyle::Draw::surface && primitive < mesh.triangle_count();
      costs_[cluster] += count * glance.samples *
                         drawing_cost(corners, glance.view, area, is_filled ? 0 : style.line_width);
    });
  }

  /// From an eye at rest, regions are wedges that each cover their own part of the picture.
  void find_centres(const SurfaceLayer& layer, std::span<const Glance> glances) {
    const Mesh& mesh = layer.mesh_on_host();
    const View& view = glances.back().view;
    const Affine to_world = layer.placement() * mesh.to_world;
    const bool is_at_rest =
        glances.size() > 1 && std::ranges::all_of(glances, [&](const auto& other) {
          return other.view.eye == view.eye && other.view.forward == view.forward;
        });
    const Affine map = is_at_rest ? Affine::scaling({0.5, 1, 1}) * view.from_world() * to_world
                                  : Affine::scaling(cutting_lengths(to_world, glances));
    std::vector<double> sums(3 * homes_.size());
    probe([&](std::size_t cluster, std::size_t primitive, double count) {
      Vec3 at = map.point(primitive_corners(mesh, primitive)[0]);
      if (is_at_rest) at = Vec3{at.x, at.y, 0} / (view.orthographic ? 1 : length(at));
      for (int axis = 0; axis < 3; ++axis)
        if (std::isfinite(at[axis])) sums[3 * cluster + axis] += at[axis] * count / sizes_[cluster];
    });
    ranks_.reduce(sums, Communicator::Reduction::sum);
    centres_.clear();
    for (std::size_t i = 0; i < sums.size(); i += 3)
      centres_.push_back({sums[i], sums[i + 1], sums[i + 2]});
  }

  [[nodiscard]] std::vector<double> sums(std::span<const double> values,
                                         std::span<const int> owners) const {
    std::vector<double> sums(ranks_.size());
    for (std::size_t cluster = 0; cluster < values.size(); ++cluster)
      sums[owners[cluster]] += values[cluster];
    return sums;
  }

  Communicator& ranks_;
  Way way_;
  std::size_t primitives_ = 0, cluster_size_ = 0;
  double bytes_a_primitive_ = 0;
  std::size_t first_ = 0, end_ = 0;  // the clusters whose home is this rank
  // For each cluster of all ranks, in the mesh's order.
  std::vector<int> homes_, owners_, planned_;
  std::vector<double> sizes_, costs_, corrections_;
  std::vector<Vec3> centres_;
};

}  // namespace

std::unique_ptr<Cargo> cluster_cargo(const Session& session, const BuiltLayer& home) {
  return std::make_unique<ClusterCargo>(session, home);
}

}  // namespace weft
