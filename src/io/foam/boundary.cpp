#include "io/foam/boundary.h"

#include <algorithm>

#include "core/error.h"
#include "io/foam/dictionary.h"

namespace weft::foam {
namespace {

std::uint64_t count_in(const Entry& patch, std::string_view key) {
  const Entry& entry = patch.at(key);
  if (entry.tokens.size() != 1) entry.place.fail(fmt::format("{} should be one number", key));
  return Scanner(entry.tokens[0].place).count();
}

/// From `inGroups 2(a b)`, which may also start with List<word> or lack the count.
std::vector<std::string> groups_of(const Entry& entry, const BoundaryPatch& patch) {
  std::vector<std::string> groups;
  const auto add = [&](const std::string& group) {
    if (std::ranges::find(groups, group) == groups.end()) groups.push_back(group);
  };
  if (const Entry* listed = entry.find("inGroups")) {
    bool inside = false;
    for (const Token& token : listed->tokens) {
      if (inside && token.kind != Token::mark) add(token.text);
      inside |= token.kind == Token::mark;
    }
  }
  if (patch.type == "wall" || patch.type.ends_with("Wall")) add("wall");
  if (patch.is_constraint()) add(patch.type);
  return groups;
}

}  // namespace

bool BoundaryPatch::is_constraint() const {
  return type == "empty" || type == "wedge" || type == "overset" || type.starts_with("symmetry") ||
         type.starts_with("cyclic") || type.starts_with("processor");
}

std::vector<BoundaryPatch> read_boundary(const CaseCopy& copy, int subdomain,
                                         const MeshFolders& mesh) {
  const Entry list = read_named_dictionaries(copy.open(subdomain, mesh.boundary + "boundary").body,
                                             copy.case_folder());
  std::vector<BoundaryPatch> patches;
  std::optional<std::uint64_t> next_face;
  for (const Entry& entry : list.entries) {
    BoundaryPatch patch{.name = entry.key,
                        .type = entry.text_of("type"),
                        .whole_name = entry.key,
                        .start = count_in(entry, "startFace"),
                        .size = count_in(entry, "nFaces")};
    if (patch.size > 0) {
      if (next_face && patch.start != *next_face)
        entry.place.fail(fmt::format("this patch starts at face {}, but the one before ends at {}",
                                     patch.start, *next_face));
      next_face = patch.start + patch.size;
    }
    patch.groups = groups_of(entry, patch);
    // When a subdomain's folder is opened as a case, its processor patches are its boundary.
    if (copy.is_decomposed() && entry.find("neighbProcNo")) {
      patch.whole_name = entry.text_of("referPatch");
      if (const auto other = count_in(entry, "neighbProcNo"); other >= 1u * copy.subdomains())
        entry.place.fail(fmt::format("this patch leads to subdomain {}, which is missing", other));
    }
    patches.push_back(std::move(patch));
  }
  return patches;
}

}  // namespace weft::foam
