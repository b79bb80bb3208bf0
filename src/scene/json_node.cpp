#include "scene/json_node.h"

#include <algorithm>
#include <cmath>
#include <limits>
#include <nlohmann/json.hpp>
#include <set>

#include "core/error.h"
#include "core/names.h"

namespace weft {
namespace {

using nlohmann::json;

std::string place_of(std::string_view parent, std::string_view key) {
  return parent.empty() ? std::string(key) : fmt::format("{}.{}", parent, key);
}

std::string shortened(std::string text, std::size_t most) {
  if (text.size() > most) text.replace(most - 3, std::string::npos, "...");
  return text;
}

/// A first pass for what the library's own tree hides: a repeated key, or the place of an overflow.
class Checker final : public json::json_sax_t {
 public:
  explicit Checker(std::string_view text) : text_(text) {}

  bool null() override { return value(); }
  bool boolean(bool) override { return value(); }
  bool number_integer(number_integer_t) override { return value(); }
  bool number_unsigned(number_unsigned_t) override { return value(); }
  bool number_float(number_float_t, const string_t&) override { return value(); }
  bool string(string_t&) override { return value(); }
  bool binary(binary_t&) override { return value(); }
  bool start_object(std::size_t) override { return enter(); }
  bool start_array(std::size_t) override { return enter(); }
  bool end_object() override { return leave(); }
  bool end_array() override { return leave(); }

  bool key(string_t& name) override {
    open_.back().key = name;
    if (!open_.back().keys.insert(name).second) fail("{}: this key is given twice", place());
    return true;
  }

  bool parse_error(std::size_t bytes_read, const std::string&,
                   const json::exception& error) override {
    const std::string_view before = text_.substr(0, std::max<std::size_t>(bytes_read, 1) - 1);
    std::string_view cause = error.what();
    const std::size_t dash = cause.find(" - ");
    cause.remove_prefix(dash == cause.npos ? cause.find(']') + 2 : dash + 3);
    fail("line {}, column {}: {}", 1 + std::ranges::count(before, '\n'),
         before.size() - before.rfind('\n'), shortened(std::string(cause), 200));
  }

 private:
  struct Level {
    std::set<std::string> keys;
    std::string key;
    std::size_t values = 0;
  };

  bool value() {
    if (!open_.empty()) ++open_.back().values;
    return true;
  }
  bool enter() {
    constexpr std::size_t deepest = 16;
    if (open_.size() == deepest) fail("{}: nested more than {} deep", place(), deepest);
    open_.emplace_back();
    return true;
  }
  bool leave() {
    open_.pop_back();
    return value();
  }
  [[nodiscard]] std::string place() const {
    std::string text;
    for (const Level& level : open_)
      text = level.keys.empty() ? fmt::format("{}[{}]", text, level.values)
                                : place_of(text, shortened(level.key, 60));
    return text;
  }

  std::string_view text_;
  std::vector<Level> open_;
};

}  // namespace

JsonNode::JsonNode(std::shared_ptr<const json> value, std::string place)
    : value_(std::move(value)), place_(std::move(place)) {}

JsonNode JsonNode::parse(std::string_view text) {
  // The library would take a zero byte for the end of the text.
  if (text.find('\0') != text.npos)
    weft::fail("not UTF-8 text\n  If it was saved as UTF-16 or \"Unicode\", save it as UTF-8.");
  constexpr bool strict = true;
  constexpr bool comments = true;
  Checker checker(text);
  json::sax_parse(text, &checker, json::input_format_t::json, strict, comments);
  return {std::make_shared<const json>(json::parse(text, nullptr, true, comments)), ""};
}

JsonNode JsonNode::child(const json& value, std::string place) const {
  return {{value_, &value}, std::move(place)};
}

bool JsonNode::is_null() const { return value_->is_null(); }
bool JsonNode::is_number() const { return value_->is_number(); }
bool JsonNode::is_text() const { return value_->is_string(); }
bool JsonNode::is_list() const { return value_->is_array(); }
bool JsonNode::is_object() const { return value_->is_object(); }

bool JsonNode::boolean() const {
  if (!value_->is_boolean()) fail_expected("true or false");
  return value_->get<bool>();
}

double JsonNode::number() const {
  if (!is_number()) fail_expected("a number");
  return value_->get<double>();
}

std::int64_t JsonNode::integer() const {
  if (!is_number() || std::trunc(number()) != number()) fail_expected("a whole number");
  if (std::abs(number()) >= 0x1p63) fail(fmt::format("{} is out of range", number()));
  return value_->get<std::int64_t>();
}

int JsonNode::small_integer() const {
  if (std::abs(integer()) > std::numeric_limits<int>::max())
    fail(fmt::format("{} is out of range", integer()));
  return static_cast<int>(integer());
}

std::string JsonNode::text() const {
  if (!is_text()) fail_expected("text in quotes");
  auto value = value_->get<std::string>();
  if (value.find('\0') != value.npos) fail("text cannot hold a zero character");
  return value;
}

std::size_t JsonNode::choice(std::span<const std::string_view> names) const {
  const auto found = std::ranges::find(names, lower_case(text()));
  if (found == names.end())
    fail(fmt::format("unknown value '{}'{}", shortened(text(), 60),
                     suggest(text(), {names.begin(), names.end()})));
  return found - names.begin();
}

std::vector<JsonNode> JsonNode::items() const {
  if (!is_list()) fail_expected("a list");
  std::vector<JsonNode> nodes;
  for (const json& item : *value_)
    nodes.push_back(child(item, fmt::format("{}[{}]", place_, nodes.size())));
  return nodes;
}

std::vector<JsonNode> JsonNode::items(std::size_t count, std::string_view shape) const {
  if (!is_list() || value_->size() != count) fail_expected(shape);
  return items();
}

void JsonNode::expect_keys(const std::vector<std::string>& known) const {
  if (!is_object()) fail_expected("an object in braces");
  for (auto member = value_->begin(); member != value_->end(); ++member)
    if (std::ranges::count(known, member.key()) == 0)
      fail(fmt::format("unknown key '{}'{}", shortened(member.key(), 60),
                       suggest(member.key(), known)));
}

std::optional<JsonNode> JsonNode::find(std::string_view key) const {
  if (!is_object()) fail_expected("an object in braces");
  const auto member = value_->find(std::string(key));
  if (member == value_->end() || member->is_null()) return std::nullopt;
  return child(*member, place_of(place_, key));
}

JsonNode JsonNode::at(std::string_view key) const {
  const auto member = find(key);
  if (!member) fail(fmt::format("the key '{}' is missing", key));
  return *member;
}

std::string JsonNode::dump() const { return value_->dump(); }

void JsonNode::fail(std::string_view cause) const {
  weft::fail("{}{}{}", place_, place_.empty() ? "" : ": ", cause);
}

void JsonNode::fail_expected(std::string_view what) const {
  fail(fmt::format("expected {}, found {}", what, shortened(value_->dump(-1, ' ', true), 60)));
}

}  // namespace weft
