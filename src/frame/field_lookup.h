#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "data/field.h"
#include "extract/derivative.h"

namespace weft {

/// Of a cell and a point field with one name, the cell field.
[[nodiscard]] std::optional<std::size_t> find_field(std::span<const FieldInfo> fields,
                                                    const std::string& name);

/// By name, association and components.
[[nodiscard]] std::optional<std::size_t> find_like(std::span<const FieldInfo> fields,
                                                   const FieldInfo& like);

/// By its name, such as "GlobalNodeId" or "cell_id".
[[nodiscard]] bool holds_ids(const FieldInfo& field);

/// An empty name is the first scalar field, else the first; ids come last. Errors name `path` and
/// the choices.
[[nodiscard]] std::size_t require_field(std::span<const FieldInfo> fields, const std::string& name,
                                        const std::string& path);

/// The same for a field of three components.
[[nodiscard]] std::size_t require_vectors(std::span<const FieldInfo> fields,
                                          const std::string& name, const std::string& path);

/// `magnitude` unless one component of a vector field is asked for. Throws if it has no such one.
[[nodiscard]] int require_component(const FieldInfo& field, std::optional<int> component,
                                    const std::string& path);

struct DerivedName {
  Derivative kind;
  std::string of;
};

/// For a name such as "grad(p)", "vorticity(U)" or "Q(U)".
[[nodiscard]] std::optional<DerivedName> parse_derived(const std::string& name);

struct Derivation {
  FieldInfo info;
  Derivative kind;
  std::size_t of;
};

/// Adds the derived field of that name, after any that it is derived from, and says how to make
/// each. It adds nothing for any other name, or one that is there.
std::vector<Derivation> add_derived(std::vector<FieldInfo>& fields, const std::string& name,
                                    const std::string& path);

/// As scanners store values and meshes labels, and solvers do not.
[[nodiscard]] inline bool whole_numbers(const FieldInfo& field) {
  return field.type < ValueType::float32;
}

/// For a legend.
[[nodiscard]] std::string title_of(const FieldInfo& field, int component);

}  // namespace weft
