#include "extract/cells/sample_jobs.h"
#include "extract/cells/shared.kernel.h"

namespace weft::WEFT_TARGET {
namespace {

WEFT_KERNEL Vec3 corner_of(const FacesView& faces, const Ring& ring, std::uint32_t corner) {
  return vector_cast<double>(faces.positions[ring.points[corner]]);
}

WEFT_KERNEL Vec3 centre_of(const FacesView& faces, const Ring& ring) {
  Vec3 sum{};
  for (std::uint32_t i = 0; i < ring.size; ++i) sum = sum + corner_of(faces, ring, i);
  return sum / static_cast<double>(ring.size);
}

WEFT_KERNEL Vec3 area_of(const FacesView& faces, const Ring& ring) {
  const Vec3 first = corner_of(faces, ring, 0);
  Vec3 area{};
  for (std::uint32_t i = 2; i < ring.size; ++i)
    area = area + cross(corner_of(faces, ring, i - 1) - first, corner_of(faces, ring, i) - first);
  return area;
}

struct Passage {
  int turns;  ///< Times out of the owner, less times into it.
  double distance;
};

/// How a ray along `axis` passes a face between two distances. The face is a fan from its least
/// point, and each term only changes its sign with the face's direction, so no ray slips between
/// two faces and both cells of a face agree.
WEFT_KERNEL_CALL Passage pass(const FacesView& faces, const Ring& ring, const Vec3& origin,
                              int axis, double near, double far) {
  const auto seen = [&](std::uint32_t corner) WEFT_LAMBDA {
    const Vec3 p = corner_of(faces, ring, corner) - origin;
    return Vec3{p[axis], p[(axis + 1) % 3], p[(axis + 2) % 3]};
  };
  const auto spanned = [](const Vec3& a, const Vec3& b)
                           WEFT_LAMBDA { return a.y * b.z - a.z * b.y; };
  const auto turns_of = [&](const Vec3& a, const Vec3& b) WEFT_LAMBDA {
    return int{a.z <= 0 && b.z > 0 && spanned(a, b) > 0} -
           int{b.z <= 0 && a.z > 0 && spanned(a, b) < 0};
  };
  if (ring.size < 3) return {};
  std::uint32_t least = 0;
  for (std::uint32_t i = 1; i < ring.size; ++i)
    if (precedes(faces.positions[ring.points[i]], faces.positions[ring.points[least]])) least = i;

  Passage passage{0, near};
  const Vec3 a = seen(least);
  for (std::uint32_t i = ring.after(least); ring.after(i) != least; i = ring.after(i)) {
    const Vec3 b = seen(i);
    const Vec3 c = seen(ring.after(i));
    const int turns = turns_of(a, b) + turns_of(b, c) + turns_of(c, a);
    if (turns == 0) continue;
    const double distance = (spanned(b, c) * a.x + (spanned(c, a) * b.x + spanned(a, b) * c.x)) /
                            (spanned(b, c) + (spanned(c, a) + spanned(a, b)));
    if (distance > near && distance < far)
      passage = {passage.turns + turns, max(passage.distance, distance)};
  }
  return passage;
}

WEFT_KERNEL Passage pass_ahead(const FacesView& faces, const Ring& ring, const Vec3& origin) {
  return pass(faces, ring, origin, 0, 0, 1e300);
}

/// The weights of a cell's points at a position. They give linear fields exactly.
class Weights {
 public:
  WEFT_KERNEL Weights(const PickedFaces& picked, const Located& at)
      : faces_(picked.faces), position_(at.position), solid_(picked.faces.is_solid(at.cell)) {
    const std::uint32_t rank = rank_in(picked.cells, at.cell);
    listed_ = picked.listed + picked.starts[rank];
    count_ = picked.starts[rank + 1] - picked.starts[rank];
    // A polygon is made solid by a depth along which nothing changes.
    if (!solid_) depth_[longest_axis(area_of(faces_, ring(0)))] = 1;
  }

  /// Calls `use(point, weight)`, perhaps several times for a point.
  template <class Use>
  WEFT_KERNEL void for_each(const Use& use) const {
    std::uint32_t points[8];
    Vec3 at{0.5, 0.5, 0.5};
    if (!find_hexahedron(points) || !invert_hexahedron(points, at)) return in_tetrahedra(use);
    for (int i = 0; i < 8; ++i) {
      const Vec3 parts = parts_of(i, at);
      use(points[i], parts.x * parts.y * parts.z);
    }
  }

 private:
  [[nodiscard]] WEFT_KERNEL Ring ring(std::uint32_t i) const { return ring_of(faces_, listed_[i]); }

  static WEFT_KERNEL Vec3 parts_of(int corner, const Vec3& at) {
    return {corner & 1 ? at.x : 1 - at.x, corner & 2 ? at.y : 1 - at.y,
            corner & 4 ? at.z : 1 - at.z};
  }

