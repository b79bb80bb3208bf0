#include "composite/compositor.h"

#include <algorithm>
#include <functional>
#include <numeric>

#include "composite/executor.h"
#include "core/error.h"
#include "core/names.h"
#include "core/trace.h"

namespace weft {
namespace {

using namespace composite;

enum class Call { nearest, over, maximum, share_depth };

/// What each rank tells all the others before any pixel moves.
struct Announcement {
  Call call;
  int algorithm;
  Extent size;
  Rect drawn;
  std::size_t order_hash;
};

int algorithm_named(std::string_view name) {
  const auto found = std::ranges::find(algorithms(), name, &Algorithm::name);
  if (found == algorithms().end())
    fail_usage("there is no compositor '{}'{}", name, suggest(name, schedule_names()));
  return static_cast<int>(found - algorithms().begin());
}

void check_agreement(const Announcement& root, const Announcement& other, int rank) {
  if (other.call != root.call) fail("ranks 0 and {} disagree on how to merge their pixels", rank);
  if (other.size != root.size)
    fail("ranks disagree on the image size: rank 0 has {}x{}, rank {} has {}x{}", root.size.width,
         root.size.height, rank, other.size.width, other.size.height);
  if (other.algorithm != root.algorithm)
    fail("ranks disagree on the compositor: rank 0 has {}, rank {} has {}",
         algorithms()[root.algorithm].name, rank, algorithms()[other.algorithm].name);
  if (other.order_hash != root.order_hash)
    fail("ranks 0 and {} disagree on the order from front to back", rank);
  if (!other.drawn.empty() && other.drawn.within(Rect::of(other.size)) != other.drawn)
    fail("rank {} has drawn outside its image of {}x{}", rank, other.size.width, other.size.height);
}

/// One array of a caller's image. One on the GPU is worked on through a copy on the host.
class Plane {
 public:
  template <class Pixel>
  Plane(Buffer<Pixel>& pixels, Extent size)
      : data_(reinterpret_cast<std::byte*>(pixels.data())),
        row_bytes_(sizeof(Pixel) * size.width),
        bytes_(pixels.bytes()),
        on_gpu_(pixels.on_gpu()) {
    if (size.width < 0 || size.height < 0 || std::cmp_not_equal(pixels.size(), size.pixels()))
      fail("an image of {}x{} holds {} pixels", size.width, size.height, pixels.size());
  }

  /// Returns the array on the host, where the rows of `needed` are up to date.
  std::byte* to_host(const Rect& needed, Workspace& copy) const {
    if (!on_gpu_) return data_;
    const TraceSpan span("read-back");
    copy.reserve(bytes_, bytes_);
    copy_rows(needed, copy.data(), data_);
    return copy.data();
  }

  void take_back(const Rect& changed, Workspace& copy) const {
    if (on_gpu_) copy_rows(changed, data_, copy.data());
  }

 private:
  void copy_rows(const Rect& rect, std::byte* to, const std::byte* from) const {
    if (rect.empty()) return;
    const std::size_t first = row_bytes_ * rect.top;
    memory::copy(true, to + first, from + first, row_bytes_ * rect.height());
  }

  std::byte* data_;
  std::size_t row_bytes_;
  std::size_t bytes_;
  bool on_gpu_;
};

/// A caller's image, whatever its pixels are.
struct Image {
  Extent size;
  Rect& drawn;
  std::span<const Plane> planes;
};

}  // namespace

struct Compositor::State {
  Communicator& ranks;
  int algorithm;
  Executor executor{ranks};
  std::vector<int> rank_order;
  std::vector<bool> listed;
  std::vector<Announcement> announcements;
  std::vector<Participant> layers;
  std::array<Workspace, max_planes> host_copies;

