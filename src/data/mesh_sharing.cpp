#include "data/mesh_sharing.h"

#include <algorithm>
#include <cstring>

#include "core/parallel.h"
#include "data/vicinity.h"

namespace weft {
namespace {

/// Goes through everything about a mesh but the contents of its arrays. `copy(address, bytes)`
/// either saves those bytes or restores them, in which case the arrays are allocated.
template <class Copy>
void copy_outline(Mesh& mesh, const Copy& copy) {
  const auto value = [&](auto& plain) { copy(&plain, sizeof plain); };
  const auto size = [&](const auto& array) {
    std::size_t count = array.size();
    value(count);
    return count;
  };
  value(mesh.to_world);
  mesh.fields.resize(size(mesh.fields));
  for (Field& field : mesh.fields) {
    auto& [name, association, components, type, slope, intercept] = field.info;
    name.resize(size(name));
    copy(name.data(), name.size());
    value(association), value(components), value(type), value(slope), value(intercept);
  }
  mesh.textures.resize(size(mesh.textures));
  for (Texture& texture : mesh.textures) value(texture.width), value(texture.height);
  mesh.for_each_buffer([&](auto& buffer) { buffer.ensure(Device::scalar, size(buffer)); });
}

/// A mesh on its way to or from another rank. One without an outline is not sent.
struct Parcel {
  int other_rank;
  Mesh* mesh;
  std::string outline;
  std::size_t outline_bytes = 0;
};
using Parcels = std::vector<Parcel>;

Parcel outlined(int to, Mesh& mesh) {
  Parcel parcel{to, &mesh};
  copy_outline(mesh, [&](const void* from, std::size_t bytes) {
    parcel.outline.append(static_cast<const char*>(from), bytes);
  });
  parcel.outline_bytes = parcel.outline.size();
  return parcel;
}

/// Moves the arrays that `list(parcel, add)` adds for each parcel.
template <class List>
void exchange(Communicator& ranks, Parcels& sent, Parcels& received, const List& list) {
  std::vector<Communicator::Send> sends;
  std::vector<Communicator::Receive> receives;
  for (Parcels* parcels : {&sent, &received})
    for (Parcel& parcel : *parcels)
      list(parcel, [&](auto values) {
        if (values.empty()) return;
        if (parcels == &sent)
          sends.push_back({parcel.other_rank, std::as_bytes(values)});
        else
          receives.push_back({parcel.other_rank, std::as_writable_bytes(values)});
      });
  ranks.check_in();
  ranks.exchange(sends, receives);
}

void deliver(Communicator& ranks, Parcels sent, Parcels received) {
  exchange(ranks, sent, received,
           [](Parcel& parcel, const auto& add) { add(std::span(&parcel.outline_bytes, 1)); });
  for (Parcels* parcels : {&sent, &received})
    std::erase_if(*parcels, [](const Parcel& parcel) { return parcel.outline_bytes == 0; });
  exchange(ranks, sent, received, [](Parcel& parcel, const auto& add) {
    parcel.outline.resize(parcel.outline_bytes);
    add(std::span(parcel.outline));
  });
  for (Parcel& parcel : received) {
    const char* next = parcel.outline.data();
    copy_outline(*parcel.mesh, [&](void* to, std::size_t bytes) {
      std::memcpy(to, std::exchange(next, next + bytes), bytes);
    });
  }
  exchange(ranks, sent, received, [](Parcel& parcel, const auto& add) {
    parcel.mesh->for_each_buffer([&](auto& buffer) { add(buffer.span()); });
  });
}

enum class Role { sender, receiver };

/// Moves meshes between rank 0, which has one for each rank, and the others, which have one each.
void deliver(Communicator& ranks, Role role, std::span<Mesh> meshes) {
  Parcels sent, received;
  const auto add = [&](int other, Mesh& mesh) {
    role == Role::sender ? sent.push_back(outlined(other, mesh))
                         : received.push_back({other, &mesh});
  };
  if (ranks.is_root())
    for (int rank = 1; rank < ranks.size(); ++rank) add(rank, meshes[rank]);
  else
    add(0, meshes[0]);
  deliver(ranks, std::move(sent), std::move(received));
}

}  // namespace

Mesh share_out(Communicator& ranks, Mesh whole, int spare) {
  if (ranks.size() == 1) return whole;
  std::vector<Mesh> parts(ranks.is_root() ? ranks.size() : 1);
  const auto start = [&](std::size_t rank) {
    const std::size_t holders = parts.size() - spare;
    return whole.primitive_count() * std::min(rank, holders) / holders;
  };
  if (ranks.is_root())
    parallel_for(ranks.size(), 1, [&](std::int64_t rank, std::int64_t end) {
      for (; rank < end; ++rank)
        parts[rank] = part_of(whole, {{{start(rank), start(rank + 1) - start(rank)}}});
    });
  whole = {};
  deliver(ranks, ranks.is_root() ? Role::sender : Role::receiver, parts);
  return std::move(parts[0]);
}

std::vector<Mesh> gather_meshes(Communicator& ranks, Mesh mine) {
  std::vector<Mesh> meshes(ranks.is_root() ? ranks.size() : 1);
  meshes[0] = std::move(mine);
  deliver(ranks, ranks.is_root() ? Role::receiver : Role::sender, meshes);
  if (!ranks.is_root()) meshes.clear();
  return meshes;
}

TradedParts trade_parts(Communicator& ranks, const Mesh& mesh,
                        std::span<const std::vector<PrimitiveRun>> runs) {
  std::vector<int> takers;
  for (int rank = 0; rank < std::ssize(runs); ++rank)
    if (!runs[rank].empty()) takers.push_back(rank);
  const Vicinity partners = Vicinity::of_addressees(ranks, takers);
  std::vector<Mesh> mine(partners.slots());
  parallel_for(std::ssize(takers), 1, [&](std::int64_t i, std::int64_t end) {
    for (; i < end; ++i) mine[partners.slot_of(takers[i])] = bare_part_of(mesh, runs[takers[i]]);
  });
  TradedParts theirs{std::vector<Mesh>(partners.slots()), partners.own_slot()};
  Parcels sent, received;
  for (std::size_t slot = 0; slot < partners.slots(); ++slot) {
    if (slot == theirs.own) continue;
    const int rank = partners.rank_of(slot);
    sent.push_back(std::ranges::binary_search(takers, rank) ? outlined(rank, mine[slot])
                                                            : Parcel{rank});
    received.push_back({rank, &theirs.parts[slot]});
  }
  deliver(ranks, std::move(sent), std::move(received));
  theirs.parts[theirs.own] = std::move(mine[theirs.own]);
  return theirs;
}

}  // namespace weft
