#pragma once

#include <map>

#include "io/source.h"
#include "weft/blocks.h"

namespace weft {

namespace held {
class Set;
}

/// What a solver has lent to one rank. gather() turns it into sources, which stay valid until the
/// next gather(), hold() or release(). Only gather() is collective.
class HeldData {
 public:
  /// What is about to be drawn.
  struct Need {
    /// By path, the names of fields or derived fields. An empty name stands for all.
    std::map<std::string, std::vector<std::string>> fields;
    /// Nothing that is built will be used once the values have changed, so it may refer to them.
    bool in_place = false;
  };

  void hold(const std::string& name, std::shared_ptr<const Held> data);
  void release(const std::string& name);
  void release_all();
  void set_time(std::optional<double> time);
  /// The paths of what any rank holds. Collective.
  [[nodiscard]] std::vector<std::string> paths(Communicator& ranks) const;

  /// If it throws, so does open() until the next.
  void gather(Communicator& ranks, const Need& need, Arrays arrays);

  [[nodiscard]] Source open(const DataSpec& spec) const;
  /// Grows whenever values may have changed.
  [[nodiscard]] std::uint64_t edition() const { return edition_; }
  /// While this stays the same, the sources of `path` go on to new values. 0 if there are none.
  [[nodiscard]] std::uint64_t layout(const std::string& path) const;
  /// `full` for what is not held.
  [[nodiscard]] Completeness completeness(const std::string& path) const;

 private:
  struct Gathered {
    std::shared_ptr<held::Set> set;
    std::string census;  ///< This rank's.
    std::size_t kind = 0;
    std::uint64_t layout = 0, edition = 0;
    Completeness completeness = Completeness::full;
  };

  void give_back(const std::string& path);
  void renew(Communicator& ranks, const std::string& path, Gathered& gathered);

  std::map<std::string, std::shared_ptr<const Held>> lent_;  // by path, as the next
  std::map<std::string, Gathered> gathered_;
  std::optional<double> time_;
  std::vector<double> times_;  // rank 0's
  bool is_changed_ = true, in_place_ = false;
  std::uint64_t edition_ = 0, layouts_ = 0;
  std::string failure_;
};

/// Opens what `held`, which may be null, has gathered, or else a file.
[[nodiscard]] Source open_source(const DataSpec& spec, const HeldData* held);

}  // namespace weft
