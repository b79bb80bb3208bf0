#pragma once

// Boost 1.74 uses this without including it.
#include <utility>
//
#include <boost/asio/ip/tcp.hpp>
#include <boost/asio/ssl/stream.hpp>
#include <boost/beast/core/buffers_range.hpp>
#include <boost/beast/websocket/teardown.hpp>
#include <functional>
#include <memory>
#include <optional>
#include <vector>

namespace weft::serve {

namespace asio = boost::asio;
using asio::ip::tcp;
using boost::system::error_code;

/// A TCP stream with or without TLS, for one thread. As it hides the types of buffers and handlers,
/// Beast is compiled once for both, and OpenSSL's layer once for all of Beast.
class Socket {
 public:
  using executor_type = tcp::socket::executor_type;

  Socket(tcp::socket plain, asio::ssl::context* tls) : plain_(std::move(plain)) {
    if (tls) secure_.emplace(plain_, *tls);
  }
  Socket(const Socket&) = delete;
  Socket& operator=(const Socket&) = delete;

  executor_type get_executor() { return plain_.get_executor(); }
  tcp::socket& next_layer() { return plain_; }

  void shake_hands(const std::function<void(error_code)>& done) {
    secure_ ? secure_->async_handshake(asio::ssl::stream_base::server, done) : done({});
  }

  template <class Buffers, class Handler>
  void async_read_some(const Buffers& buffers, Handler&& handler) {
    const auto list = listed<asio::mutable_buffer>(buffers);
    const Done done = copyable(std::forward<Handler>(handler));
    secure_ ? secure_->async_read_some(list, done) : plain_.async_read_some(list, done);
  }

  template <class Buffers, class Handler>
  void async_write_some(const Buffers& buffers, Handler&& handler) {
    const auto list = listed<asio::const_buffer>(buffers);
    const Done done = copyable(std::forward<Handler>(handler));
    secure_ ? secure_->async_write_some(list, done) : plain_.async_write_some(list, done);
  }

  template <class Handler>
  friend void async_teardown(boost::beast::role_type role, Socket& socket, Handler&& handler) {
    boost::beast::websocket::async_teardown(role, socket.plain_, std::forward<Handler>(handler));
  }

 private:
  using Done = std::function<void(error_code, std::size_t)>;

  template <class Buffer, class Buffers>
  static std::vector<Buffer> listed(const Buffers& buffers) {
    std::vector<Buffer> list;
    for (const Buffer buffer : boost::beast::buffers_range_ref(buffers)) list.push_back(buffer);
    return list;
  }

  template <class Handler>
  static Done copyable(Handler&& handler) {
    return [held = std::make_shared<std::decay_t<Handler>>(std::forward<Handler>(handler))](
               error_code error, std::size_t bytes) { (*held)(error, bytes); };
  }

  tcp::socket plain_;
  std::optional<asio::ssl::stream<tcp::socket&>> secure_;
};

}  // namespace weft::serve
