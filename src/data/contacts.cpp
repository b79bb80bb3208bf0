#include "data/contacts.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <map>

#include "comm/routing.h"
#include "data/box.h"
#include "data/shares.h"
#include "data/statistics.h"

namespace weft {
namespace {

constexpr double boxes_a_meeting_place = 8;
constexpr int centre_bins = 4096;

/// A rectilinear grid with about equally many boxes' centres in each slab.
class MeetingPlaces {
 public:
  /// Collective.
  MeetingPlaces(Communicator& ranks, std::span<const Bounds> mine) {
    std::vector<Vec3> centres;
    Bounds span;
    for (const Bounds& box : mine)
      if (!box.empty() && std::isfinite(length(box.center())))
        span.include(centres.emplace_back(box.center()));
    const double wanted =
        ranks.reduce(static_cast<double>(centres.size()), Communicator::Reduction::sum) /
        boxes_a_meeting_place;
    if (wanted < 8) return;

    unite(ranks, {&span, 1});
    std::vector<int> axes;
    for (int axis = 0; axis < 3; ++axis)
      if (span.extent()[axis] > 0) axes.push_back(axis);
    const auto places_of = [&](int slabs) {
      double places = 1;
      for (std::size_t i = 0; i < axes.size(); ++i) places *= slabs;
      return places;
    };
    int slabs = 1;
    while (!axes.empty() && places_of(slabs + 1) <= wanted) ++slabs;
    for (const int axis : axes) {
      const double low = span.low[axis], width = span.extent()[axis] / centre_bins;
      std::vector<double> counts(centre_bins);
      for (const Vec3& centre : centres)
        ++counts[static_cast<int>(std::fmin((centre[axis] - low) / width, centre_bins - 1))];
      ranks.reduce(counts, Communicator::Reduction::sum);
      const Profile profile(counts);
      // Whole bins, so that a heap of equal centres is not cut into many empty slabs.
      for (int slab = 1; slab < slabs; ++slab)
        cuts_[axis].push_back(low +
                              width * std::ceil(profile.place_of(profile.total() * slab / slabs)));
      cuts_[axis].erase(std::unique(cuts_[axis].begin(), cuts_[axis].end()), cuts_[axis].end());
      all_.high[axis] += std::ssize(cuts_[axis]);
    }
  }

  [[nodiscard]] Index3 around(const Vec3& point) const {
    Index3 place{};
    for (int axis = 0; axis < 3; ++axis)
      place[axis] = std::ranges::upper_bound(cuts_[axis], point[axis]) - cuts_[axis].begin();
    return place;
  }
  [[nodiscard]] std::int64_t number_of(const Index3& place) const { return all_.offset(place); }

 private:
  std::array<std::vector<double>, 3> cuts_;
  Box all_{{0, 0, 0}, {1, 1, 1}};
};

struct Visitor {
  std::int64_t place = 0;
  int number = 0;
  Bounds box;
};

std::vector<Notice<Visitor>> visits_of(std::span<const Bounds> boxes, const MeetingPlaces& places,
                                       int ranks) {
  std::vector<Notice<Visitor>> visits;
  for (int number = 0; number < std::ssize(boxes); ++number) {
    const Bounds& box = boxes[number];
    if (box.empty()) continue;
    const Index3 first = places.around(box.low), last = places.around(box.high);
    for (Index3 at = first; at.z <= last.z; ++at.z)
      for (at.y = first.y; at.y <= last.y; ++at.y)
        for (at.x = first.x; at.x <= last.x; ++at.x)
          visits.push_back({.to = static_cast<int>(places.number_of(at) % ranks),
                            .body = {places.number_of(at), number, box}});
  }
  return visits;
}

/// Two boxes may meet in many places. It counts in that of the lowest corner that they share.
bool meet_here(const Visitor& a, const Visitor& b, const MeetingPlaces& places) {
  Vec3 corner{};
  for (int axis = 0; axis < 3; ++axis) {
    corner[axis] = std::max(a.box.low[axis], b.box.low[axis]);
    if (corner[axis] > std::min(a.box.high[axis], b.box.high[axis])) return false;
  }
  return places.number_of(places.around(corner)) == a.place;
}

}  // namespace

std::vector<Contact> find_contacts(Communicator& ranks, std::span<const Bounds> mine) {
  const MeetingPlaces places(ranks, mine);
  std::map<std::int64_t, std::vector<Notice<Visitor>>> meetings;
  for (const Notice<Visitor>& visit : route(ranks, visits_of(mine, places, ranks.size())))
    meetings[visit.body.place].push_back(visit);

  std::vector<Notice<Contact>> news;
  for (const auto& [place, visits] : meetings)
    for (const Notice<Visitor>& a : visits)
      for (const Notice<Visitor>& b : visits)
        if (&a != &b && meet_here(a.body, b.body, places))
          news.push_back({.to = a.from, .body = {a.body.number, b.from, b.body.box}});

  std::vector<Contact> contacts;
  for (const Notice<Contact>& notice : route(ranks, std::move(news)))
    contacts.push_back(notice.body);
  std::ranges::stable_sort(contacts, {}, &Contact::rank);
  return contacts;
}

}  // namespace weft
