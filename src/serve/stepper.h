#pragma once

#include "comm/rendezvous.h"
#include "serve/host.h"

namespace weft::serve {

/// A server that works inside a solver's steps, on its thread. Only the network and the coding of
/// frames have threads of their own, and those make no call to MPI. Calls are collective.
class Stepper {
 public:
  /// Builds the scene, and throws if it cannot be drawn. See Situ::serve() for `share`.
  Stepper(Communicator& ranks, const Scene& scene, const ServerOptions& server_options,
          Options options, double share, Conductor::BeforeReading before_reading);

  /// The values are then newer than those that viewers have.
  void step();
  void linger(double seconds, bool are_new);

  // Not collective.
  [[nodiscard]] const ServerAddress& address() const { return host_.address; }
  [[nodiscard]] const Status& status() const { return host_.conductor->status(); }
  [[nodiscard]] int viewers() const { return hub_ ? hub_->client_count() : 0; }

 private:
  [[nodiscard]] Rendezvous::Wish wish();
  [[nodiscard]] Clock::time_point offer_values();
  void attend();

  Host host_;
  std::unique_ptr<Hub> hub_;  // on rank 0, as all that follows the next
  std::optional<Rendezvous> rendezvous_;
  double share_;
  bool shows_held_data_;
  Clock::time_point due_, last_step_;
  Seconds credit_{}, step_time_{};
};

}  // namespace weft::serve
