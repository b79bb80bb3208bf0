#include "weft/server.h"

#include <fmt/core.h>
#include <unistd.h>

#include <climits>
#include <filesystem>

#include "scene/scene_data.h"
#include "serve/hub.h"
#include "serve/network.h"
#include "weft/error.h"

namespace weft {
namespace {

using namespace serve;

/// With absolute paths, a scene that a client saves works from any folder.
Scene as_served(Scene scene) {
  move_paths(scene, [](const std::filesystem::path& path) { return absolute(path); });
  if (scene.time.kind == TimeChoice::Kind::all) scene.time = {};
  return scene;
}

}  // namespace

struct Server::State {
  Communicator& ranks;
  Scene scene;
  Desk desk;
  Hub::Signals signals;
  std::optional<Gate> gate;
  std::optional<Network> network;
  ServerAddress address;
  std::optional<Conductor> conductor;

  void listen(const ServerOptions& options) {
    std::array<char, HOST_NAME_MAX + 1> machine{};
    gethostname(machine.data(), machine.size() - 1);
    gate.emplace(std::vector<std::string>{machine.data(), options.address}, options.hosts);
    network.emplace(options, *gate, std::bind_front(&Desk::greet, &desk));

    const std::string number = network->address();
    const bool everywhere = number == "0.0.0.0" || number == "::";
    std::string host = everywhere ? machine.data() : options.address;
    if (host.find(':') != host.npos) host = fmt::format("[{}]", host);
    const std::string start =
        fmt::format("{}://{}:{}/?token=", options.certificate.empty() ? "http" : "https", host,
                    network->port());
    address = {start + gate->token(), start + gate->view_token(), machine.data(), host,
               network->port(),       network->is_loopback()};
  }

  // Tasks and events hold links, which must not outlive the network.
  ~State() {
    conductor.reset();
    if (network) network->stop();
    while (!desk.wait({}).empty()) continue;
  }
};

Server::Server(Communicator& ranks, const Scene& scene, const ServerOptions& server_options,
               Options options)
    : state_(new State{ranks}) {
  ranks.together([&] {
    validate(scene);
    state_->scene = as_served(scene);
    if (ranks.is_root()) state_->listen(server_options);
    ranks.check_in();
    constexpr int frames_of_a_sitting = 1000;
    options.expected_frames = std::max(options.expected_frames, frames_of_a_sitting);
    state_->conductor.emplace(ranks, std::move(options), [state = state_.get()] {
      state->signals.renderer_has_news = true;
      state->desk.wake();
    });
  });
}

Server::~Server() = default;

void Server::run(const std::function<void(const ServerAddress&)>& on_ready) {
  State& state = *state_;
  state.ranks.together([&] {
    if (!state.ranks.is_root()) return state.conductor->follow();
    // Thrown anew, since the other ranks have passed over those errors that they shared.
    std::optional<std::string> failure;
    try {
      Hub(*state.conductor, state.desk, state.signals, state.scene, state.ranks.size(),
          state.gate->view_token())
          .run([&] { on_ready(state.address); });
    } catch (const std::exception& error) {
      failure = error.what();
    }
    state.conductor->end();
    state.network->stop();
    if (failure) throw Error(*failure);
  });
}

void Server::stop() {
  state_->signals.stop = true;
  state_->desk.wake();
}

}  // namespace weft
