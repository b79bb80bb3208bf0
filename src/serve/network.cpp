#include "serve/network.h"

#include "serve/socket.h"
//
#include <boost/asio/steady_timer.hpp>
#include <boost/beast/core/flat_buffer.hpp>
#include <boost/beast/http.hpp>
#include <boost/beast/websocket/stream.hpp>
#include <deque>
#include <list>
#include <thread>
#include <utility>

#include "core/error.h"
#include "serve/limits.h"
#include "weft/text.h"

namespace weft::serve {
namespace {

using namespace std::chrono_literals;
namespace http = boost::beast::http;
namespace websocket = boost::beast::websocket;

constexpr auto request_time = 10s;
constexpr auto silent_time = 60s;
constexpr std::size_t most_connections = 512;
constexpr int usual_port = 8740;

std::string_view view_of(boost::beast::string_view text) { return {text.data(), text.size()}; }

/// A close frame has room for 123 bytes, which must be UTF-8.
std::string close_reason(std::string_view text) {
  std::string reason(text.substr(0, std::min<std::size_t>(text.find('\n'), 120)));
  std::ranges::replace_if(
      reason, [](unsigned char byte) { return byte > 127; }, '?');
  return reason;
}

/// What all connections share.
struct Site {
  const Gate& gate;
  Network::Greeter greet;
  std::optional<asio::ssl::context> tls;
  std::size_t clients = 0, screens = 0;
};

/// HTTP requests one after another, the last of which may turn into a WebSocket.
class Connection final : public Link, public std::enable_shared_from_this<Connection> {
 public:
  Connection(tcp::socket socket, Site& site)
      : site_(site),
        stream_(std::move(socket), site.tls ? &*site.tls : nullptr),
        deadline_(stream_.get_executor()) {}

  void start() {
    set_deadline();
    stream_.next_layer().shake_hands([self = shared_from_this()](error_code error) {
      error ? self->end() : self->read_request();
    });
  }

  [[nodiscard]] bool is_client() const { return count_ != nullptr; }

  void send_text(std::string text) override { post({std::move(text), true}); }
  void send_binary(std::string bytes) override { post({std::move(bytes), false}); }

  void leave(websocket::close_code code, std::string_view reason) {
    if (!listener_) return is_client() ? void() : end();
    listener_ = nullptr;
    set_deadline();
    stream_.async_close({code, close_reason(reason).c_str()},
                        [self = shared_from_this()](error_code) { self->end(); });
  }

  void end() {
    error_code ignored;
    stream_.next_layer().next_layer().close(ignored);
    deadline_.cancel();
    listener_ = nullptr;
    if (count_) --*std::exchange(count_, nullptr);
  }

 private:
  struct Message {
    std::string bytes;
    bool is_text;
  };

  /// A handler that goes on with `step` unless there was an error.
  std::function<void(error_code, std::size_t)> then(void (Connection::*step)()) {
    return [self = shared_from_this(), step](error_code error, std::size_t) {
      error ? self->end() : (*self.*step)();
    };
  }

  void set_deadline() {
    deadline_.expires_after(request_time);
    deadline_.async_wait([self = shared_from_this()](error_code error) {
      if (!error) self->end();
    });
  }

  void read_request() {
    set_deadline();
    request_.emplace();
    request_->header_limit(64 << 10);  // Other servers on localhost leave long cookies.
    http::async_read(stream_.next_layer(), input_, *request_, then(&Connection::answer));
  }

