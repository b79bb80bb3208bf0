#include "contender.h"
#include "storage.h"

namespace weft::bench {
namespace {

class Weft : public Contender {
 public:
  Weft(const Workload& workload, Communicator& ranks, const CompositorOptions& options,
       Buffers buffers)
      : workload_(workload),
        compositor_(ranks, options),
        memory_(buffers == Buffers::gpu ? Memory::gpu : Memory::host),
        image_(buffers == Buffers::callers ? own_image(workload, Storage::heap)
                                           : compositor_.allocate(workload.size, sizeof(Rgba8),
                                                                  workload.has_depth(), memory_)) {
    if (memory_ == Memory::gpu) read_back_ = own_image(workload, Storage::pinned);
  }

  Input input() override { return {image_.color, image_.depth, memory_}; }

  Outcome composite(const Shot& shot) override {
    last_.reset();
    const Composite& result = last_.emplace(compositor_.composite(
        {.size = workload_.size, .merge = workload_.merge, .order = shot.order},
        PartialImage{.color = {image_.color},
                     .depth = {image_.depth},
                     .drawn = shot.drawn,
                     .memory = memory_}));
    const CompositeStatistics& cost = result.statistics();
    return {on_host(result.pieces()), cost.agree.bytes + cost.exchange.bytes + cost.gather.bytes,
            cost};
  }

 private:
  const Rgba8* on_host(std::span<const OutputImage> pieces) {
    if (pieces.empty()) return nullptr;
    const auto* picture = static_cast<const Rgba8*>(pieces[0].color.data);
    if (memory_ == Memory::host) return picture;
    gpu::copy(read_back_.color, picture, workload_.size.pixels() * sizeof(Rgba8));
    return static_cast<const Rgba8*>(read_back_.color);
  }

  const Workload& workload_;
  Compositor compositor_;
  Memory memory_;
  SharedImage image_;
  std::optional<Composite> last_;
  SharedImage read_back_;
};

}  // namespace

std::unique_ptr<Contender> weft_contender(const Workload& workload, Communicator& ranks,
                                          const CompositorOptions& options, Buffers buffers) {
  return std::make_unique<Weft>(workload, ranks, options, buffers);
}

}  // namespace weft::bench
