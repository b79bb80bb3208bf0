#pragma once

#include <memory>
#include <string>
#include <string_view>

namespace weft::serve {

/// The sending end of a WebSocket. Calls return at once, from any thread, also after it has closed.
class Link {
 public:
  virtual ~Link() = default;
  virtual void send_text(std::string text) = 0;
  virtual void send_binary(std::string bytes) = 0;
};

/// The receiving end. It is called on the network's thread, and destroyed when the link closes.
class Listener {
 public:
  virtual ~Listener() = default;
  /// An exception closes the link, with its text as the reason.
  virtual void hear(std::string_view text) = 0;
};

}  // namespace weft::serve
