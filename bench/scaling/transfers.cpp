#include <barrier>
#include <cstring>
#include <future>

#include "core/buffer.h"
#include "core/error.h"
#include "core/gpu_share.h"
#include "trials.h"

namespace weft::bench {
namespace {

enum Leg { download, copy, upload, leg_count };

/// Two of each buffer on the host, so that the legs can work on three frames at once.
class Journey {
 public:
  explicit Journey(std::size_t bytes)
      : bytes_(bytes), from_(Device::cuda, bytes), to_(Device::cuda, bytes) {}

  void go(int leg, int frame) {
    void *const sent = sent_[frame % 2].get(), *const received = received_[frame % 2].get();
    if (leg == download) gpu::copy(sent, from_.data(), bytes_);
    if (leg == copy) std::memcpy(received, sent, bytes_);
    if (leg == upload) gpu::copy(to_.data(), received, bytes_);
  }

 private:
  using Pinned = std::unique_ptr<void, decltype(&gpu::release_pinned)>;
  [[nodiscard]] Pinned pinned() const {
    return {gpu::allocate_pinned(bytes_), gpu::release_pinned};
  }

  std::size_t bytes_;
  Buffer<std::byte> from_, to_;
  Pinned sent_[2]{pinned(), pinned()}, received_[2]{pinned(), pinned()};
};

}  // namespace

nlohmann::json time_transfers(Extent size, int frames) {
  if (const std::string why = gpu::why_unavailable(); !why.empty()) fail("{}", why);
  const auto share = std::make_shared<gpu::Share>();
  share->place(gpu::current(), gpu::free_bytes());
  share->start();
  gpu::drive(share);
  Journey journey(size.pixels() * (sizeof(Rgba8) + sizeof(float)));

  const auto alone_ms = [&](Leg leg) { return median_ms(frames, [&] { journey.go(leg, 0); }); };
  const auto in_sequence = [&] {
    for (int leg = 0; leg < leg_count; ++leg) journey.go(leg, 0);
  };
  std::barrier turn(leg_count);
  std::vector<std::future<double>> legs;
  legs.reserve(leg_count);
  for (int leg = 0; leg < leg_count; ++leg)
    legs.push_back(std::async(std::launch::async, [&, leg] {
      gpu::drive(share);
      int frame = leg_count - leg;
      return median_ms(frames, [&] {
        journey.go(leg, frame++);
        turn.arrive_and_wait();
      });
    }));
  double overlapped_ms = 0;
  for (std::future<double>& leg : legs) overlapped_ms = std::max(overlapped_ms, leg.get());
  return {{"download_ms", alone_ms(download)},
          {"copy_ms", alone_ms(copy)},
          {"upload_ms", alone_ms(upload)},
          {"in_sequence_ms", median_ms(frames, in_sequence)},
          {"overlapped_ms", overlapped_ms}};
}

}  // namespace weft::bench
