#include "contender.h"
#include "core/error.h"

#ifndef WEFT_HAS_ICET

std::vector<weft::bench::Entrant> weft::bench::best_of_icet(const Workload&, Memory,
                                                            const std::string&) {
  fail("icet is unavailable: the build did not find IceT");
}

#else

#include <IceTMPI.h>
#include <fnmatch.h>

#include <algorithm>
#include <array>

#include "race.h"
#include "storage.h"

namespace weft::bench {
namespace {

constexpr int trial_frames = 4;
/// The trials are short, so more than their winner goes on to the race.
constexpr std::size_t finalists = 3;

struct Strategy {
  std::string_view name;
  IceTEnum value;
};

struct Settings {
  std::string name;
  IceTEnum strategy;
  IceTEnum single_image = ICET_SINGLE_IMAGE_STRATEGY_AUTOMATIC;
  bool interlace = false;
  bool viewport = false;
};

std::vector<Settings> all_settings(const Workload& workload) {
  std::vector<Settings> all{{"direct", ICET_STRATEGY_DIRECT}};
  // These two cannot keep an order.
  if (workload.has_depth())
    all.insert(all.end(), {{"split", ICET_STRATEGY_SPLIT}, {"vtree", ICET_STRATEGY_VTREE}});
  for (const Strategy outer :
       {Strategy{"sequential", ICET_STRATEGY_SEQUENTIAL}, {"reduce", ICET_STRATEGY_REDUCE}})
    for (const Strategy inner : {Strategy{"tree", ICET_SINGLE_IMAGE_STRATEGY_TREE},
                                 {"bswap", ICET_SINGLE_IMAGE_STRATEGY_BSWAP},
                                 {"folding", ICET_SINGLE_IMAGE_STRATEGY_BSWAP_FOLDING},
                                 {"radixk", ICET_SINGLE_IMAGE_STRATEGY_RADIXK},
                                 {"radixkr", ICET_SINGLE_IMAGE_STRATEGY_RADIXKR}}) {
      const std::string name = fmt::format("{} {}", outer.name, inner.name);
      all.push_back({name, outer.value, inner.value});
      all.push_back({name + " interlaced", outer.value, inner.value, true});
    }
  if (workload.shots[0].drawn)
    for (Settings settings : std::vector(all)) {
      settings.name += " viewport";
      settings.viewport = true;
      all.push_back(settings);
    }
  return all;
}

class Icet : public Contender {
 public:
  Icet(const Workload& workload, const Settings& settings, Storage storage = Storage::heap)
      : image_(own_image(workload, storage)), viewport_(settings.viewport) {
    IceTCommunicator world = icetCreateMPICommunicator(MPI_COMM_WORLD);
    context_ = icetCreateContext(world);
    icetDestroyMPICommunicator(world);
    icetResetTiles();
    icetAddTile(0, 0, workload.size.width, workload.size.height, 0);
    icetStrategy(settings.strategy);
    icetSingleImageStrategy(settings.single_image);
    (settings.interlace ? icetEnable : icetDisable)(ICET_INTERLACE_IMAGES);
    icetEnable(ICET_COMPOSITE_ONE_BUFFER);  // No depths in the result.
    icetSetColorFormat(ICET_IMAGE_COLOR_RGBA_UBYTE);
    const bool depth = workload.has_depth();
    icetSetDepthFormat(depth ? ICET_IMAGE_DEPTH_FLOAT : ICET_IMAGE_DEPTH_NONE);
    icetCompositeMode(depth ? ICET_COMPOSITE_MODE_Z_BUFFER : ICET_COMPOSITE_MODE_BLEND);
    (depth ? icetDisable : icetEnable)(ICET_ORDERED_COMPOSITE);
  }
  ~Icet() override { icetDestroyContext(context_); }

  Input input() override { return {image_.color, image_.depth}; }

  Outcome composite(const Shot& shot) override {
    icetSetContext(context_);
    if (!image_.depth) icetCompositeOrder(shot.order.data());
    const Rect drawn = shot.drawn.value_or(Rect{});
    const std::array<IceTInt, 4> viewport{drawn.left, drawn.top, drawn.width(), drawn.height()};
    const std::array<IceTFloat, 4> background{};
    const IceTImage result =
        icetCompositeImage(image_.color, image_.depth, viewport_ ? viewport.data() : nullptr,
                           nullptr, nullptr, background.data());
    if (const IceTEnum error = icetGetError()) fail("IceT failed with error {:#x}", error);
    IceTInt rank = 0, sent = 0;
    icetGetIntegerv(ICET_RANK, &rank);
    icetGetIntegerv(ICET_BYTES_SENT, &sent);
    return {rank == 0 ? reinterpret_cast<const Rgba8*>(icetImageGetColorcub(result)) : nullptr,
            sent};
  }

 private:
  SharedImage image_;
  bool viewport_;
  IceTContext context_;
};

class IcetAfterReadBack : public Icet {
 public:
  IcetAfterReadBack(const Workload& workload, const Settings& settings)
      : Icet(workload, settings, Storage::pinned), on_gpu_(own_image(workload, Storage::gpu)) {}

  Input input() override { return {on_gpu_.color, on_gpu_.depth, Memory::gpu}; }

  Outcome composite(const Shot& shot) override {
    const Input host = Icet::input();
    gpu::copy(host.color, on_gpu_.color, std::span(shot.color).size_bytes());
    if (host.depth) gpu::copy(host.depth, on_gpu_.depth, std::span(shot.depth).size_bytes());
    return Icet::composite(shot);
  }

 private:
  SharedImage on_gpu_;
};

}  // namespace

std::vector<Entrant> best_of_icet(const Workload& workload, Memory memory,
                                  const std::string& wildcard) {
  const auto enter = [&](const Settings& settings) -> Entrant {
    if (memory == Memory::host)
      return {"icet " + settings.name, std::make_unique<Icet>(workload, settings)};
    return {"icet-gpu " + settings.name, std::make_unique<IcetAfterReadBack>(workload, settings)};
  };
  struct Trial {
    Settings settings;
    double ms, bytes;
  };
  std::vector<Trial> trials;
  for (const Settings& settings : all_settings(workload)) {
    if (fnmatch(wildcard.c_str(), settings.name.c_str(), 0) != 0) continue;
    const Result result = race(workload, std::array{enter(settings)}, trial_frames)[0];
    trials.push_back({settings, result.ms, result.bytes});
  }
  if (trials.empty()) fail("no setting of IceT for this case matches '{}'", wildcard);
  std::ranges::stable_sort(trials, {}, &Trial::ms);
  const std::size_t thriftiest =
      std::ranges::min_element(trials, {}, &Trial::bytes) - trials.begin();
  std::vector<Entrant> best;
  for (std::size_t i = 0; i < trials.size(); ++i)
    if (i < finalists || i == thriftiest) best.push_back(enter(trials[i].settings));
  return best;
}

}  // namespace weft::bench

#endif
