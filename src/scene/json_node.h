#pragma once

#include <array>
#include <cstdint>
#include <memory>
#include <nlohmann/json_fwd.hpp>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace weft {

/// A value in a JSON document that knows its place, such as `layers[2].range`. Asking it for what
/// it is not throws an Error that names that place.
class JsonNode {
 public:
  /// Takes comments and a byte-order mark. Refuses duplicate keys and very deep nesting.
  [[nodiscard]] static JsonNode parse(std::string_view text);

  [[nodiscard]] bool is_null() const;
  [[nodiscard]] bool is_number() const;
  [[nodiscard]] bool is_text() const;
  [[nodiscard]] bool is_list() const;
  [[nodiscard]] bool is_object() const;

  [[nodiscard]] bool boolean() const;
  [[nodiscard]] double number() const;
  [[nodiscard]] std::int64_t integer() const;
  [[nodiscard]] int small_integer() const;
  [[nodiscard]] std::string text() const;
  /// The index of this text among `names`.
  [[nodiscard]] std::size_t choice(std::span<const std::string_view> names) const;

  [[nodiscard]] std::vector<JsonNode> items() const;
  /// Exactly `count` items; `shape` describes them in the error.
  [[nodiscard]] std::vector<JsonNode> items(std::size_t count, std::string_view shape) const;

  template <std::size_t count>
  [[nodiscard]] std::array<double, count> numbers(std::string_view shape) const {
    std::array<double, count> values{};
    auto value = values.begin();
    for (const JsonNode& item : items(count, shape)) *value++ = item.number();
    return values;
  }

  /// Throws unless this is an object whose keys are all `known`.
  void expect_keys(const std::vector<std::string>& known) const;
  /// A null counts as left out.
  [[nodiscard]] std::optional<JsonNode> find(std::string_view key) const;
  [[nodiscard]] JsonNode at(std::string_view key) const;

  /// As compact JSON.
  [[nodiscard]] std::string dump() const;

  [[noreturn]] void fail(std::string_view cause) const;
  [[noreturn]] void fail_expected(std::string_view what) const;

 private:
  JsonNode(std::shared_ptr<const nlohmann::json> value, std::string place);
  [[nodiscard]] JsonNode child(const nlohmann::json& value, std::string place) const;

  std::shared_ptr<const nlohmann::json> value_;  // shares ownership of the whole document
  std::string place_;
};

}  // namespace weft
