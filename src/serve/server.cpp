#include "weft/server.h"

#include "serve/host.h"

namespace weft {

struct Server::State : serve::Host {
  using Host::Host;
};

Server::Server(Communicator& ranks, const Scene& scene, const ServerOptions& server_options,
               Options options)
    : state_(std::make_unique<State>(ranks, scene, server_options, std::move(options))) {}

Server::~Server() = default;

void Server::run(const std::function<void(const ServerAddress&)>& on_ready) {
  State& state = *state_;
  state.conduct([&] {
    const auto stop_listening = [](serve::Network* network) { network->stop(); };
    const std::unique_ptr<serve::Network, decltype(stop_listening)> listening(&*state.network,
                                                                              stop_listening);
    state.make_hub()->run([&] { on_ready(state.address); });
  });
}

void Server::stop() {
  state_->signals.stop = true;
  state_->desk.wake();
}

}  // namespace weft
