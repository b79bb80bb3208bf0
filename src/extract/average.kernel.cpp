// Sums are in doubles, whose rounding vanishes in the float that is stored: the order of cells and
// faces, which a partition changes, does not show.

#include "core/kernel.h"
#include "extract/average_jobs.h"

namespace weft::WEFT_TARGET {
namespace {

using Step = SpreadJob::Step;

template <int width>
struct Sum {
  double terms[width + 1];

  WEFT_KERNEL void add(const Sum& other) {
    WEFT_UNROLL
    for (int i = 0; i <= width; ++i)
#ifdef __CUDACC__
      atomicAdd(terms + i, other.terms[i]);
#else
      terms[i] += other.terms[i];
#endif
  }
};

/// What a list gives each of its points. It has no weight if that is nothing.
template <int width, Step step>
WEFT_KERNEL Sum<width> gift_of(const SpreadJob& job, std::uint32_t list) {
  Sum<width> gift{};
  const auto take = [&](std::int64_t element, double weight) WEFT_LAMBDA {
    const float* values = job.values + element * (width == 1 ? 1 : job.sums.components);
    WEFT_UNROLL
    for (int i = 0; i < width; ++i)
      gift.terms[i] +=
          weight * values[width == 1 ? 0 : min(job.sums.first + i, job.sums.components - 1)];
    gift.terms[width] += weight;
  };
  const auto take_if_regular = [&](std::uint32_t cell) WEFT_LAMBDA {
    if (!job.is_regular || job.is_regular[cell]) take(cell, 1);
  };
  if constexpr (step == Step::faces) {
    take_if_regular(job.owners[list]);
    if (list < job.inner_count) take_if_regular(job.neighbours[list]);
  } else if constexpr (step == Step::cells) {
    take(list, 3);
  } else {
    take(list - job.first_list, 1);
    gift.terms[width] = -1;
    for (int i = 0; i < width; ++i)
      if (!__builtin_isfinite(gift.terms[i])) return {};
  }
  return gift;
}

/// Reads all the points first, or each would wait for the store before it.
template <int count, class Give>
WEFT_KERNEL void give_each(const std::uint32_t* from, const Give& give) {
  std::uint32_t points[count];
  WEFT_UNROLL
  for (int i = 0; i < count; ++i) points[i] = from[i];
  WEFT_UNROLL
  for (int i = 0; i < count; ++i) give(points[i]);
}

/// Of up to `most` lists. `place(point)` says where a point's sum lies.
template <int width, Step step, int most, class Place>
WEFT_KERNEL void spread(const SpreadJob& job, std::uint32_t first, std::uint32_t end,
                        const Place& place) {
  Sum<width> gifts[most];
  for (std::uint32_t list = first; list < end; ++list)
    gifts[list - first] = gift_of<width, step>(job, list);
  const std::uint32_t* at = job.lists.points + job.lists.starts[first];
  for (std::uint32_t list = first; list < end; ++list) {
    const Sum<width> gift = gifts[list - first];
    const auto give = [&](std::uint32_t point) WEFT_LAMBDA {
      if (step != Step::clear_boundary)
        place(point)->add(gift);
      else if (gift.terms[width] != 0)
        *place(point) = {};
    };
    const std::uint32_t size = job.lists.starts[list + 1] - job.lists.starts[list];
    // The steps are constants, so that the next list's points need not wait for `size`.
    if (size == 4)
      give_each<4>(at, give), at += 4;
    else if (size == 3)
      give_each<3>(at, give), at += 3;
    else
      for (const std::uint32_t* last = at + size; at < last; ++at) give(*at);
  }
}

template <int width, Step step>
WEFT_KERNEL_CALL void spread_item(const SpreadJob job, std::int64_t item) {
  auto* sums = reinterpret_cast<Sum<width>*>(job.sums.values);
  const auto any_point = [=](std::uint32_t point) WEFT_LAMBDA { return sums + point; };
  if (job.shares == 0)
    return spread<width, step, 1>(job, job.first_list + item, job.first_list + item + 1, any_point);

  const std::uint32_t low = job.sums.count * item / job.shares;
  const std::uint32_t count = job.sums.count * (item + 1) / job.shares - low;
  // Other shares' points go here, which is cheaper than a branch that cannot be foreseen.
  Sum<width> spare[16]{};
  const auto own_point = [&](std::uint32_t point) WEFT_LAMBDA {
    Sum<width>* const places[]{spare + point % 16, sums + point};
    return places[point - low < count];
  };
  for (std::uint32_t list = job.first_list, end; list < job.lists.count; list = end) {
    end = list + min(PointLists::block - list % PointLists::block, job.lists.count - list);
    const PointLists::Reach reach = job.lists.reaches[list / PointLists::block];
    if (reach.high < low || reach.low >= low + count) continue;
    if (reach.low >= low && reach.high < low + count)
      spread<width, step, PointLists::block>(job, list, end, any_point);
    else
      spread<width, step, PointLists::block>(job, list, end, own_point);
  }
}

template <int width>
WEFT_KERNEL void spread_item(const SpreadJob& job, std::int64_t item) {
  switch (job.step) {
    case Step::faces: return spread_item<width, Step::faces>(job, item);
    case Step::cells: return spread_item<width, Step::cells>(job, item);
    case Step::clear_boundary: return spread_item<width, Step::clear_boundary>(job, item);
    case Step::boundary: return spread_item<width, Step::boundary>(job, item);
  }
}

}  // namespace

template <>
WEFT_KERNEL void run(const ReachJob& job, std::int64_t block) {
  const PointLists& lists = job.lists;
  const std::int64_t first = block * PointLists::block;
  const std::uint32_t* at = lists.points + lists.starts[first];
  const std::uint32_t* end =
      lists.points + lists.starts[min<std::int64_t>(first + PointLists::block, lists.count)];
  Uint low = ~Uint{}, high{};
  for (; end - at >= lanes; at += lanes) {
    low = min(low, load<Uint>(at));
    high = max(high, load<Uint>(at));
  }
  PointLists::Reach reach{~0U, 0};
  for (int i = 0; i < lanes; ++i)
    reach = {min(reach.low, lane(low, i)), max(reach.high, lane(high, i))};
  for (; at < end; ++at) reach = {min(reach.low, *at), max(reach.high, *at)};
  lists.reaches[block] = reach;
}
WEFT_EXPORT_JOB(ReachJob);

template <>
WEFT_KERNEL void run(const SpreadJob& job, std::int64_t item) {
  job.sums.width == 1 ? spread_item<1>(job, item) : spread_item<3>(job, item);
}
WEFT_EXPORT_JOB(SpreadJob);

template <>
WEFT_KERNEL void run(const TradeSumsJob& job, std::int64_t item) {
  const int width = job.sums.width;
  double* own = job.sums.values + std::int64_t{job.points[item]} * (width + 1);
  double* of_cells = job.traded + 2 * item * (width + 1);
  double* of_boundary = of_cells + width + 1;
  const bool on_boundary = (job.back ? of_boundary : own)[width] < 0;
  for (int i = 0; i <= width; ++i) {
    if (job.back) {
      own[i] = on_boundary ? of_boundary[i] : of_cells[i];
    } else {
      of_cells[i] = on_boundary ? 0 : own[i];
      of_boundary[i] = on_boundary ? own[i] : 0;
    }
  }
}
WEFT_EXPORT_JOB(TradeSumsJob);

template <>
WEFT_KERNEL void run(const MeansJob& job, std::int64_t point) {
  const PointSums& sums = job.sums;
  const double* own = sums.values + point * (sums.width + 1);
  float* means = job.means + point * sums.components + sums.first;
  for (int i = 0; i < min(sums.width, sums.components - sums.first); ++i)
    means[i] = static_cast<float>(own[i] / __builtin_fabs(own[sums.width]));
}
WEFT_EXPORT_JOB(MeansJob);

}  // namespace weft::WEFT_TARGET
