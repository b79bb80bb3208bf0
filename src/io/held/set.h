#pragma once

#include <memory>

#include "io/held/census.h"
#include "io/source.h"

namespace weft::held {

/// All ranks' blocks of one name, behind the interface of a file's reader. Its sources share it,
/// and so see each new set of values.
class Set : public std::enable_shared_from_this<Set> {
 public:
  Set(Communicator& ranks, std::string path) : ranks_(ranks), path_(std::move(path)) {}
  Set(const Set&) = delete;
  Set& operator=(const Set&) = delete;
  virtual ~Set() = default;

  [[nodiscard]] virtual Source open() = 0;

  /// Goes on with other blocks of the same kind, unless its sources could not.
  [[nodiscard]] virtual bool adapt(const Roll& /*roll*/) { return false; }
  /// `lent` is null on a rank that holds nothing. If `in_place`, sources may lend it on.
  virtual void take(std::shared_ptr<const Held> lent, std::vector<double> times,
                    bool /*in_place*/) {
    lent_ = std::move(lent);
    times_ = std::move(times);
  }
  /// Gets what other ranks have of the fields that are `wanted`, if it needs that. Collective.
  virtual void bring(const std::function<bool(const std::string&)>& /*wanted*/) {}
  /// From now on, reading fails.
  virtual void give_back() { lent_ = nullptr; }

 protected:
  template <class Kind>
  [[nodiscard]] const Kind& lent() const {
    if (!lent_) throw Error(path_ + " has been released");
    return std::get<Kind>(*lent_);
  }

  Communicator& ranks_;
  std::string path_;
  std::vector<double> times_;

 private:
  std::shared_ptr<const Held> lent_;
};

// For each kind: a rank's census, for which `what` names it, and the set of a roll of those. Only
// the latter is collective.
[[nodiscard]] Census census_of(const HeldGrid& grid, const std::string& what);
[[nodiscard]] Census census_of(const HeldCells& cells, const std::string& what);
[[nodiscard]] Census census_of(const HeldSites& sites, const std::string& what);
[[nodiscard]] std::shared_ptr<Set> grid_set(Communicator& ranks, std::string path,
                                            const Roll& roll);
[[nodiscard]] std::shared_ptr<Set> cell_set(Communicator& ranks, std::string path,
                                            const Roll& roll);
[[nodiscard]] std::shared_ptr<Set> site_set(Communicator& ranks, std::string path,
                                            const Roll& roll);

}  // namespace weft::held
