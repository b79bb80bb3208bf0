#include "composite/engine.h"

#include <algorithm>
#include <numeric>
#include <utility>

#include "core/bytes.h"

namespace weft::composite {
namespace {

/// So that any parcel fits in a message.
constexpr std::uint64_t most_fragments_a_pass = std::uint64_t{1} << 26;

/// Makes a frame's GPU the thread's, until the caller gets the thread back.
class OnGpu {
 public:
  OnGpu(int gpu, const CompositorOptions& options) {
    if (gpu == no_gpu || gpu == gpu::current()) return;
    if (options.progress != ProgressMode::thread) before_ = gpu::current();
    gpu::use(gpu);
  }
  OnGpu(const OnGpu&) = delete;
  OnGpu& operator=(const OnGpu&) = delete;
  ~OnGpu() {
    if (before_ != no_gpu) gpu::return_to(before_);
  }

 private:
  int before_ = no_gpu;
};

void add_counts(std::span<std::byte> sums, std::span<const std::byte> counts) {
  auto* sum = reinterpret_cast<std::uint64_t*>(sums.data());
  const auto* count = reinterpret_cast<const std::uint64_t*>(counts.data());
  std::transform(sum, sum + sums.size() / sizeof *sum, count, sum, std::plus());
}

}  // namespace

Engine::Engine(RankContext& common, int number)
    : context_{common},
      assembly_(common.post, tags * number),
      introductions_(common.post, tags * number),
      executor_(context_, tags * number + 1) {}

void Engine::begin(Ticket& ticket) {
  ticket_ = &ticket;
  context_.ledger.open(ticket.statistics);
  context_.ledger.begin_stage(ticket.statistics.bounds, "bounds");
  Request& request = ticket.request;
  image_ = {};
  drawn_ = {};
  own_fragments_.clear();
  try {
    const OnGpu on_gpu(request.gpu, context_.common.options);
    if (request.gpu != no_gpu) gpu::finish();
    if (!context_.tools || context_.tools->gpu != request.gpu) context_.tools.emplace(request.gpu);
    if (!request.refusal && !request.area.empty()) {
      if (const auto* image = std::get_if<PartialImage>(&request.image))
        look_at(*image);
      else
        look_at_fragments();
    }
  } catch (...) {
    request.refusal = describe(std::current_exception());
  }
  context_.ledger.begin_stage(ticket.statistics.agree, "agree");
  announce();
}

void Engine::look_at(const PartialImage& image) {
  const Request& request = ticket_->request;
  const Form form = request.form(Holding::image);
  const Rect area = request.area;
  drawn_ = area.within(image.drawn.value_or(area)).within(request.wanted());
  if (drawn_.empty()) return;

  // The arrays are taken from the corner of what may be read.
  const auto array_of = [&](const auto& given, int bytes) {
    PixelArray<std::byte> array = from_top(given, area, bytes, image.bottom_up);
    array.data +=
        (drawn_.top - area.top) * array.row_stride + (drawn_.left - area.left) * array.pixel_stride;
    return array;
  };
  const int color_bytes = form.pixel.color_bytes;
  PixelArray<std::byte> color = array_of(image.color, color_bytes);
  PixelArray<std::byte> depth{.pixel_stride = sizeof(float)};
  if (form.pixel.has_depth) depth = array_of(image.depth, sizeof(float));

  if (color.pixel_stride != color_bytes || depth.pixel_stride != sizeof(float)) {
    const auto room = [&](int bytes) {
      return packed_aligned(Extent{area.width(), area.height()}.pixels() * bytes);
    };
    image_copy_ =
        context_.common.segments.lease(room(color_bytes) + room(sizeof(float)), request.gpu);
    const auto close_gaps = [&](PixelArray<std::byte>& array, int bytes, std::byte* to) {
      context_.kernels().close_gaps(
          {array.data, array.row_stride, array.pixel_stride, to, drawn_.width(), bytes},
          drawn_.height());
      array = {to, std::ptrdiff_t{bytes} * drawn_.width()};
      ticket_->statistics.bounds.bytes += array.row_stride * drawn_.height();
    };
    close_gaps(color, color_bytes, image_copy_->data());
    if (depth.data) close_gaps(depth, sizeof(float), image_copy_->data() + room(color_bytes));
  }

  const Raster raster{color.data,       depth.data,  color.row_stride,
                      depth.row_stride, drawn_.left, drawn_.top};
  image_ = lend(raster, drawn_, form.pixel);
  if (!image.drawn)
    drawn_ = context_.kernels().find_bounds({raster, false, drawn_, form.pixel}, form.blank);
}

void Engine::look_at_fragments() {
  const Rect area = ticket_->request.area;
  own_fragments_.resize(area.height());
  context_.kernels().count_fragments(ticket_->request.fragment_lists(), own_fragments_);
  for (int y = area.top; y < area.bottom; ++y)
    if (own_fragments_[y - area.top] > 0) drawn_ = drawn_.joined({area.left, y, area.right, y + 1});
}

Lent Engine::lend(const Raster& raster, const Rect& area, const PixelShape& pixel) const {
  std::byte* first = raster.color_at(area.left, {0, area.top}, pixel.color_bytes);
  std::byte* last = first;
  for (const int y : {area.top, area.bottom - 1})
    for (const int x : {area.left, area.right})
      for (std::byte* corner :
           {raster.color_at(x, {0, y}, pixel.color_bytes), raster.depth_at(x, {0, y})}) {
        first = std::min(first, corner ? corner : first);
        last = std::max(last, corner ? corner : last);
      }
  return {context_.common.segments.address_of(first, last, ticket_->request.gpu), raster};
}

void Engine::announce() {
  const Request& request = ticket_->request;
  Post& post = context_.common.post;
  Summary summary = Summary::of(context_.common.options, request, post.rank(), post.size());
  summary.drawn = drawn_;
  summary.any_gpu = request.gpu != no_gpu && !drawn_.empty();
  summary.most_threads = context_.common.threads;
  summary.wants_probe = post.size() > 1 && (!probe_ || probe_->address().gpu != request.gpu);
  if (!request.refusal && request.tiles.size() == 1 && request.tiles.front().owner == post.rank())
    summary.result = lend(ticket_->result, request.wanted(), request.form(Holding::result).pixel);
  presence_ = {drawn_, post.channel().traits().node, request.gpu, reaches_node_,
               image_.available()};
  assembly_.begin(bytes_of(summary), Summary::combine,
                  bytes_of(presence_).first(lists_ranks_ ? sizeof presence_ : 0));
  stage_ = Stage::announcing;
}

void Engine::hear_announcements() {
  summary_ = assembly_.summary<Summary>().front();
  if (lists_ranks_) {
    const auto presences = assembly_.entries<Presence>();
    presences_.assign(presences.begin(), presences.end());
  }
  presences_[context_.common.post.rank()] = presence_;
  pass_.roster = {presences_, context_.common.options.ranks_per_node};
  if (summary_.objects()) ticket_->failure = {summary_.wrong_usage, summary_.objection.data()};

  const auto& image = ticket_->request.image;
  fragments_.clear();
  if (summary_.objects() || std::holds_alternative<std::monostate>(image))
    stage_ = Stage::finished;
  else if (summary_.wants_probe)
    std::exchange(lists_ranks_, true) ? offer_probe() : announce();
  else if (std::holds_alternative<DeepImage>(image))
    add_up_fragments();
  else
    begin_passes();
}

// Whether ranks can share memory depends on containers, permissions and GPUs, so they try it.
void Engine::offer_probe() {
  const int gpu = ticket_->request.gpu;
  if (!probe_ || probe_->address().gpu != gpu) probe_ = context_.common.segments.lease(1, gpu);
  assembly_.begin({}, nullptr, bytes_of(probe_->address()));
  stage_ = Stage::probing;
}

void Engine::try_probes() {
  const int me = context_.common.post.rank();
  const auto probes = assembly_.entries<SegmentAddress>();
  reaches_node_ = probe_->shared();
  for (int rank = 0; reaches_node_ && rank < std::ssize(probes); ++rank)
    if (rank != me && pass_.roster.same_memory(me, rank) && probes[rank].sharing != Sharing::none)
      reaches_node_ = context_.common.foreign.open(rank, probes[rank]) != nullptr;
  announce();
}

void Engine::add_up_fragments() {
  fragments_.resize(ticket_->request.frame.size.height);
  std::ranges::copy(own_fragments_, fragments_.begin() + ticket_->request.area.top);
  assembly_.begin(std::as_bytes(std::span(fragments_)), add_counts, {});
  stage_ = Stage::counting;
}

void Engine::begin_passes() {
  if (stage_ == Stage::counting) {
    std::ranges::copy(assembly_.summary<std::uint64_t>(), fragments_.begin());
    const auto fullest = std::ranges::max_element(fragments_);
    if (*fullest > most_fragments_a_pass) {
      ticket_->failure = {
          false, fmt::format("row {} has {} fragments, and the limit is {}",
                             fullest - fragments_.begin(), *fullest, most_fragments_a_pass)};
      stage_ = Stage::finished;
      return;
    }
  }
  pass_.request = &ticket_->request;
  pass_.summary = &summary_;
  lists_ranks_ = context_.common.post.size() <= context_.common.options.listed_ranks;
  pass_.fragments = fragments_;
  rest_ = ticket_->request.wanted();
  for (const Tile& tile : ticket_->request.tiles)
    if (tile.owner == context_.common.post.rank()) add_piece(tile.area);
  begin_pass();
}

void Engine::begin_pass() {
  context_.ledger.begin_stage(ticket_->statistics.exchange, "exchange");
  Rect rows = rest_;
  if (!fragments_.empty()) {
    const std::uint64_t budget =
        std::min<std::uint64_t>(context_.common.options.fragment_budget, most_fragments_a_pass);
    std::uint64_t sum = fragments_[rows.top];
    rows.bottom = rows.top + 1;
    while (rows.bottom < rest_.bottom && (sum += fragments_[rows.bottom]) <= budget) ++rows.bottom;
  }
  rest_.top = rows.bottom;
  pass_.prepare(rows, context_.common.options);
  if (!pass_.all_take_part) return run_pass();
  introductions_.begin(pass_, presences_);
  stage_ = Stage::introducing;
}

void Engine::run_pass() {
  Raster result = ticket_->result;
  if (const int me = context_.common.post.rank(); summary_.result.available()) {
    const int owner = ticket_->request.tiles.front().owner;
    if (owner != me && pass_.roster.near(me, owner) && pass_.place_of(me))
      result = summary_.result.borrow(owner, context_.common.foreign);
  }
  executor_.begin(pass_, image_, result);
  stage_ = Stage::running;
}

void Engine::end_pass() {
  ++ticket_->statistics.passes;
  ticket_->drawn = ticket_->drawn.joined(pass_.drawn);
  const Rect area = pass_.area;
  if (ticket_->request.tiles.empty())
    for (const Turns turns : executor_.kept())
      if (turns.count() > 0)
        add_piece({area.left, area.top + turns.begin, area.right, area.top + turns.end});
  if (!rest_.empty()) return begin_pass();
  stage_ = Stage::finished;
}

void Engine::add_piece(const Rect& area) {
  const Raster& result = ticket_->result;
  const int color_bytes = ticket_->request.form(Holding::result).pixel.color_bytes;
  const Row top{0, area.top};
  ticket_->pieces.push_back(
      {{result.color_at(area.left, top, color_bytes), result.color_stride, color_bytes},
       {reinterpret_cast<float*>(result.depth_at(area.left, top)), result.depth_stride,
        sizeof(float)},
       area});
}

bool Engine::advance() {
  const OnGpu on_gpu(ticket_->request.refusal ? no_gpu : ticket_->request.gpu,
                     context_.common.options);
  if (stage_ == Stage::running) {
    const bool moved = executor_.advance();
    if (!executor_.finished()) return moved;
    end_pass();
    return true;
  }
  Traffic sent;
  if (stage_ == Stage::introducing) {
    const bool moved = introductions_.advance(sent);
    context_.charge(sent, ticket_->statistics.agree);
    if (introductions_.finished()) run_pass();
    return moved || stage_ == Stage::running;
  }
  const bool moved = assembly_.advance(sent);
  context_.charge(sent, ticket_->statistics.agree);
  if (!assembly_.finished()) return moved;
  if (stage_ == Stage::announcing)
    hear_announcements();
  else if (stage_ == Stage::probing)
    try_probes();
  else
    begin_passes();
  return true;
}

void Engine::end() {
  context_.ledger.close();
  context_.judge.end_frame(ticket_->statistics);
  image_copy_.reset();
  ticket_ = nullptr;
}

void Engine::list_awaited(std::vector<int>& ranks) {
  if (stage_ == Stage::running)
    executor_.list_awaited(ranks);
  else if (stage_ == Stage::introducing)
    introductions_.list_awaited(ranks);
  else
    assembly_.list_awaited(ranks);
}

}  // namespace weft::composite
