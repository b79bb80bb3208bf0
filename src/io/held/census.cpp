#include "io/held/census.h"

#include <algorithm>
#include <cstring>

#include "core/error.h"
#include "io/held/array_view.h"

namespace weft::held {
namespace {

template <class Plain>
void append(std::string& bytes, const Plain& value) {
  bytes.append(reinterpret_cast<const char*>(&value), sizeof value);
}

template <class Plain>
void take(std::string_view& bytes, Plain& value) {
  std::memcpy(&value, bytes.data(), sizeof value);
  bytes.remove_prefix(sizeof value);
}

Census decoded(std::string_view bytes) {
  Census census;
  std::size_t count = 0;
  take(bytes, census.whole), take(bytes, census.has_blocks), take(bytes, count);
  census.fields.resize(count);
  for (FieldInfo& field : census.fields) {
    take(bytes, field.association), take(bytes, field.components), take(bytes, field.type);
    take(bytes, count);
    field.name = bytes.substr(0, count);
    bytes.remove_prefix(count);
  }
  census.numbers.resize(bytes.size() / sizeof(std::int64_t));
  for (std::int64_t& number : census.numbers) take(bytes, number);
  return census;
}

std::string listed(std::span<const FieldInfo> fields) {
  std::string text;
  for (const FieldInfo& field : fields)
    text += fmt::format("{}'{}' ({} {} on {})", text.empty() ? "" : ", ", field.name,
                        field.components, name_of(field.type),
                        field.association == Association::cell ? "cells" : "points");
  return text.empty() ? "none" : text;
}

void check_alike(std::span<const FieldInfo> fields, std::span<const FieldInfo> others,
                 const std::string& what) {
  if (listed(fields) != listed(others))
    fail_usage("{} has other fields than an earlier block\n  It has {}, and that has {}.", what,
               listed(fields), listed(others));
}

}  // namespace

void Census::add(const BlockValues& block, bool is_empty, const std::string& what) {
  if (block.completeness < Completeness::approximate || block.completeness > Completeness::full)
    fail_usage("{} is neither full, partial, incomplete nor approximate", what);
  completeness = std::min(completeness, block.completeness);
  std::vector<FieldInfo> its;
  for (const HeldField& field : block.fields) {
    const FieldInfo info{field.name, field.on_cells ? Association::cell : Association::point,
                         field.values.components, type_of(field.values)};
    if (field.name.empty()) fail_usage("{} has a field without a name", what);
    for (const FieldInfo& other : its)
      if (other.name == info.name && other.association == info.association)
        fail_usage("{} has two fields named '{}'", what, info.name);
    // An empty block's arrays may be null.
    check_array(is_empty ? HeldArray{this, field.values.type, info.components} : field.values,
                fmt::format("{}: '{}'", what, field.name));
    its.push_back(info);
  }
  if (has_blocks && !is_empty) check_alike(its, fields, what);
  if (!has_blocks) fields = std::move(its);
  if (is_empty) return;
  has_blocks = true;
  for (const HeldArray* flags : {&block.ghost_cells, &block.ghost_points}) {
    if (flags->absent()) continue;
    check_array(*flags, what + ": the list of ghosts");
    if (flags->components != 1) fail_usage("{} has ghost flags of several components", what);
  }
}

std::string Census::encoded() const {
  std::string bytes;
  append(bytes, whole), append(bytes, has_blocks), append(bytes, fields.size());
  for (const FieldInfo& field : fields) {
    append(bytes, field.association), append(bytes, field.components), append(bytes, field.type);
    append(bytes, field.name.size());
    bytes += field.name;
  }
  for (const std::int64_t number : numbers) append(bytes, number);
  return bytes;
}

std::vector<std::string> all_texts(Communicator& ranks, const std::string& mine) {
  const std::vector<std::size_t> sizes = ranks.all_gather(mine.size());
  std::vector<std::size_t> starts{0};
  for (const std::size_t size : sizes) starts.push_back(starts.back() + size);
  std::string joined = mine;
  joined.resize(starts.back());
  const std::span bytes = std::as_writable_bytes(std::span(joined));
  std::vector<Communicator::Send> sends;
  std::vector<Communicator::Receive> receives;
  if (!ranks.is_root()) sends.push_back({0, std::as_bytes(std::span(mine))});
  for (int rank = 1; ranks.is_root() && rank < ranks.size(); ++rank)
    receives.push_back({rank, bytes.subspan(starts[rank], sizes[rank])});
  ranks.check_in();
  ranks.exchange(sends, receives);
  ranks.broadcast(bytes);
  std::vector<std::string> texts;
  texts.reserve(sizes.size());
  for (int rank = 0; rank < ranks.size(); ++rank)
    texts.push_back(joined.substr(starts[rank], sizes[rank]));
  return texts;
}

Roll call_roll(Communicator& ranks, const std::string& encoded, const std::string& path) {
  Roll roll;
  bool has_blocks = false;
  for (const std::string& text : all_texts(ranks, encoded)) {
    Census census = decoded(text);
    const std::string what = fmt::format("{} on rank {}", path, roll.numbers.size());
    roll.numbers.push_back(std::move(census.numbers));
    if (census.whole.kind == std::variant_npos) continue;
    if (roll.whole.kind != std::variant_npos && roll.whole != census.whole)
      fail_usage("{} has another kind, size, origin or spacing than on an earlier rank", what);
    roll.whole = census.whole;
    if (has_blocks && census.has_blocks) check_alike(census.fields, roll.fields, what);
    if (!has_blocks && (census.has_blocks || roll.fields.empty())) roll.fields = census.fields;
    has_blocks = has_blocks || census.has_blocks;
  }
  if (roll.whole.kind == std::variant_npos)
    fail_usage("no rank holds {}\n  Hold it first, and release it only after its pictures.", path);
  return roll;
}

Index3 checked_points(const Extent3& points, const std::string& what) {
  constexpr double most_points = 1e15;
  double count = 1;
  for (const std::int64_t size : points)
    count *= static_cast<double>(std::max<std::int64_t>(size, 1));
  if (std::ranges::min(points) < 0 || count > most_points)
    fail_usage("{} cannot have {}x{}x{} points", what, points[0], points[1], points[2]);
  return {points[0], points[1], points[2]};
}

Index3 cells_between(const Index3& points) {
  const auto cells = [](std::int64_t count) { return std::max<std::int64_t>(count - 1, 1); };
  return {cells(points.x), cells(points.y), cells(points.z)};
}

Box without_ghosts(const Index3& size, const GhostLayers& layers, const std::string& what) {
  if (std::ranges::min(layers) < 0) fail_usage("{} has a negative number of ghost layers", what);
  const Box box{{layers[0], layers[2], layers[4]}, size - Index3{layers[1], layers[3], layers[5]}};
  return box.empty() ? Box{} : box;
}

}  // namespace weft::held
