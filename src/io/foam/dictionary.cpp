#include "io/foam/dictionary.h"

#include <filesystem>
#include <optional>

#include "core/error.h"
#include "core/names.h"
#include "io/foam/pattern.h"
#include "io/foam/scopes.h"
#include "io/volume/header_text.h"

namespace weft::foam {
namespace {

namespace fs = std::filesystem;

bool is_among(std::string_view word, std::initializer_list<std::string_view> words) {
  return std::ranges::find(words, word) != words.end();
}

bool starts_with(const Token& token, char sign) {
  return token.kind == Token::word && token.text.starts_with(sign);
}

class Parser {
 public:
  Parser(Entry& root, std::string case_folder)
      : scopes_{&root}, case_folder_(std::move(case_folder)) {}

  /// Adds entries to the innermost scope, and passes `closer`.
  void read_entries(Scanner& in, int closer) {
    if (++depth_ > deepest) in.fail("dictionaries or #includes are nested too deeply");
    while (in.peek() != closer) {
      if (in.peek() == Scanner::end_of_text) in.expect(static_cast<char>(closer));
      if (!in.accept(';')) read_entry(in);
    }
    in.skip(closer != Scanner::end_of_text);
    --depth_;
  }

 private:
  // A few lines of macros or #includes could otherwise ask for any amount of time and memory.
  static constexpr int deepest = 64;
  static constexpr std::size_t most_expanded = 1 << 20;
  static constexpr std::size_t cost_of_a_file = most_expanded / 4096;

  Entry& scope() { return *scopes_.back(); }

  void spend(std::size_t cost, const Scanner& place) {
    expanded_ += cost;
    if (expanded_ > most_expanded) place.fail("macros or #includes expand to too much");
  }

  void spend_on_copy(const Entry& entry, const Scanner& place) {
    spend(1 + entry.key.size() / 64, place);
    for (const Token& token : entry.tokens) spend(1 + token.text.size() / 64, place);
    for (const Entry& inner : entry.entries) spend_on_copy(inner, place);
  }

  /// A later entry replaces one of the same key, but dictionaries are merged.
  static Entry& put(Entry& dictionary, Entry entry) {
    const auto old = std::ranges::find(dictionary.entries, entry.key, &Entry::key);
    if (old == dictionary.entries.end()) return dictionary.entries.emplace_back(std::move(entry));
    if (!old->is_dictionary || !entry.is_dictionary) return *old = std::move(entry);
    for (Entry& inner : entry.entries) put(*old, std::move(inner));
    return *old;
  }

  /// A copy of what the macro names, or else an `unknown` token.
  Entry expand(const Token& macro, Patterns patterns = Patterns::ignore) {
    std::string name = macro.text.substr(1);
    if (name.starts_with('{')) return {.tokens = {code(macro, "${{ }}")}};
    for (auto at = name.rfind("${"); at != name.npos; at = name.rfind("${")) {
      const std::size_t size = std::min(name.find('}', at), name.size()) - at;
      const Entry* inner =
          look_up(scopes_, std::string_view(name).substr(at + 2, size - 2), Patterns::ignore);
      if (!inner || inner->tokens.empty()) break;
      spend(cost_of_a_file + inner->tokens[0].text.size(), macro.place);
      name.replace(at, size + 1, inner->tokens[0].text);
    }
    const Entry* entry = look_up(scopes_, name, Patterns::ignore);
    if (!entry && patterns == Patterns::match) entry = look_up(scopes_, name, patterns);
    if (!entry)
      return {.tokens = {{Token::unknown, excerpt(macro.text) + " is not defined", macro.place}}};
    spend_on_copy(*entry, macro.place);
    return *entry;
  }

  static Token code(const Token& where, std::string_view kind) {
    return {Token::unknown,
            fmt::format("this value is code ({}), which weft never runs\n  Let OpenFOAM write the "
                        "values out, with foamFormatConvert or a run.",
                        excerpt(kind)),
            where.place};
  }

  /// The text of the next token, or of the first one that it stands for.
  std::string known_text(Scanner& in) {
    Token token = plain_token(in);
    if (starts_with(token, '#')) token = code(token, token.text);
    if (starts_with(token, '$')) {
      const Entry entry = expand(token);
      if (entry.tokens.empty()) return {};
      token = entry.tokens[0];
    }
    if (token.kind == Token::unknown) token.place.fail(token.text);
    return token.text;
  }

