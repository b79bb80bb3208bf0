#pragma once

#include <span>

#include "frame/placed_layer.h"

namespace weft {

/// One rank's part of the work ahead, roughly.
struct Workload {
  double cpu_seconds = 0;  ///< On this rank's threads.
  double bytes = 0;        ///< That the GPU would have to hold.
};

[[nodiscard]] Workload workload_of(const Session& session, std::span<const PlacedLayer> layers,
                                   double pixel_samples);

/// Why starting a GPU would not pay for `work`, or empty if it would.
[[nodiscard]] std::string why_not_worth_a_gpu(const Workload& work);

/// Sets the device that the options name, if they name one, or throws. Collective.
void use_named_device(Session& session);

/// Makes the calling thread use the session's GPU, if it has one.
void bind_thread(const Session& session);

/// For "auto": moves the session to the GPU if that pays on every rank. Otherwise returns the
/// reason, or nothing on a machine without a GPU. Collective.
[[nodiscard]] std::string try_gpu(Session& session, const Workload& work);

}  // namespace weft
