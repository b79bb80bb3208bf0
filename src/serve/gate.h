#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace weft::serve {

/// The parts of an HTTP request that decide its answer.
struct Knock {
  std::string_view target;
  std::string_view host;
  std::string_view origin;  ///< Empty if there is none.
};

struct Verdict {
  enum class Kind { refused, missing, redirect, file, socket };
  Kind kind;
  std::string text;  ///< Why not, where to, or the file's content.
  std::string_view type = "text/plain; charset=utf-8";
  // Of a socket.
  bool may_edit = false;
  std::optional<std::size_t> screen;  ///< If it is a wall's window.
};

/// Decides who gets what. Tokens travel in URLs, as a cookie would go to every port of the host.
class Gate {
 public:
  /// Makes the tokens. Besides the given names it admits localhost and addresses in numbers, which
  /// no foreign page can be made to have. Pages from `proxies` count as its own. `screens` are the
  /// names of a wall's.
  Gate(std::vector<std::string> own_names, std::vector<std::string> proxies,
       std::vector<std::string> screens = {});

  [[nodiscard]] const std::string& token() const { return token_; }
  [[nodiscard]] const std::string& view_token() const { return view_token_; }
  /// Of a screen's URL. Its token opens screens and nothing else.
  [[nodiscard]] std::string screen_query(std::string_view screen) const;
  [[nodiscard]] Verdict judge(const Knock& knock) const;

 private:
  [[nodiscard]] std::optional<Verdict> refusal_of_site(const Knock& knock) const;

  std::vector<std::string> own_names_, proxies_, screens_;
  std::string token_, view_token_, screen_token_;
};

}  // namespace weft::serve