  void read_entry(Scanner& in) {
    Token key = plain_token(in);
    if (key.kind == Token::mark) key.place.fail_expecting("the name of an entry");
    if (starts_with(key, '#')) return follow_directive(key, in);
    if (starts_with(key, '$')) {
      Entry named = expand(key, Patterns::match);
      for (Entry& inner : named.entries) put(scope(), std::move(inner));
      if (named.tokens.empty() || in.peek() == ';' || in.peek() == '}') return;
      key.kind = named.tokens[0].kind;
      key.text = named.tokens[0].text;
    }
    Entry entry{.key = key.text, .place = key.place, .is_dictionary = in.accept('{')};
    if (key.kind == Token::quoted) entry.matches = pattern_of(key.text);
    if (!entry.is_dictionary) {
      read_value(in, entry, ';');
      put(scope(), std::move(entry));
      return;
    }
    scopes_.push_back(&put(scope(), std::move(entry)));
    read_entries(in, '}');
    scopes_.pop_back();
  }

  void read_value(Scanner& in, Entry& entry, int closer) {
    for (int depth = 0; depth > 0 || in.peek() != closer;) {
      if (const ItemType* type = list_ahead(in, entry)) {
        auto list = std::make_shared<const List>(pass_list(in, *type));
        entry.tokens.push_back({Token::list, {}, list->place, list});
        continue;
      }
      Token token = plain_token(in);
      depth += (token.is("(") || token.is("{")) - (token.is(")") || token.is("}"));
      if (depth < 0) token.place.fail_expecting("';'");
      add_to_value(std::move(token), in, entry);
    }
    in.skip(closer != Scanner::end_of_text);
  }

  /// The type of the list of numbers that follows, if one does.
  static const ItemType* list_ahead(Scanner& in, const Entry& entry) {
    if (!is_digit(in.peek()) && in.peek() != '(') return nullptr;
    if (entry.tokens.empty()) return entry.key == "cellLabels" ? item_type_named("label") : nullptr;
    const std::string_view before = entry.tokens.back().text;
    if (before == "nonuniform") return item_type_named("scalar");
    if (!before.starts_with("List<") || !before.ends_with('>')) return nullptr;
    return item_type_named(before.substr(5, before.size() - 6));
  }

  void add_to_value(Token token, Scanner& in, Entry& entry) {
    if (starts_with(token, '$')) {
      Entry named = expand(token);
      std::ranges::move(named.tokens, std::back_inserter(entry.tokens));
      entry.is_dictionary = named.is_dictionary;
      entry.entries = std::move(named.entries);
    } else if (token.is("#include")) {
      if (++depth_ > deepest) in.fail("#includes are nested too deeply");
      Scanner included = *include(in, true);
      read_value(included, entry, Scanner::end_of_text);
      --depth_;
    } else if (starts_with(token, '#')) {
      if (in.peek() != ';') pass_argument(in);
      entry.tokens.push_back(code(token, token.text));
    } else {
      entry.tokens.push_back(std::move(token));
    }
  }

  std::optional<Scanner> include(Scanner& in, bool required) {
    const Scanner place = in;
    std::string name = known_text(in);
    const std::pair<std::string_view, std::string_view> folders[]{
        {"$FOAM_CASE", ""},          {"${FOAM_CASE}", ""},    {"<case>", ""},
        {"<constant>", "/constant"}, {"<system>", "/system"},
    };
    fs::path path = fs::path(in.file().path()).parent_path() / name;
    for (const auto& [prefix, folder] : folders)
      if (name.starts_with(prefix))
        path = fmt::format("{}{}{}", case_folder_, folder, name.substr(prefix.size()));
    spend(cost_of_a_file, place);
    std::error_code ignored;
    for (const std::string& file : {path.string(), path.string() + ".gz"})
      if (fs::is_regular_file(file, ignored)) return Scanner(std::make_shared<const File>(file));
    if (required) place.fail(fmt::format("the included file {} is missing", excerpt(name)));
    return std::nullopt;
  }

  bool holds(std::string_view directive, Scanner& in) {
    const std::string first = known_text(in);
    if (directive == "#if" || directive == "#elif")
      return !is_among(first, {"false", "no", "off", "none", "n", "f"}) &&
             number_in<double>(first) != 0.0;
    const std::string second = known_text(in);
    return first == second ||
           (number_in<double>(first) && number_in<double>(first) == number_in<double>(second));
  }

