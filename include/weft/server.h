#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "weft/display.h"
#include "weft/renderer.h"

namespace weft {

struct ServerOptions {
  std::string address = "127.0.0.1";  ///< Where to listen: a name or a number.
  std::optional<int> port;            ///< 0 is any free one; unset is the first free from 8740.
  /// PEM files. With them the server speaks TLS only. The key may lie in the certificate's file.
  std::string certificate, key;
  /// The names of proxies through which browsers reach the server.
  std::vector<std::string> hosts;
  /// A wall or CAVE whose screens are browser windows; see docs/walls.md.
  std::optional<Display> display;
};

/// Where a server is.
struct ServerAddress {
  struct Screen {
    std::string name;  ///< As in Output.
    std::string url;   ///< With a token that opens screens and nothing else.
  };

  std::string url;            ///< With the token.
  std::string view_only_url;  ///< With a token that allows no change to the scene.
  std::string machine;        ///< The name of rank 0's machine.
  std::string host;           ///< As in the URLs.
  int port = 0;
  bool loopback = true;         ///< Only this machine can reach it.
  std::vector<Screen> screens;  ///< Of the display, if there is one.
};

/// Shows a scene in browsers. Rank 0 listens, and carries the viewer; see docs/serve.md.
class Server {
 public:
  /// Collective. Under MPI it needs MPI_THREAD_MULTIPLE.
  Server(Communicator& ranks, const Scene& scene, const ServerOptions& server_options,
         Options options = {});
  ~Server();
  Server(const Server&) = delete;
  Server& operator=(const Server&) = delete;

  /// Collective. Serves until stop(). `on_ready` is called on rank 0 once the data is open, or that
  /// turns out to take long. If the first scene cannot be drawn, all ranks throw.
  void run(const std::function<void(const ServerAddress&)>& on_ready);

  /// From any thread. It is rank 0's call that counts.
  void stop();

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace weft
