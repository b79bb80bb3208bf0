#include "serve/gate.h"

#include <arpa/inet.h>
#include <fmt/format.h>
#include <openssl/crypto.h>
#include <unistd.h>

#include <algorithm>
#include <array>

#include "core/error.h"
#include "core/names.h"
#include "serve/viewer_files.h"

namespace weft::serve {
namespace {

using Kind = Verdict::Kind;

std::string random_token() {
  std::array<unsigned char, 16> bytes{};
  if (getentropy(bytes.data(), bytes.size()) != 0) fail("the system gives no random numbers");
  return fmt::format("{:02x}", fmt::join(bytes, ""));
}

/// Takes as long wherever they differ.
bool is_secret(std::string_view given, std::string_view secret) {
  return given.size() == secret.size() &&
         CRYPTO_memcmp(given.data(), secret.data(), secret.size()) == 0;
}

std::string_view after(std::string_view text, std::string_view mark) {
  const std::size_t at = text.find(mark);
  return at == text.npos ? std::string_view() : text.substr(at + mark.size());
}

std::string_view before(std::string_view text, char mark) {
  return text.substr(0, text.find(mark));
}

/// Without its port, which a tunnel changes.
std::string host_of(std::string_view authority) {
  return lower_case(authority.starts_with('[') ? before(authority.substr(1), ']')
                                               : before(authority, ':'));
}

bool is_among(std::string_view authority, const std::vector<std::string>& names) {
  return std::ranges::count(names, host_of(authority), host_of) > 0;
}

bool is_local_or_numeric(const std::string& host) {
  in6_addr ignored{};
  return host == "localhost" || inet_pton(AF_INET, host.c_str(), &ignored) == 1 ||
         inet_pton(AF_INET6, host.c_str(), &ignored) == 1;
}

std::string_view value_in(std::string_view query, const std::string& key) {
  return before(query.starts_with(key + "=") ? after(query, "=") : after(query, "&" + key + "="),
                '&');
}

std::string_view type_of(std::string_view name) {
  if (name.ends_with(".js")) return "text/javascript; charset=utf-8";
  if (name.ends_with(".css")) return "text/css; charset=utf-8";
  return name.ends_with(".svg") ? "image/svg+xml" : "text/html; charset=utf-8";
}

Verdict file_named(std::string_view name) {
  const auto files = viewer_files();
  const auto file = std::ranges::find(files, name, &ViewerFile::name);
  if (file == files.end()) return {Kind::missing, "There is no such file."};
  return {Kind::file, std::string(file->content), type_of(name)};
}

Verdict page_for(std::string_view name, std::string_view token) {
  constexpr std::string_view blank = "@FILES@";
  Verdict page = file_named(name);
  page.text.replace(page.text.find(blank), blank.size(), fmt::format("files/{}/", token));
  return page;
}

}  // namespace

Gate::Gate(std::vector<std::string> own_names, std::vector<std::string> proxies,
           std::vector<std::string> screens)
    : own_names_(std::move(own_names)),
      proxies_(std::move(proxies)),
      screens_(std::move(screens)),
      token_(random_token()),
      view_token_(random_token()),
      screen_token_(random_token()) {}

std::string Gate::screen_query(std::string_view screen) const {
  return fmt::format("screen={}&token={}", screen, screen_token_);
}

std::optional<Verdict> Gate::refusal_of_site(const Knock& knock) const {
  if (!is_local_or_numeric(host_of(knock.host)) && !is_among(knock.host, own_names_) &&
      !is_among(knock.host, proxies_))
    return Verdict{
        Kind::refused,
        "weft does not know this host name. If it is your proxy's, add --allow-host NAME."};
  // A proxy may replace the Host, but passes the Origin on.
  const std::string_view origin = after(knock.origin, "://");
  if (!knock.origin.empty() && lower_case(origin) != lower_case(knock.host) &&
      !is_among(origin, proxies_))
    return Verdict{
        Kind::refused,
        "The request comes from another site. If that is your proxy, add --allow-host NAME."};
  return std::nullopt;
}

Verdict Gate::judge(const Knock& knock) const {
  if (const auto refusal = refusal_of_site(knock)) return *refusal;
  const std::string_view path = before(knock.target, '?');
  const std::string_view query = after(knock.target, "?");
  const std::size_t files = query.empty() ? path.rfind("/files/") : path.npos;
  const std::string_view file = files == path.npos ? "" : after(path.substr(files), "/files/");
  const std::string_view token = file.empty() ? value_in(query, "token") : before(file, '/');
  const bool may_edit = is_secret(token, token_);
  const bool is_for_screens = is_secret(token, screen_token_);
  if (!may_edit && !is_for_screens && !is_secret(token, view_token_))
    return {Kind::refused, "The token is missing or wrong. Open the link that weft serve printed."};
  if (!file.empty()) return file_named(after(file, "/"));

  const std::string_view name = value_in(query, "screen");
  std::optional<std::size_t> screen;
  if (is_for_screens || !name.empty()) {
    // A window in lock can slow the wall.
    if (!may_edit && !is_for_screens)
      return {Kind::refused, "A screen needs its own link, which weft serve printed."};
    screen = std::ranges::find(screens_, name) - screens_.begin();
    if (screen == screens_.size())
      return {Kind::missing, screens_.empty()
                                 ? "The server was started without --display."
                                 : "There is no such screen." + suggest(name, screens_)};
  }
  if (path.ends_with("/ws"))
    return {.kind = Kind::socket, .may_edit = may_edit && !screen, .screen = screen};
  if (path.ends_with('/')) return page_for(screen ? "screen.html" : "index.html", token);
  // Relative URLs would miss a prefix that lacks its slash.
  return {Kind::redirect, fmt::format("./{}/?{}", path.substr(path.rfind('/') + 1),
                                      screen ? screen_query(name) : "token=" + std::string(token))};
}

}  // namespace weft::serve
