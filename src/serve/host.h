#pragma once

#include "serve/hub.h"
#include "serve/network.h"
#include "weft/server.h"

namespace weft::serve {

/// The parts of a server, whether it has the ranks to itself or shares them with a solver.
struct Host {
  /// Collective. Rank 0 listens from here on.
  Host(Communicator& all, const Scene& first, const ServerOptions& server_options, Options options);
  ~Host();
  Host(const Host&) = delete;
  Host& operator=(const Host&) = delete;

  /// For rank 0. It must not outlive the host.
  [[nodiscard]] std::unique_ptr<Hub> make_hub();
  /// Collective. Rank 0 runs `work`, while the others follow its conductor. If it throws, all do.
  void conduct(const std::function<void()>& work);

  Communicator& ranks;
  Scene scene;
  Desk desk;
  Hub::Signals signals;
  std::optional<Gate> gate;
  std::optional<Network> network;
  std::optional<Wall> wall;  // Its links must not outlive the network.
  ServerAddress address;
  std::optional<Conductor> conductor;

 private:
  void listen(const ServerOptions& options);
  void close();
};

}  // namespace weft::serve
