#pragma once

#include <optional>
#include <span>

#include "frame/placed_layer.h"

namespace weft {

/// One rank's part of the work ahead, roughly.
struct Workload {
  double cpu_seconds = 0;  ///< On this rank's threads.
  double bytes = 0;        ///< That the GPU would have to hold, or stream.
  double whole_bytes = 0;  ///< Those of them that cannot be streamed.
  double passes = 1;       ///< How often the rest would be.
};

[[nodiscard]] Workload workload_of(const Session& session, std::span<const PlacedLayer> layers,
                                   double pixels, int samples = 1);

/// Why starting a GPU that has `room` bytes would not pay for `work`, or empty if it would.
[[nodiscard]] std::string why_not_worth_a_gpu(const Workload& work, double room = infinity);

/// Sets the device that the options name, if they name one, or throws. The session gets a share of
/// a GPU for that or for later, unless it has been given one. Collective among all ranks.
void use_named_device(Session& session);

/// Makes the calling thread use the session's GPU, if it has one.
void bind_thread(const Session& session);

/// While it lives, the calling thread works for a session. It leaves no work queued on the GPU, so
/// that other threads may use what it has made, and gives a solver's thread its own GPU back.
class DeviceTurn {
 public:
  explicit DeviceTurn(const Session& session);
  DeviceTurn(const DeviceTurn&) = delete;
  DeviceTurn& operator=(const DeviceTurn&) = delete;
  ~DeviceTurn();

 private:
  const Session& session_;
  std::optional<int> callers_gpu_;
};

/// Whether the options leave choose_device() anything to choose.
[[nodiscard]] bool may_use_gpu(const Options& options);

/// Moves the session to the GPU if that is asked for or pays on every rank, and off it if it has no
/// room for what cannot be streamed. Returns why it is not used, or nothing on a machine without
/// one. Collective.
[[nodiscard]] std::string choose_device(Session& session, const Workload& work);

}  // namespace weft
