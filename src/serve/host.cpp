#include "serve/host.h"

#include <fmt/core.h>
#include <unistd.h>

#include <algorithm>
#include <climits>
#include <filesystem>

#include "scene/scene_data.h"
#include "weft/error.h"

namespace weft::serve {
namespace {

/// With absolute paths, a scene that a client saves works from any folder.
Scene as_served(Scene scene) {
  move_paths(scene, [](const std::filesystem::path& path) { return absolute(path); });
  if (scene.time.kind == TimeChoice::Kind::all) scene.time = {};
  return scene;
}

}  // namespace

void Host::listen(const ServerOptions& options) {
  std::array<char, HOST_NAME_MAX + 1> machine{};
  gethostname(machine.data(), machine.size() - 1);
  if (options.display) wall.emplace(*options.display, [this] { desk.wake(); });
  const auto screens = wall ? wall->names() : std::vector<std::string>();
  gate.emplace(std::vector<std::string>{machine.data(), options.address}, options.hosts, screens);
  network.emplace(options, *gate, [this](std::shared_ptr<Link> link, const Verdict& verdict) {
    return verdict.screen ? wall->greet(std::move(link), *verdict.screen)
                          : desk.greet(std::move(link), verdict.may_edit);
  });

  const std::string number = network->address();
  const bool everywhere = number == "0.0.0.0" || number == "::";
  std::string host = everywhere ? machine.data() : options.address;
  if (host.find(':') != host.npos) host = fmt::format("[{}]", host);
  const std::string start = fmt::format(
      "{}://{}:{}/?", options.certificate.empty() ? "http" : "https", host, network->port());
  address = {start + "token=" + gate->token(),
             start + "token=" + gate->view_token(),
             machine.data(),
             host,
             network->port(),
             network->is_loopback()};
  for (const std::string& name : screens)
    address.screens.push_back({name, start + gate->screen_query(name)});
}

Host::Host(Communicator& all, const Scene& first, const ServerOptions& server_options,
           Options options)
    : ranks(all) {
  try {
    ranks.together([&] {
      validate(first);
      scene = as_served(first);
      if (ranks.is_root()) listen(server_options);
      ranks.check_in();
      constexpr int frames_of_a_sitting = 1000;
      options.expected_frames = std::max(options.expected_frames, frames_of_a_sitting);
      conductor.emplace(ranks, std::move(options), [this] {
        signals.renderer_has_news = true;
        desk.wake();
      });
    });
  } catch (...) {
    close();
    throw;
  }
}

Host::~Host() { close(); }

// Tasks and events hold links, which must not outlive the network.
void Host::close() {
  conductor.reset();
  if (network) network->stop();
  while (!desk.wait({}).empty()) continue;
}

std::unique_ptr<Hub> Host::make_hub() {
  auto hub =
      std::make_unique<Hub>(*conductor, desk, signals, scene, ranks.size(), gate->view_token());
  if (wall) hub->add_wall(*wall);
  return hub;
}

void Host::conduct(const std::function<void()>& work) {
  ranks.together([&] {
    if (!ranks.is_root()) return conductor->follow();
    // Thrown anew, since the other ranks have passed over those errors that they shared.
    std::optional<std::string> failure;
    try {
      work();
    } catch (const std::exception& error) {
      failure = error.what();
    }
    conductor->end();
    if (failure) throw Error(*failure);
  });
}

}  // namespace weft::serve
