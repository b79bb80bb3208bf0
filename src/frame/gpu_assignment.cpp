#include "frame/gpu_assignment.h"

#include <fmt/ranges.h>

#include <algorithm>
#include <map>
#include <tuple>

namespace weft {
namespace {

/// About what a context takes. Smaller differences in free memory do not decide either, so that
/// idle GPUs are taken in their order.
constexpr std::uint64_t context_bytes = std::uint64_t{256} << 20;
constexpr std::size_t most_gpus_listed = 8;
constexpr std::size_t most_ranks_listed = 4;

struct GpuSeats {
  std::uint64_t free_bytes;
  std::vector<int> ranks;

  /// Of seating one more.
  [[nodiscard]] auto cost() const {
    return std::tuple(free_bytes < context_bytes, ranks.size(), ~(free_bytes / context_bytes));
  }
};

/// A rank could move to this GPU.
struct GpuMove {
  GpuSeats* to;
  int rank, number;
  int before;  ///< The move that would take the rank's present seat, if it has one.
};

std::string ranks_text(std::span<const int> ranks) {
  const std::span listed = ranks.first(std::min(ranks.size(), most_ranks_listed));
  return fmt::format("rank{} {}{}", ranks.size() > 1 ? "s" : "", fmt::join(listed, ", "),
                     listed.size() < ranks.size()
                         ? fmt::format(" and {} more", ranks.size() - listed.size())
                         : "");
}

std::string gpu_text(const GpuUser& user) {
  return fmt::format("GPU {} ({}, GPU-{:.8}, {} free)", user.number, user.card.name,
                     gpu::text_of(user.card.uuid),
                     text_of_bytes(static_cast<double>(user.card.free_bytes)));
}

}  // namespace

// Each rank takes the cheapest seat that it can get by having others move aside. That gives the
// cheapest assignment of all, as shortest augmenting paths do.
std::vector<int> assign_gpus(std::span<const GpuOffer> offers) {
  std::map<gpu::Uuid, GpuSeats> gpus;
  for (const GpuOffer& offer : offers)
    for (const gpu::Card& card : offer) gpus.try_emplace(card.uuid, GpuSeats{card.free_bytes});

  std::vector<int> numbers(offers.size());
  for (int newcomer = 0; newcomer < std::ssize(offers); ++newcomer) {
    std::vector<GpuMove> moves;
    const auto add_moves_of = [&](int rank, int before) {
      for (int number = 0; number < std::ssize(offers[rank]); ++number)
        if (GpuSeats* const to = &gpus.at(offers[rank][number].uuid);
            std::ranges::count(moves, to, &GpuMove::to) == 0)
          moves.push_back({to, rank, number, before});
    };
    add_moves_of(newcomer, -1);
    for (int i = 0; i < std::ssize(moves); ++i)
      for (const int rank : moves[i].to->ranks) add_moves_of(rank, i);

    const auto cheapest =
        std::ranges::min_element(moves, {}, [](const GpuMove& move) { return move.to->cost(); });
    for (auto i = cheapest - moves.begin(); i >= 0; i = moves[i].before) {
      const GpuMove& move = moves[i];
      if (move.before >= 0) std::erase(moves[move.before].to->ranks, move.rank);
      move.to->ranks.push_back(move.rank);
      numbers[move.rank] = move.number;
    }
  }
  return numbers;
}

std::string describe_gpus(std::span<const GpuUser> node, int ranks, int gpus) {
  if (ranks == 1) return "using " + gpu_text(node[0]);
  std::string text = fmt::format("{} ranks use {} GPU{}{}", ranks, gpus, gpus > 1 ? "s" : "",
                                 std::ssize(node) < ranks ? "; on the first node:" : ":");
  std::vector<gpu::Uuid> seen;
  for (const GpuUser& user : node) {
    if (std::ranges::count(seen, user.card.uuid) > 0) continue;
    seen.push_back(user.card.uuid);
    std::vector<int> sharers;
    for (const GpuUser& other : node)
      if (other.card.uuid == user.card.uuid) sharers.push_back(other.rank);
    if (seen.size() <= most_gpus_listed)
      text += fmt::format("\n  {}: {}", ranks_text(sharers), gpu_text(user));
  }
  if (seen.size() > most_gpus_listed)
    text += fmt::format("\n  and {} more", seen.size() - most_gpus_listed);
  return text;
}

std::string text_of_bytes(double bytes) {
  const int power = bytes >= 0x1p30 ? 3 : bytes >= 0x1p20 ? 2 : 1;
  const double amount = bytes / static_cast<double>(std::uint64_t{1} << 10 * power);
  return fmt::format("{:.{}f} {}iB", amount, amount < 10 ? 1 : 0, " KMG"[power]);
}

}  // namespace weft
