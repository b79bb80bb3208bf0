#pragma once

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
  bool may_edit = false;  ///< Of a socket.
};

/// Decides who gets what. Tokens travel in URLs, as a cookie would go to every port of the host.
class Gate {
 public:
  /// Makes the tokens. Besides the given names it admits localhost and addresses in numbers, which
  /// no foreign page can be made to have. Pages from `proxies` count as its own.
  Gate(std::vector<std::string> own_names, std::vector<std::string> proxies);

  [[nodiscard]] const std::string& token() const { return token_; }
  [[nodiscard]] const std::string& view_token() const { return view_token_; }
  [[nodiscard]] Verdict judge(const Knock& knock) const;

 private:
  std::vector<std::string> own_names_, proxies_;
  std::string token_, view_token_;
};

}  // namespace weft::serve
