#include "serve/gate.h"

#include <gtest/gtest.h>

namespace weft::serve {
namespace {

class Gates : public testing::Test {
 protected:
  using Kind = Verdict::Kind;

  [[nodiscard]] Verdict get(const std::string& target, std::string_view host = "localhost:9000",
                            std::string_view origin = "") const {
    return gate.judge({target, host, origin});
  }

  const Gate gate{{"node7"}, {"Hub.example.org"}, {"left", "right"}};
  const std::string query = "?token=" + gate.token();
};

TEST_F(Gates, WantTheTokenForEveryPath) {
  const std::string near_miss = gate.token().substr(0, 31) + (gate.token()[31] == '0' ? '1' : '0');
  for (const std::string& token : {std::string(), near_miss, gate.token() + "0", std::string("0")})
    for (const std::string& target : {"/?token=" + token, "/ws?token=" + token,
                                      "/files/" + token + "/main.js", "/main.js?token=" + token})
      EXPECT_EQ(get(target).kind, Kind::refused) << target;
  EXPECT_EQ(get("/?atoken=" + gate.token()).kind, Kind::refused);
  EXPECT_NE(gate.token(), Gate({}, {}).token());
}

TEST_F(Gates, ServeUnderAnyPrefix) {
  for (const std::string prefix : {"", "/node/n7/8740", "/user/files/proxy/8740"}) {
    EXPECT_EQ(get(prefix + "/ws" + query).kind, Kind::socket);
    EXPECT_NE(get(prefix + "/" + query).text.find("\"files/" + gate.token() + "/\""),
              std::string::npos);
    EXPECT_EQ(get(prefix + "/files/" + gate.token() + "/main.js").type,
              "text/javascript; charset=utf-8");
  }
  EXPECT_EQ(get("/proxy/8740" + query).text, "./8740/" + query);
  EXPECT_EQ(get("/?a=1&token=" + gate.token() + "&b=2").kind, Kind::file);
  EXPECT_EQ(get("/files/" + gate.token() + "/../CMakeLists.txt").kind, Kind::missing);
}

TEST_F(Gates, KeepTheEditingTokenFromWatchers) {
  EXPECT_TRUE(get("/ws" + query).may_edit);
  const Verdict socket = get("/ws?token=" + gate.view_token());
  EXPECT_EQ(socket.kind, Kind::socket);
  EXPECT_FALSE(socket.may_edit);
  EXPECT_EQ(get("/?token=" + gate.view_token()).text.find(gate.token()), std::string::npos);
}

TEST_F(Gates, LetAScreensTokenOpenScreensAlone) {
  const std::string right = "?" + gate.screen_query("right");
  const std::string token = right.substr(right.find("token="));
  const Verdict socket = get("/proxy/ws" + right);
  EXPECT_EQ(socket.screen, 1);
  EXPECT_FALSE(socket.may_edit);
  EXPECT_NE(get("/" + right).text.find("wall/main.js"), std::string::npos);
  EXPECT_EQ(get("/proxy" + right).text, "./proxy/" + right);
  EXPECT_EQ(get("/ws?" + token).kind, Kind::missing);
  EXPECT_NE(get("/?screen=rigth&" + token).text.find("right"), std::string::npos);
  EXPECT_EQ(get("/ws?screen=left&token=" + gate.view_token()).kind, Kind::refused);
  EXPECT_FALSE(get("/ws" + query + "&screen=left").may_edit);
}

TEST_F(Gates, CheckHostAndOrigin) {
  const auto admits = [&](std::string_view host, std::string_view origin) {
    return get("/ws" + query, host, origin).kind == Kind::socket;
  };
  for (const char* host : {"127.0.0.1:1", "[::1]:1", "LOCALHOST", "node7:1", "hub.example.org"})
    EXPECT_TRUE(admits(host, std::string("http://") + host)) << host;
  for (const char* host : {"", "example.org", "localhost.example.org", "127.0.0.1.example.org"})
    EXPECT_FALSE(admits(host, "")) << host;
  EXPECT_TRUE(admits("127.0.0.1:8740", "https://hub.example.org"));
  for (const char* origin : {"null", "http://localhost:2", "http://node7:1", "http://example.org"})
    EXPECT_FALSE(admits("localhost:1", origin)) << origin;
}

}  // namespace
}  // namespace weft::serve