  /// The factors of three vectors that add up to `sum`.
  static WEFT_KERNEL Vec3 solve(const Vec3& a, const Vec3& b, const Vec3& c, const Vec3& sum) {
    return Vec3{dot(sum, cross(b, c)), dot(sum, cross(c, a)), dot(sum, cross(a, b))} /
           dot(a, cross(b, c));
  }

  /// The bits of an index into `points` choose the far side along each axis.
  [[nodiscard]] WEFT_KERNEL bool find_hexahedron(std::uint32_t* points) const {
    if (count_ != (solid_ ? 6 : 1)) return false;
    for (std::uint32_t i = 0; i < count_; ++i)
      if (ring(i).size != 4) return false;
    for (int i = 0; i < 4; ++i) points[i] = points[i + 4] = ring(0).points[i ^ i >> 1];
    const auto in_base = [&](std::uint32_t point) WEFT_LAMBDA {
      int corner = 0;
      while (corner < 4 && points[corner] != point) ++corner;
      return corner;
    };
    int raised = 0;
    for (std::uint32_t i = 1; i < count_; ++i)
      for (int edge = 0; edge < 8; ++edge) {
        const int foot = in_base(ring(i).points[edge / 2]);
        const std::uint32_t head = ring(i).points[(edge / 2 + (edge % 2 ? 1 : 3)) % 4];
        if (foot == 4 || in_base(head) != 4) continue;
        points[foot + 4] = head;
        raised |= 1 << foot;
      }
    return !solid_ || raised == 15;
  }

  /// Newton's method.
  [[nodiscard]] WEFT_KERNEL bool invert_hexahedron(const std::uint32_t* points, Vec3& at) const {
    for (int round = 0; round < 20; ++round) {
      Vec3 miss{}, along_x{}, along_y{}, along_z{};
      for (int i = 0; i < 8; ++i) {
        const Vec3 corner = vector_cast<double>(faces_.positions[points[i]]) - position_ +
                            depth_ * (i & 4 ? 1.0 : -1.0);
        const Vec3 parts = parts_of(i, at);
        miss = miss + corner * (parts.x * parts.y * parts.z);
        along_x = along_x + corner * ((i & 1 ? 1 : -1) * parts.y * parts.z);
        along_y = along_y + corner * ((i & 2 ? 1 : -1) * parts.z * parts.x);
        along_z = along_z + corner * ((i & 4 ? 1 : -1) * parts.x * parts.y);
      }
      const Vec3 step = solve(along_x, along_y, along_z, miss);
      at = at - step;
      const Vec3 from_middle = at - Vec3{0.5, 0.5, 0.5};
      if (dot(step, step) < 1e-20) return dot(from_middle, from_middle) < 2;
    }
    return false;
  }

  /// Each edge of each face makes a tetrahedron with the centres of the face and of the cell.
  template <class Use>
  WEFT_KERNEL void in_tetrahedra(const Use& use) const {
    Vec3 centre = depth_;
    for (std::uint32_t i = 0; i < count_; ++i)
      centre = centre + centre_of(faces_, ring(i)) / static_cast<double>(count_);

    double deepest = -1e300;
    Vec3 parts{};
    Ring face = ring(0);
    std::uint32_t edge = 0;
    for (std::uint32_t i = 0; i < count_; ++i) {
      const Ring each = ring(i);
      const Vec3 middle = centre_of(faces_, each) - centre;
      for (std::uint32_t k = 0; k < each.size; ++k) {
        const Vec3 found =
            solve(corner_of(faces_, each, k) - centre,
                  corner_of(faces_, each, each.after(k)) - centre, middle, position_ - centre);
        const double rest = solid_ ? 1 - found.x - found.y - found.z : 1;
        const double depth = min(min(found.x, found.y), min(found.z, rest));
        if (!(depth > deepest) || rest - rest != 0) continue;
        deepest = depth, parts = found, face = each, edge = k;
      }
    }
    const auto share_out = [&](const Ring& among, double weight) WEFT_LAMBDA {
      for (std::uint32_t k = 0; k < among.size; ++k) use(among.points[k], weight / among.size);
    };
    use(face.points[edge], parts.x);
    use(face.points[face.after(edge)], parts.y);
    share_out(face, parts.z);
    for (std::uint32_t i = 0; i < count_; ++i)
      share_out(ring(i), (1 - parts.x - parts.y - parts.z) / count_);
  }