  void answer() {
    using Kind = Verdict::Kind;
    const auto& request = request_->get();
    Verdict verdict =
        site_.gate.judge({view_of(request.target()), view_of(request[http::field::host]),
                          view_of(request[http::field::origin])});
    if (verdict.kind == Kind::refused) return respond(http::status::forbidden, std::move(verdict));
    const auto places = verdict.screen     ? limits::screen_windows
                        : verdict.may_edit ? limits::clients
                                           : limits::clients_to_admit_watchers;
    std::size_t& count = verdict.screen ? site_.screens : site_.clients;
    if (verdict.kind == Kind::socket && count >= places)
      return respond(http::status::service_unavailable,
                     {Kind::refused, fmt::format("There are {} {} already.", count,
                                                 verdict.screen ? "screens" : "viewers")});
    // Last, as the page learns by a POST why its socket was refused.
    if (request.method() != http::verb::get)
      return respond(http::status::method_not_allowed, {Kind::refused, "Only GET is taken."});
    if (verdict.kind == Kind::socket) return upgrade(verdict, count);
    const http::status status = verdict.kind == Kind::file       ? http::status::ok
                                : verdict.kind == Kind::redirect ? http::status::temporary_redirect
                                                                 : http::status::not_found;
    respond(status, std::move(verdict));
  }

  void respond(http::status status, Verdict verdict) {
    response_ = {status, request_->get().version()};
    response_.keep_alive(request_->get().keep_alive() && verdict.kind != Verdict::Kind::refused);
    if (verdict.kind == Verdict::Kind::redirect) response_.set(http::field::location, verdict.text);
    response_.set(http::field::content_type, std::string(verdict.type));
    response_.set(http::field::cache_control, "no-store");
    response_.set("Referrer-Policy", "no-referrer");
    response_.set("X-Content-Type-Options", "nosniff");
    response_.set("Content-Security-Policy",
                  "default-src 'self'; img-src 'self' blob: data:; base-uri 'self'; "
                  "form-action 'none'; object-src 'none'");
    response_.body() = std::move(verdict.text);
    response_.prepare_payload();
    http::async_write(stream_.next_layer(), response_,
                      then(response_.keep_alive() ? &Connection::read_request : &Connection::end));
  }

  void upgrade(const Verdict& verdict, std::size_t& count) {
    count_ = &count;
    ++count;
    stream_.set_option(websocket::stream_base::timeout{request_time, silent_time, true});
    stream_.read_message_max(limits::message_bytes);
    stream_.auto_fragment(false);
    stream_.async_accept(request_->get(), [self = shared_from_this(), verdict](error_code error) {
      if (error) return self->end();
      self->deadline_.cancel();
      self->listener_ = self->site_.greet(self, verdict);
      self->read_message();
    });
  }

  void read_message() {
    input_.clear();
    stream_.async_read(input_, then(&Connection::hand_over));
  }

  void hand_over() {
    if (!listener_) return;
    try {
      if (!stream_.got_text()) fail("a client's messages must be text");
      listener_->hear({static_cast<const char*>(input_.data().data()), input_.size()});
      read_message();
    } catch (const std::exception& error) {
      leave(websocket::close_code::policy_error, error.what());
    }
  }

  void post(Message message) {
    asio::post(stream_.get_executor(),
               [self = shared_from_this(), message = std::move(message)]() mutable {
                 self->queue(std::move(message));
               });
  }

  void queue(Message message) {
    if (!listener_) return;
    // Pacing does not bound this: a client may acknowledge what it has not read.
    if (!output_.empty() && (unsent_bytes_ += message.bytes.size()) > limits::unsent_bytes)
      return end();
    output_.push_back(std::move(message));
    if (output_.size() == 1) write();
  }

  void write() {
    stream_.text(output_.front().is_text);
    stream_.async_write(asio::buffer(output_.front().bytes), then(&Connection::written));
  }

  void written() {
    output_.pop_front();
    if (!listener_ || output_.empty()) return;
    unsent_bytes_ -= output_.front().bytes.size();
    write();
  }

