#include "serve/screen_coder.h"

#include "serve/replies.h"
#include "stream/tile_encoder.h"

namespace weft::serve {

ScreenCoder::ScreenCoder(Outlet& outlet, Extent size)
    : outlet_(outlet), size_(size), thread_([this](const std::stop_token& stop) { work(stop); }) {}

void ScreenCoder::submit(const WallFacts& facts, WallPixels pixels) {
  const std::lock_guard lock(mutex_);
  jobs_.push_back({facts, std::move(pixels)});
  submitted_.notify_one();
}

void ScreenCoder::work(const std::stop_token& stop) try {
  stream::TileEncoder encoder;
  std::unique_lock lock(mutex_);
  while (submitted_.wait(lock, stop, [&] { return !jobs_.empty(); }) && !stop.stop_requested()) {
    const Job job = std::move(jobs_.front());
    jobs_.pop_front();
    lock.unlock();
    const auto start = Clock::now();
    stream::Bytes bytes;
    // Without nearness: a wall's links are fast, and its decoders are what holds it up.
    encoder.encode({size_, *job.pixels}, {.reference = stream::Reference::previous}, bytes);
    std::string header = reply::screen_header(job.facts, size_, bytes.size(), Clock::now() - start);
    outlet_.send({Outlet::Cargo::picture, std::move(header), std::move(bytes)});
    lock.lock();
  }
} catch (const std::exception& error) {
  // The lock drops a window that gets no frames, and this makes it connect anew.
  outlet_.say(reply::error(std::nullopt, error.what()));
}

}  // namespace weft::serve