  const FacesView& faces_;
  Vec3 position_;
  bool solid_;
  Vec3 depth_{};
  const std::uint32_t* listed_;
  std::uint32_t count_;
};

WEFT_KERNEL void cast(const CastRaysJob& job, std::uint32_t face, std::uint32_t ray) {
  const FacesView& faces = job.faces;
  const Ring ring = ring_of(faces, face);
  const Vec3& origin = job.bins.origins[ray];
  if (!faces.is_solid(faces.owners[face])) {
    const int axis = longest_axis(area_of(faces, ring));
    if (faces.owner(face) != no_index &&
        pass(faces, ring, origin, axis, -sheet_tolerance, sheet_tolerance).turns != 0)
      atomic_max(&job.hits[ray].sheet, faces.owners[face] + 1);
    return;
  }
  const Passage passage = pass_ahead(faces, ring, origin);
  const std::uint32_t left = passage.turns > 0 ? faces.owner(face) : faces.neighbour(face);
  if (passage.turns == 0 || left == no_index) return;
  const std::uint64_t nearness = ~bit_cast<std::uint32_t>(static_cast<float>(passage.distance));
  atomic_max(&job.hits[ray].exit, nearness << 32 | left);
}

}  // namespace

template <>
WEFT_KERNEL void run(const CastRaysJob& job, std::int64_t face) {
  const RayBins& bins = job.bins;
  const Ring ring = ring_of(job.faces, face);
  if (ring.size < 3) return;
  Vec3f least = job.faces.positions[ring.points[0]];
  Vec3f most = least;
  for (std::uint32_t i = 1; i < ring.size; ++i) {
    const Vec3f p = job.faces.positions[ring.points[i]];
    least = {min(least.x, p.x), min(least.y, p.y), min(least.z, p.z)};
    most = {max(most.x, p.x), max(most.y, p.y), max(most.z, p.z)};
  }
  const Vec3 margin{sheet_tolerance, sheet_tolerance, sheet_tolerance};
  const Vec3 low = vector_cast<double>(least) - margin;
  const Vec3 high = vector_cast<double>(most) + margin;
  if (low.y > bins.high.y || low.z > bins.high.z || high.y < bins.low.y || high.z < bins.low.z)
    return;
  for (int z = bins.bin_along(2, low.z); z <= bins.bin_along(2, high.z); ++z) {
    const std::uint32_t* row = bins.starts + std::int64_t{z} * bins.side;
    const std::uint32_t end = row[bins.bin_along(1, high.y) + 1];
    for (std::uint32_t i = row[bins.bin_along(1, low.y)]; i < end; ++i) {
      const Vec3& p = bins.origins[bins.rays[i]];
      if (p.x <= high.x && p.y >= low.y && p.y <= high.y && p.z >= low.z && p.z <= high.z)
        cast(job, face, bins.rays[i]);
    }
  }
}
WEFT_EXPORT_JOB(CastRaysJob);

template <>
WEFT_KERNEL void run(const PickCellsJob& job, std::int64_t ray) {
  const RayHits& hits = job.hits[ray];
  if (hits.exit != 0) add_member(job.cells, static_cast<std::uint32_t>(hits.exit));
  if (hits.sheet != 0) add_member(job.cells, hits.sheet - 1);
}
WEFT_EXPORT_JOB(PickCellsJob);

template <>
WEFT_KERNEL void run(const ListFacesJob& job, std::int64_t face) {
  const PickedFaces& picked = job.picked;
  const auto list = [&](std::uint32_t cell) WEFT_LAMBDA {
    if (cell == no_index || !has_member(picked.cells, cell)) return;
    const std::uint32_t rank = rank_in(picked.cells, cell);
    const std::uint32_t place = atomic_add(job.counts + rank, 1U);
    if (picked.listed) picked.listed[picked.starts[rank] + place] = face;
  };
  list(picked.faces.owner(face));
  list(picked.faces.neighbour(face));
}
WEFT_EXPORT_JOB(ListFacesJob);

template <>
WEFT_KERNEL void run(const ConfirmCellsJob& job, std::int64_t ray) {
  const PickedFaces& picked = job.picked;
  const RayHits& hits = job.hits[ray];
  const auto cell = static_cast<std::uint32_t>(hits.exit);
  int turns = 0;
  if (hits.exit != 0) {
    const std::uint32_t rank = rank_in(picked.cells, cell);
    for (std::uint32_t i = picked.starts[rank]; i < picked.starts[rank + 1]; ++i) {
      const std::uint32_t face = picked.listed[i];
      const int out = pass_ahead(picked.faces, ring_of(picked.faces, face), job.origins[ray]).turns;
      turns += picked.faces.owners[face] == cell ? out : -out;
    }
  }
  job.cells[ray] = turns > 0 ? cell : hits.sheet - 1;
}
WEFT_EXPORT_JOB(ConfirmCellsJob);

template <>
WEFT_KERNEL void run(const SampleFieldJob& job, std::int64_t item) {
  const std::int64_t components = job.components;
  const auto add = [&](std::uint32_t element, double weight) WEFT_LAMBDA {
    for (int c = 0; c < components; ++c)
      job.to[item * components + c] += weight * job.from[element * components + c];
  };
  if (job.of_points)
    Weights(job.picked, job.located[item]).for_each(add);
  else
    add(job.located[item].cell, 1);
}
WEFT_EXPORT_JOB(SampleFieldJob);

}  // namespace weft::WEFT_TARGET