  void remove(const std::vector<Token>& keys) {
    for (const Token& key : keys) {
      const auto matches = key.kind == Token::quoted ? pattern_of(key.text) : nullptr;
      std::erase_if(scope().entries, [&](const Entry& entry) {
        return entry.key == key.text || (matches && matches(entry.key));
      });
    }
  }

  void follow_directive(const Token& token, Scanner& in) {
    std::string name = token.text;
    if (is_among(name, {"#include", "#sinclude", "#includeIfPresent"})) {
      if (auto included = include(in, name == "#include"))
        read_entries(*included, Scanner::end_of_text);
    } else if (is_among(name, {"#if", "#ifeq", "#ifEq"})) {
      while (name != "#else" && name != "#endif" && !holds(name, in)) name = pass_branch(in);
    } else if (name == "#else" || name == "#elif") {
      while (pass_branch(in) != "#endif") continue;
    } else if (name == "#remove") {
      remove(pass_argument(in));
    } else if (name == "#default" || name == "#overwrite") {
      Scanner ahead = in;
      const Token key = plain_token(ahead);
      if (name == "#overwrite") remove({key});
      if (scope().find(key.text)) pass_entry(in);
    } else if (name == "#includeFunc" || name == "#includeModel") {
      in.skip(std::min(in.rest().find('\n'), in.rest().size()));
    } else if (!is_among(name,
                         {"#endif", "#merge", "#warn", "#error", "#codeBlock", "#endCodeBlock"})) {
      // Code, or #includeEtc. What fields take from etc/ are the types of patches such as wedges,
      // which the mesh gives too.
      pass_argument(in);
    }
  }

  std::vector<Entry*> scopes_;
  std::string case_folder_;
  int depth_ = 0;
  std::size_t expanded_ = 0;
};

Entry read_until(Scanner& in, int closer, const std::string& case_folder) {
  in.peek();
  Entry root{.place = in, .is_dictionary = true};
  Parser(root, case_folder).read_entries(in, closer);
  return root;
}

}  // namespace

const Entry* Entry::find(std::string_view name) const {
  const auto found = std::ranges::find(entries, name, &Entry::key);
  return found == entries.end() ? nullptr : &*found;
}

const Entry* Entry::find_pattern(const std::string& name) const {
  for (auto entry = entries.rbegin(); entry != entries.rend(); ++entry)
    if (entry->matches && entry->matches(name)) return &*entry;
  return nullptr;
}

const Entry& Entry::at(std::string_view name) const {
  if (const Entry* entry = find(name)) return *entry;
  if (!key.empty()) place.fail(fmt::format("{} has no entry '{}'", excerpt(key), name));
  place.at(place.offset() + place.rest().size())
      .fail(fmt::format("the file is cut short, or lacks the entry '{}'", name));
}

std::string Entry::text_of(std::string_view name) const {
  const Entry* entry = find(name);
  return entry && !entry->tokens.empty() ? entry->tokens[0].text : "";
}

Entry read_dictionary(Scanner in, const std::string& case_folder) {
  return read_until(in, Scanner::end_of_text, case_folder);
}

Entry read_braced(Scanner& in) {
  in.expect('{');
  return read_until(in, '}', {});
}

Entry read_named_dictionaries(Scanner in, const std::string& case_folder) {
  const std::optional count = in.peek() == '(' ? std::nullopt : std::optional(in.count());
  if (count == 0u && in.peek() != '(') return {};
  in.expect('(');
  Entry list = read_until(in, ')', case_folder);
  if (count && count != list.entries.size())
    list.place.fail(fmt::format("this list should have {} different names, but has {}", *count,
                                list.entries.size()));
  return list;
}

const ItemType* item_type_named(std::string_view name) {
  static constexpr std::pair<std::string_view, ItemType> types[]{
      {"scalar", {ItemType::scalar, 1}},
      {"vector", {ItemType::scalar, 3}},
      {"symmtensor", {ItemType::scalar, 6}},
      {"tensor", {ItemType::scalar, 9}},
      {"sphericaltensor", {ItemType::scalar, 1}},
      {"vector2d", {ItemType::scalar, 2}},
      {"complex", {ItemType::scalar, 2}},
      {"label", {ItemType::label, 1}},
      {"bool", {ItemType::byte, 1}},
  };
  const std::string lower = lower_case(name);
  for (const auto& [known, type] : types)
    if (known == lower) return &type;
  return nullptr;
}

}  // namespace weft::foam
