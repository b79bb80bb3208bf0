#pragma once

#include <functional>
#include <memory>

#include "serve/gate.h"
#include "serve/link.h"
#include "weft/server.h"

namespace weft::serve {

/// HTTP and WebSockets on one port, on a thread of their own. Links must not outlive it.
class Network {
 public:
  using Greeter = std::function<std::unique_ptr<Listener>(std::shared_ptr<Link>, const Verdict&)>;

  /// Takes the port, or throws.
  Network(const ServerOptions& options, const Gate& gate, Greeter greet);
  ~Network();

  [[nodiscard]] int port() const;
  /// In numbers.
  [[nodiscard]] std::string address() const;
  [[nodiscard]] bool is_loopback() const;

  /// Tells the clients that the server is going, and ends the thread.
  void stop();

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace weft::serve
