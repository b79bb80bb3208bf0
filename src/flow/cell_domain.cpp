#include <algorithm>
#include <cstring>

#include "core/launch.h"
#include "core/trace.h"
#include "flow/box_tree.h"
#include "flow/domain.h"
#include "flow/portals.h"
#include "flow/sheet.h"

namespace weft::flow {
namespace {

/// A point this far outside all elements is in a crack between two, or just beyond a warped wall.
constexpr float greatest_miss = 0.01F;
constexpr std::int64_t points_a_batch = 1 << 14;

class CellDomain : public Domain {
 public:
  CellDomain(Communicator& ranks, Device device, const CellMesh& mesh,
             std::span<const CellPart> parts, std::optional<int> flat_axis, const Affine& frame)
      : Domain(ranks, device, frame),
        flat_axis_(flat_axis),
        points_(mesh.positions.size()),
        host_(elements_of(mesh)),
        portals_(ranks, mesh, parts, host_),
        nodes_(node_count()) {
    const Affine to_frame = frame.inverse() * mesh.to_world;
    std::ranges::transform(mesh.positions.span(), nodes_.data(), [&](const Vec3f& position) {
      return vector_cast<float>(to_frame.point(vector_cast<double>(position)));
    });
    fill_middles(host_.middles, points_, 3, reinterpret_cast<float*>(nodes_.data()));
    tree_ = BoxTree(cell_boxes());
    if (device != Device::cuda) return;
    gpu_elements_ = host_.elements.copy_to(device);
    gpu_nodes_ = nodes_.copy_to(device);
  }

  [[nodiscard]] bool is_flat_along(int axis) const override { return axis == flat_axis_; }

  [[nodiscard]] std::vector<Particle> place(std::span<const Vec3> points) const override {
    const Affine to_frame = to_world().inverse();
    std::vector<Particle> mine(points.size());
    for (std::uint32_t id = 0; id < points.size(); ++id)
      mine[id] = {.position = vector_cast<float>(to_frame.point(points[id])), .id = id};
    std::vector<double> bids(points.size(), infinity);
    for (std::int64_t first = 0; first < std::ssize(mine); first += points_a_batch)
      bid(std::span(mine).subspan(first, std::min(points_a_batch, std::ssize(mine) - first)), bids);
    std::vector<double> best = bids;
    ranks().reduce(best, Communicator::Reduction::min);
    std::erase_if(mine, [&](const Particle& particle) {
      return bids[particle.id] == infinity || bids[particle.id] != best[particle.id];
    });
    return mine;
  }

  [[nodiscard]] std::vector<Particle> hand_over(Communicator& through,
                                                std::span<const Particle> leaving) const override {
    return portals_.pass(through, leaving);
  }

  [[nodiscard]] std::shared_ptr<const Field> at_nodes(
      std::shared_ptr<const Field> at_points) const override {
    const Buffer<std::byte>& given = at_points->values;
    const std::size_t bytes = node_count() * at_points->info.bytes_per_element();
    if (given.size() == bytes && given.usable_on(device())) return at_points;
    Field field{at_points->info, Buffer<std::byte>(bytes)};
    std::byte* next = std::ranges::copy(given.span(), field.values.data()).out;
    if (flat_axis_) std::ranges::copy(given.span(), next);
    fill_middles(host_.middles, points_, field.info.components, field.as<float>());
    field.values.move_to(device());
    return std::make_shared<Field>(std::move(field));
  }

  [[nodiscard]] std::variant<GridSpace, CellSpace> space() const override {
    return device() == Device::cuda ? CellSpace{gpu_elements_.data(), gpu_nodes_.data(), nullptr}
                                    : CellSpace{host_.elements.data(), nodes_.data(), nullptr};
  }

 private:
  [[nodiscard]] std::size_t node_count() const { return points_ + host_.middles.starts.size() - 1; }