  Site& site_;
  websocket::stream<Socket, false> stream_;
  asio::steady_timer deadline_;
  boost::beast::flat_buffer input_;
  std::optional<http::request_parser<http::empty_body>> request_;
  http::response<http::string_body> response_;
  std::deque<Message> output_;
  std::size_t unsent_bytes_ = 0;
  std::unique_ptr<Listener> listener_;
  std::size_t* count_ = nullptr;  // of its kind of WebSocket, once it is one
};

asio::ssl::context tls_for(const ServerOptions& options) {
  asio::ssl::context tls(asio::ssl::context::tls_server);
  SSL_CTX_set_min_proto_version(tls.native_handle(), TLS1_2_VERSION);
  const std::string& key = options.key.empty() ? options.certificate : options.key;
  // Otherwise OpenSSL would ask at a terminal that a job does not have.
  tls.set_password_callback([](std::size_t, auto) { return std::string(); });
  error_code error;
  if (tls.use_certificate_chain_file(options.certificate, error))
    fail("cannot use {} as a PEM certificate: {}", options.certificate, error.message());
  if (tls.use_private_key_file(key, asio::ssl::context::pem, error))
    fail("cannot use {} as the certificate's PEM key, without a password: {}", key,
         error.message());
  return tls;
}

}  // namespace

struct Network::State {
  Site site;
  asio::io_context context{1};
  tcp::acceptor acceptor{context};
  asio::steady_timer pause{context};
  tcp::endpoint endpoint;
  std::list<std::weak_ptr<Connection>> connections;
  std::jthread thread;

  void listen(const ServerOptions& options) {
    if (options.port && !std::in_range<std::uint16_t>(*options.port))
      fail_usage("a port is from 0 to 65535, not {}", *options.port);
    error_code error;
    const auto found = tcp::resolver(context).resolve(options.address, "0", error);
    if (error) fail("cannot listen on {}: {}", printable(options.address), error.message());
    endpoint = *found.begin();
    const int first = options.port.value_or(usual_port);
    for (int port = first; port < first + (options.port ? 1 : 200); ++port) {
      endpoint.port(static_cast<std::uint16_t>(port));
      try {
        acceptor = tcp::acceptor(context, endpoint);
        endpoint = acceptor.local_endpoint();
        return;
      } catch (const boost::system::system_error& failure) {
        error = failure.code();
      }
    }
    fail("cannot listen on {} port {}: {}{}", printable(options.address), first, error.message(),
         error == asio::error::address_in_use ? "\n  --port 0 takes any free one." : "");
  }

  void accept() {
    acceptor.async_accept([this](error_code error, tcp::socket socket) {
      if (!acceptor.is_open()) return;
      if (!error) {
        admit(std::move(socket));
        return accept();
      }
      // Such as too many open files, which trying again at once would not cure.
      pause.expires_after(100ms);
      pause.async_wait([this](error_code) { accept(); });
    });
  }

  void admit(tcp::socket socket) {
    connections.remove_if([](const auto& connection) { return connection.expired(); });
    // Idle connections without a token must not lock the others out.
    if (connections.size() >= most_connections)
      for (auto oldest = connections.begin(); oldest != connections.end(); ++oldest)
        if (const auto connection = oldest->lock(); connection && !connection->is_client()) {
          connection->end();
          connections.erase(oldest);
          break;
        }
    error_code ignored;
    socket.set_option(tcp::no_delay(true), ignored);
    const auto connection = std::make_shared<Connection>(std::move(socket), site);
    connections.push_back(connection);
    connection->start();
  }
};

Network::Network(const ServerOptions& options, const Gate& gate, Greeter greet)
    : state_(new State{{gate, std::move(greet)}}) {
  if (!options.certificate.empty()) state_->site.tls = tls_for(options);
  state_->listen(options);
  state_->accept();
  state_->thread = std::jthread([state = state_.get()] {
    state->context.run();
    // Brief, as mpirun kills its ranks a second after it has warned them.
    state->acceptor.close();
    for (const auto& each : state->connections)
      if (const auto connection = each.lock())
        connection->leave(websocket::close_code::going_away, "the server has stopped");
    state->context.restart();
    state->context.run_for(200ms);
    for (const auto& each : state->connections)
      if (const auto connection = each.lock()) connection->end();
  });
}

Network::~Network() { stop(); }

int Network::port() const { return state_->endpoint.port(); }
std::string Network::address() const { return state_->endpoint.address().to_string(); }
bool Network::is_loopback() const { return state_->endpoint.address().is_loopback(); }

void Network::stop() {
  state_->context.stop();
  state_->thread = {};
}

}  // namespace weft::serve