  void check_order(std::span<const int> order) {
    listed.assign(ranks.size(), false);
    for (const int rank : order)
      if (rank >= 0 && rank < ranks.size()) listed[rank] = true;
    if (order.size() != listed.size() || std::ranges::count(listed, true) != ranks.size())
      fail("the order from front to back must list each of the {} ranks once", ranks.size());
  }

  void announce(Call call, const Image& image, std::span<const int> order) {
    const std::string_view order_bytes(reinterpret_cast<const char*>(order.data()),
                                       order.size_bytes());
    ranks.all_gather(Announcement{call, algorithm, image.size, image.drawn,
                                  std::hash<std::string_view>{}(order_bytes)},
                     announcements);
    for (int rank = 0; rank < ranks.size(); ++rank)
      check_agreement(announcements[0], announcements[rank], rank);
  }

  Canvas to_host(const Image& image, std::span<const PlaneFormat> formats, const Rect& needed) {
    Canvas canvas{image.size, formats};
    for (std::size_t i = 0; i < image.planes.size(); ++i)
      canvas.planes[i] = image.planes[i].to_host(needed, host_copies[i]);
    return canvas;
  }

  void take_back(const Image& image, const Rect& drawn) {
    image.drawn = drawn;
    for (std::size_t i = 0; i < image.planes.size(); ++i)
      image.planes[i].take_back(drawn, host_copies[i]);
  }

  void merge(Call call, const Operator& merger, const Image& image, std::span<const int> order) {
    announce(call, image, order);
    layers.clear();
    for (const int rank : order)
      if (!announcements[rank].drawn.empty()) layers.push_back({rank, announcements[rank].drawn});
    const bool root_has_all = layers.empty() || (layers.size() == 1 && layers[0].rank == 0);
    if (root_has_all) return;
    executor.run(algorithms()[algorithm], merger, layers,
                 to_host(image, merger.planes, image.drawn));
    if (ranks.is_root()) take_back(image, drawn_by(layers));
  }

  void share_depth(const Image& image) {
    announce(Call::share_depth, image, {});
    const Rect shared = announcements[0].drawn.within(Rect::of(image.size));
    const TraceSpan span("exchange");
    const auto depth_only = nearest_operator.planes.first(1);
    executor.broadcast(shared, to_host(image, depth_only, ranks.is_root() ? shared : Rect{}));
    if (!ranks.is_root()) take_back(image, shared);
  }
};

std::vector<std::string> schedule_names() {
  std::vector<std::string> names;
  for (const Algorithm& algorithm : algorithms()) names.emplace_back(algorithm.name);
  return names;
}

Compositor::Compositor(Communicator& ranks, std::string_view schedule)
    : state_(new State{ranks, algorithm_named(schedule)}) {
  state_->rank_order.resize(ranks.size());
  std::iota(state_->rank_order.begin(), state_->rank_order.end(), 0);
}

Compositor::~Compositor() = default;

void Compositor::nearest(DepthImage& image) {
  if (state_->ranks.size() == 1) return;
  const std::array planes{Plane(image.depth, image.size), Plane(image.color, image.size)};
  state_->merge(Call::nearest, nearest_operator, {image.size, image.drawn, planes},
                state_->rank_order);
}

void Compositor::over(BlendImage& image, std::span<const int> order) {
  if (state_->ranks.size() == 1) return;
  state_->check_order(order);
  const std::array planes{Plane(image.pixels, image.size)};
  state_->merge(Call::over, over_operator, {image.size, image.drawn, planes}, order);
}

void Compositor::maximum(PeakImage& image) {
  if (state_->ranks.size() == 1) return;
  const std::array planes{Plane(image.pixels, image.size)};
  state_->merge(Call::maximum, maximum_operator, {image.size, image.drawn, planes},
                state_->rank_order);
}

void Compositor::share_depth(DepthImage& image) {
  if (state_->ranks.size() == 1) return;
  const std::array planes{Plane(image.depth, image.size)};
  state_->share_depth({image.size, image.drawn, planes});
}

}  // namespace weft