  /// Those of a pointed element beyond these are its apex again.
  static std::span<const std::uint32_t> nodes_of(const Element& element) {
    return {element.nodes, element.shape & Element::pointed ? 5U : 8U};
  }

  [[nodiscard]] BoxTree::Box box_of(std::uint32_t first_element, std::uint32_t end) const {
    BoxTree::Box box;
    for (std::uint32_t element = first_element; element < end; ++element)
      for (const std::uint32_t node : nodes_of(host_.elements[element]))
        box.include({nodes_[node], nodes_[node]});
    const Vec3f margin = (box.high - box.low) * greatest_miss;
    return first_element == end ? box : BoxTree::Box{box.low - margin, box.high + margin};
  }

  [[nodiscard]] Buffer<BoxTree::Box> cell_boxes() const {
    Buffer<BoxTree::Box> boxes(host_.first_of_cells.size() - 1);
    parallel_for(std::ssize(boxes), 4096, [&](std::int64_t cell, std::int64_t end) {
      for (; cell < end; ++cell)
        boxes[cell] = box_of(host_.first_of_cells[cell], host_.first_of_cells[cell + 1]);
    });
    return boxes;
  }

  /// A whole number. The least wins: by the miss, then by the element's place, which no partition
  /// changes, and last by the rank.
  [[nodiscard]] double bid_of(std::int32_t element, float miss) const {
    std::uint64_t key = 0;
    for (const std::uint32_t node : nodes_of(host_.elements[element])) key += key_of(nodes_[node]);
    const auto grade = static_cast<std::uint64_t>(std::max(miss, 0.F) / negligible_miss);
    return static_cast<double>(grade << 44 | key >> 40 << 20 | ranks().rank());
  }

  /// Gives each particle the element of this rank's best bid for it.
  void bid(std::span<Particle> particles, std::span<double> bids) const {
    std::vector<Candidate> candidates;
    std::vector<Particle*> owners;
    for (Particle& particle : particles)
      tree_.for_each_around(particle.position, [&](std::uint32_t cell) {
        for (auto element = host_.first_of_cells[cell]; element < host_.first_of_cells[cell + 1];
             ++element) {
          candidates.push_back({particle.position, static_cast<std::int32_t>(element)});
          owners.push_back(&particle);
        }
      });
    const Buffer<Candidate> asked = to_buffer(candidates, device());
    Buffer<float> misses(device(), asked.size());
    launch_lanes(
        device(),
        MissJob{std::get<CellSpace>(space()), asked.data(), std::ssize(asked), misses.data()},
        std::ssize(asked));
    misses.move_to(Device::scalar);
    for (std::size_t i = 0; i < candidates.size(); ++i) {
      if (!(misses[i] <= greatest_miss)) continue;
      const double offer = bid_of(candidates[i].element, misses[i]);
      if (offer >= bids[owners[i]->id]) continue;
      bids[owners[i]->id] = offer;
      owners[i]->element = candidates[i].element;
    }
  }

  std::optional<int> flat_axis_;
  std::size_t points_;
  Elements host_;
  Portals portals_;
  Buffer<Vec3f> nodes_;
  BoxTree tree_;
  Buffer<Element> gpu_elements_;
  Buffer<Vec3f> gpu_nodes_;
};

}  // namespace

std::shared_ptr<const Domain> cell_domain(Communicator& ranks, Device device, const CellMesh& mesh,
                                          std::span<const CellPart> parts,
                                          std::optional<int> flat_axis, const Affine& frame) {
  const TraceSpan span("link cells");
  if (!flat_axis) return std::make_shared<CellDomain>(ranks, device, mesh, parts, flat_axis, frame);
  const CellMesh thick = thickened(mesh, *flat_axis);
  const CellPart whole{.boundary = {0, static_cast<std::uint32_t>(thick.faces.count())}};
  return std::make_shared<CellDomain>(ranks, device, thick, std::span(&whole, 1), flat_axis, frame);
}

}  // namespace weft::flow
