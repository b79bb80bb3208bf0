#pragma once

#include <optional>

#include "comm/post.h"
#include "comm/segment_pool.h"
#include "composite/coding_judge.h"
#include "composite/ledger.h"
#include "composite/pixels/kernels.h"
#include "image/row_codec.h"

namespace weft::composite {

/// What all frames of one rank's compositor share.
struct RankContext {
  CompositorOptions options;
  int threads;
  Post post;
  SegmentPool segments;
  ForeignSegments foreign;
};

/// What the parts that run one frame share.
struct FrameContext {
  /// Those for one device.
  struct Tools {
    explicit Tools(int on_gpu)
        : gpu(on_gpu),
          kernels(gpu == no_gpu ? fastest_cpu() : Device::cuda),
          codec(kernels.device()) {}
    int gpu;
    Kernels kernels;
    RowCodec codec;
  };

  RankContext& common;
  CodingJudge judge{common.options.coding};
  Ledger ledger;
  std::optional<Tools> tools;

  [[nodiscard]] bool on_gpu() const { return tools->gpu != no_gpu; }
  [[nodiscard]] Kernels& kernels() { return tools->kernels; }
  [[nodiscard]] CompositeStatistics& statistics() const { return ledger.statistics(); }

  /// Counts a message, and its bytes for `phase`.
  void charge(const Traffic& sent, Ledger::Phase& phase) const {
    statistics().messages += sent.messages;
    phase.bytes += sent.bytes;
  }
};

}  // namespace weft::composite
