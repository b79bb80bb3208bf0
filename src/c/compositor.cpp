#include <algorithm>
#include <atomic>

#include "c/boundary.h"
#include "c/values.h"

using namespace weft;
using namespace weft::c;

/// A frame from its start until its result is freed. The compositor keeps it for a later frame, so
/// that a steady one allocates nothing.
struct weft_pending : weft_result {
  struct Lease {
    std::shared_ptr<weft_pending> self;  ///< The caller may hold it longer than the compositor.
    std::shared_ptr<Communicator> ranks;
    std::optional<PendingComposite> started;
    std::optional<Composite> finished;
  };
  std::optional<Lease> lease;
  std::atomic<bool> leased = false;
  std::vector<weft_output_image> piece_storage;
};

struct weft_compositor {
  weft_compositor(std::shared_ptr<Communicator> communicator, const CompositorOptions& options)
      : ranks(std::move(communicator)), compositor(*ranks, options) {}

  std::shared_ptr<Communicator> ranks;
  Compositor compositor;
  std::vector<std::shared_ptr<weft_pending>> frames;
};

namespace {

struct OwnedSharedImage : weft_shared_image {
  std::shared_ptr<const void> owner;
};

struct EndLease {
  void operator()(weft_pending* frame) const {
    const auto alive = frame->lease->self;  // NOLINT(performance-unnecessary-copy-initialization)
    frame->lease.reset();
    frame->leased = false;
  }
};
using LeasedFrame = std::unique_ptr<weft_pending, EndLease>;

LeasedFrame lease_frame(weft_compositor& owner) {
  auto& frames = owner.frames;
  const auto spare = std::ranges::find_if(frames, [](auto& frame) { return !frame->leased; });
  const auto& frame =
      spare != frames.end() ? *spare : frames.emplace_back(std::make_shared<weft_pending>());
  frame->leased = true;
  frame->lease = {frame, owner.ranks};
  return LeasedFrame(frame.get());
}

/// Gives `*pending` what `begin` starts. Without a place for it, the frame fails on all ranks now.
template <class Begin>
weft_status hand_out(weft_compositor* compositor, weft_pending** pending, weft_error* error,
                     const Begin& begin) {
  return guarded(pending, error, [&] {
    weft_compositor& owner = required(compositor, "compositor");
    if (!pending) {
      owner.compositor.refuse("pending is NULL").finish();
      return;
    }
    LeasedFrame frame = lease_frame(owner);
    frame->lease->started = begin(owner);
    *pending = frame.release();
  });
}

template <class Image>
weft_status start(weft_compositor* compositor, const weft_frame* frame, const Image* mine,
                  weft_pending** pending, weft_error* error) {
  return hand_out(compositor, pending, error, [&](weft_compositor& owner) {
    Frame request;
    decltype(from_c(*mine)) image;
    try {
      request = from_c(required(frame, "frame"), owner.ranks->size());
      image = from_c(required(mine, "the image"));
    } catch (const Error& mistake) {
      return owner.compositor.refuse(mistake.what());
    }
    return owner.compositor.start(request, image);
  });
}

template <class Image>
weft_status composite(weft_compositor* compositor, const weft_frame* frame, const Image* mine,
                      weft_result** result, weft_error* error) {
  if (result) *result = nullptr;
  weft_pending* pending = nullptr;
  const weft_status status = start(compositor, frame, mine, &pending, error);
  return status == WEFT_OK ? weft_finish(pending, result, error) : status;
}

}  // namespace

weft_status weft_compositor_create(weft_ranks* ranks, const weft_options* options,
                                   weft_compositor** compositor, weft_error* error) {
  return guarded(compositor, error, [&] {
    const auto& communicator = required(ranks, "ranks").communicator;
    CompositorOptions chosen;
    communicator->together([&] {
      required(compositor, "compositor");
      if (options) chosen = from_c(*options);
    });
    *compositor = new weft_compositor(communicator, chosen);
  });
}

void weft_compositor_free(weft_compositor* compositor) { delete compositor; }

weft_status weft_composite(weft_compositor* compositor, const weft_frame* frame,
                           const weft_image* mine, weft_result** result, weft_error* error) {
  return composite(compositor, frame, mine, result, error);
}

weft_status weft_composite_deep(weft_compositor* compositor, const weft_frame* frame,
                                const weft_deep_image* mine, weft_result** result,
                                weft_error* error) {
  return composite(compositor, frame, mine, result, error);
}

weft_status weft_start(weft_compositor* compositor, const weft_frame* frame, const weft_image* mine,
                       weft_pending** pending, weft_error* error) {
  return start(compositor, frame, mine, pending, error);
}

weft_status weft_start_deep(weft_compositor* compositor, const weft_frame* frame,
                            const weft_deep_image* mine, weft_pending** pending,
                            weft_error* error) {
  return start(compositor, frame, mine, pending, error);
}

weft_status weft_refuse(weft_compositor* compositor, const char* reason, weft_pending** pending,
                        weft_error* error) {
  return hand_out(compositor, pending, error, [&](weft_compositor& owner) {
    return owner.compositor.refuse(reason ? reason : "it could not draw");
  });
}

weft_status weft_progress(weft_compositor* compositor, weft_error* error) {
  return guarded(error, [&] { required(compositor, "compositor").compositor.progress(); });
}

bool weft_ready(const weft_pending* pending) {
  return !pending || pending->lease->started->ready();
}

weft_status weft_finish(weft_pending* pending, weft_result** result, weft_error* error) {
  return guarded(result, error, [&] {
    LeasedFrame frame(&required(pending, "pending"));
    const Composite& done = frame->lease->finished.emplace(frame->lease->started->finish());
    if (!result) return;
    // A result must not keep the compositor or MPI alive.
    frame->lease->started.reset();
    frame->lease->ranks.reset();
    frame->piece_storage.clear();
    for (const OutputImage& piece : done.pieces()) frame->piece_storage.push_back(to_c(piece));
    static_cast<weft_result&>(*frame) = {frame->piece_storage.data(), frame->piece_storage.size(),
                                         to_c(done.drawn()), to_c(done.statistics())};
    *result = frame.release();
  });
}

void weft_result_free(weft_result* result) {
  if (result) EndLease()(static_cast<weft_pending*>(result));
}

weft_status weft_allocate(weft_compositor* compositor, int width, int height, int color_bytes,
                          bool with_depth, weft_memory memory, weft_shared_image** image,
                          weft_error* error) {
  return guarded(image, error, [&] {
    required(image, "image");
    SharedImage made =
        required(compositor, "compositor")
            .compositor.allocate({width, height}, color_bytes, with_depth, memory_from_c(memory));
    *image = new OwnedSharedImage{{made.color, made.depth}, std::move(made.owner)};
  });
}

void weft_shared_image_free(weft_shared_image* image) {
  delete static_cast<OwnedSharedImage*>(image);
}
