#include "io/held/held_data.h"

#include <algorithm>
#include <cmath>
#include <set>
#include <sstream>

#include "core/bytes.h"
#include "core/error.h"
#include "core/trace.h"
#include "io/held/set.h"

namespace weft {
namespace {

std::string path_of(const std::string& name) { return "held:" + name; }

bool is_named(const std::string& field, std::span<const std::string> names) {
  return std::ranges::any_of(names, [&](const std::string& name) {
    return name.empty() || name == field || name.find('(' + field + ')') != name.npos;
  });
}

}  // namespace

void HeldData::give_back(const std::string& path) {
  is_changed_ = true;
  if (const auto found = gathered_.find(path); found != gathered_.end())
    found->second.set->give_back();
}

void HeldData::hold(const std::string& name, std::shared_ptr<const Held> data) {
  const std::string path = path_of(name);
  give_back(path);
  lent_[path] = std::move(data);
}

void HeldData::release(const std::string& name) {
  give_back(path_of(name));
  lent_.erase(path_of(name));
}

void HeldData::release_all() {
  for (const auto& [path, lent] : lent_) give_back(path);
  lent_.clear();
}

void HeldData::set_time(std::optional<double> time) {
  is_changed_ = is_changed_ || time != time_;
  time_ = time;
}

std::vector<std::string> HeldData::paths(Communicator& ranks) const {
  std::string mine;
  for (const auto& [path, lent] : lent_) mine += path + '\0';
  std::set<std::string> all;
  for (const std::string& text : held::all_texts(ranks, mine)) {
    std::istringstream paths(text);
    for (std::string path; std::getline(paths, path, '\0');) all.insert(path);
  }
  return {all.begin(), all.end()};
}

void HeldData::renew(Communicator& ranks, const std::string& path, Gathered& gathered) {
  const auto found = lent_.find(path);
  const std::shared_ptr<const Held> lent = found != lent_.end() ? found->second : nullptr;
  const std::string what = fmt::format("{} on rank {}", path, ranks.rank());
  const held::Census mine =
      lent ? std::visit([&](const auto& data) { return held::census_of(data, what); }, *lent)
           : held::Census();
  const std::string census = mine.encoded();
  std::array<double, 2> least{static_cast<double>(census == gathered.census),
                              static_cast<double>(mine.completeness)};
  ranks.reduce(least, Communicator::Reduction::min);
  gathered.completeness = static_cast<Completeness>(least[1]);
  if (least[0] == 0) {
    const held::Roll roll = held::call_roll(ranks, census, path);
    if (!gathered.set || gathered.kind != roll.whole.kind || !gathered.set->adapt(roll)) {
      constexpr std::array makers{held::grid_set, held::cell_set, held::site_set};
      gathered.set = makers[roll.whole.kind](ranks, path, roll);
      gathered.kind = roll.whole.kind;
      gathered.layout = ++layouts_;
    }
    gathered.census = census;
  }
  gathered.set->take(lent, times_, in_place_);
  gathered.edition = edition_;
}

void HeldData::gather(Communicator& ranks, const Need& need, Arrays arrays) {
  const TraceSpan span("gather blocks");
  try {
    ranks.together([&] {
      const bool is_new = is_changed_ || arrays == Arrays::changed || (in_place_ && !need.in_place);
      if (ranks.reduce(is_new, Communicator::Reduction::max) > 0) {
        ++edition_;
        std::erase_if(gathered_,
                      [&](const auto& entry) { return !need.fields.contains(entry.first); });
        std::optional<double> time = time_;
        ranks.broadcast(bytes_of(time));
        if (time && !std::isfinite(*time)) fail_usage("the time must be finite, not {}", *time);
        times_.assign(time.has_value(), time.value_or(0));
        is_changed_ = false;
        in_place_ = need.in_place;
      }
      for (const auto& [path, names] : need.fields) {
        Gathered& gathered = gathered_[path];
        if (gathered.edition != edition_) renew(ranks, path, gathered);
        gathered.set->bring(
            [&names = names](const std::string& field) { return is_named(field, names); });
      }
    });
    failure_.clear();
  } catch (const Error& error) {
    for (auto& [path, gathered] : gathered_)
      if (gathered.set) gathered.set->give_back();
    gathered_.clear();
    ++edition_;
    is_changed_ = true;
    failure_ = error.what();
    throw;
  }
}

Source HeldData::open(const DataSpec& spec) const {
  if (spec != DataSpec{spec.path})
    fail_usage("{} describes itself\n  Give its layer a transform, or hold it otherwise.",
               spec.path);
  const auto found = gathered_.find(spec.path);
  if (found != gathered_.end()) return found->second.set->open();
  if (!failure_.empty()) throw Error(failure_);
  fail_usage("no rank holds {}", spec.path);
}

std::uint64_t HeldData::layout(const std::string& path) const {
  const auto found = gathered_.find(path);
  return found != gathered_.end() ? found->second.layout : 0;
}

Completeness HeldData::completeness(const std::string& path) const {
  const auto found = gathered_.find(path);
  return found != gathered_.end() ? found->second.completeness : Completeness::full;
}

Source open_source(const DataSpec& spec, const HeldData* held) {
  if (!is_held(spec.path)) return open_source(spec);
  if (!held)
    fail_usage(
        "{} names a solver's own data, which only that solver can draw\n  For a file of that name, "
        "write ./{}.",
        spec.path, spec.path);
  return held->open(spec);
}

}  // namespace weft
