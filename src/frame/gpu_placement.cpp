#include "frame/gpu_placement.h"

#include <unistd.h>

#include <algorithm>
#include <array>
#include <cmath>

#include "core/gpu_share.h"
#include "frame/gpu_assignment.h"

namespace weft {
namespace {

/// The rest is for contexts, the compositor's mailboxes and the allocator's rounding.
constexpr double usable_part_of_free = 0.9;

/// A GpuOffer as it travels.
struct SentOffer {
  struct Card {
    gpu::Uuid uuid;
    std::uint64_t free_bytes;
    std::array<char, 48> name;
  };
  int rank = 0;
  int count = 0;
  int named = -1;  ///< The one that the options give it.
  std::array<Card, 64> cards{};

  [[nodiscard]] GpuOffer offer() const {
    GpuOffer offer;
    for (const Card& card : std::span(cards).first(count))
      offer.push_back({card.uuid, card.free_bytes, card.name.data()});
    return offer;
  }
};

SentOffer own_offer(const Options& options, const Communicator& ranks) {
  const std::vector<gpu::Card> cards = gpu::visible_cards();
  SentOffer sent{ranks.rank()};
  sent.count = static_cast<int>(std::min(cards.size(), sent.cards.size()));
  for (int number = 0; number < sent.count; ++number) {
    SentOffer::Card& card = sent.cards[number] = {cards[number].uuid, cards[number].free_bytes};
    cards[number].name.copy(card.name.data(), card.name.size() - 1);
  }
  for (const int number : options.gpus)
    if (number < 0 || number >= sent.count)
      fail("there is no GPU {}: {} visible, numbered from 0\n  CUDA_VISIBLE_DEVICES says which.",
           number, sent.count == 1 ? "1 is" : fmt::format("{} are", sent.count));
  if (!options.gpus.empty()) sent.named = options.gpus[ranks.rank_on_node() % options.gpus.size()];
  return sent;
}

/// Machines that happen to get the same number do no harm, as their GPUs differ.
int number_of_machine() {
  std::array<char, 256> name{};
  gethostname(name.data(), name.size() - 1);
  return static_cast<int>(std::hash<std::string_view>()(name.data()) & INT32_MAX);
}

std::vector<GpuUser> users_among(std::span<const SentOffer> sent) {
  std::vector<GpuOffer> offers;
  for (const SentOffer& one : sent) offers.push_back(one.offer());
  const std::vector<int> numbers = assign_gpus(offers);
  std::vector<GpuUser> users;
  for (std::size_t i = 0; i < sent.size(); ++i) {
    const int number = sent[i].named >= 0 ? sent[i].named : numbers[i];
    users.push_back({sent[i].rank, number, offers[i][number]});
  }
  return users;
}

}  // namespace

std::string place_on_gpus(const Session& session, Communicator& ranks) {
  using Reduction = Communicator::Reduction;
  gpu::Share& share = *session.gpu;
  if (share.placed()) return "";
  const std::string reason = gpu::why_unavailable();
  const double lacking = ranks.reduce(reason.empty() ? ranks.size() : ranks.rank(), Reduction::min);
  if (lacking < ranks.size())
    return reason.empty() ? fmt::format("rank {} has no GPU", lacking) : reason;

  const SentOffer mine = own_offer(session.options, ranks);
  const auto node = ranks.split(number_of_machine());
  std::vector<GpuUser> users;
  node->together_as_group([&] { users = users_among(node->all_gather(mine)); });
  const GpuUser& me = users[node->rank()];
  const auto sharers = static_cast<double>(std::ranges::count_if(
      users, [&](const GpuUser& user) { return user.card.uuid == me.card.uuid; }));
  const auto gpus = static_cast<int>(std::lround(ranks.reduce(1 / sharers, Reduction::sum)));

  double room = usable_part_of_free * static_cast<double>(me.card.free_bytes);
  if (session.options.gpu_memory > 0)
    room = std::min(room, static_cast<double>(session.options.gpu_memory));
  share.place(me.number, static_cast<std::size_t>(room / sharers),
              ranks.is_root() ? describe_gpus(users, ranks.size(), gpus) : "");
  return "";
}

void note_gpu_shortage(const Session& session) {
  gpu::Share& share = *session.gpu;
  if (!session.ranks.is_root() || !session.options.on_note) return;
  const std::string limit = text_of_bytes(static_cast<double>(share.limit()));
  if (share.streamed_bytes > 0 && !share.told_of_streaming.exchange(true))
    session.note(fmt::format("streaming the data through {} of the GPU's memory", limit));
  if (share.spilled_bytes > 0 && !share.told_of_spilling.exchange(true))
    session.note(fmt::format(
        "{} of the GPU's memory is too little, so it also works in the host's, which is slow",
        limit));
}

}  // namespace weft
