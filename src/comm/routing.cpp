#include "comm/routing.h"

#include <array>
#include <cstdint>
#include <cstring>
#include <map>
#include <numeric>

#include "core/bytes.h"

namespace weft {
namespace {

constexpr int routing_radix = 16;

/// How every Notice starts.
struct Address {
  int to, from;
};

/// Sorts the notices into heaps, and keeps their order in each.
template <class Heaps, class Choose>
void sort_into(Heaps& heaps, std::span<const std::byte> notices, std::size_t notice_bytes,
               const Choose& heap_of) {
  for (; !notices.empty(); notices = notices.subspan(notice_bytes)) {
    Address address{};
    std::memcpy(&address, notices.data(), sizeof address);
    std::vector<std::byte>& heap = heaps[heap_of(address)];
    heap.insert(heap.end(), notices.data(), notices.data() + notice_bytes);
  }
}

/// Each notice goes as far as one digit of its remaining way says; that of `stride`.
std::vector<std::byte> pass_on(Communicator& ranks, std::span<const std::byte> notices,
                               std::size_t notice_bytes, std::int64_t stride) {
  const std::int64_t me = ranks.rank(), size = ranks.size();
  std::array<std::vector<std::byte>, routing_radix> heaps;
  sort_into(heaps, notices, notice_bytes, [&](const Address& address) {
    return (address.to - me + size) % size / stride % routing_radix;
  });
  std::array<std::uint64_t, routing_radix> told{}, heard{};
  std::vector<Communicator::Send> sends;
  std::vector<Communicator::Receive> receives;
  for (int digit = 1; digit < routing_radix && digit * stride < size; ++digit) {
    told[digit] = heaps[digit].size();
    sends.push_back({static_cast<int>((me + digit * stride) % size), bytes_of(told[digit])});
    receives.push_back(
        {static_cast<int>((me - digit * stride + size) % size), bytes_of(heard[digit])});
  }
  ranks.check_in();
  ranks.exchange(sends, receives);

  std::vector<std::byte> held = std::move(heaps[0]);
  std::size_t end = held.size();
  held.resize(std::reduce(heard.begin(), heard.end(), std::uint64_t{end}));
  for (std::size_t digit = 1; digit <= sends.size(); end += heard[digit++]) {
    sends[digit - 1].bytes = heaps[digit];
    receives[digit - 1].bytes = std::span(held).subspan(end, heard[digit]);
  }
  std::erase_if(sends, [](const auto& send) { return send.bytes.empty(); });
  std::erase_if(receives, [](const auto& receive) { return receive.bytes.empty(); });
  ranks.check_in();
  ranks.exchange(sends, receives);
  return held;
}

}  // namespace

std::vector<std::byte> route_bytes(Communicator& ranks, std::span<const std::byte> notices,
                                   std::size_t notice_bytes) {
  std::vector<std::byte> held(notices.begin(), notices.end());
  for (std::int64_t stride = 1; stride < ranks.size(); stride *= routing_radix)
    held = pass_on(ranks, held, notice_bytes, stride);
  std::map<int, std::vector<std::byte>> by_sender;
  sort_into(by_sender, held, notice_bytes, [](const Address& address) { return address.from; });
  held.clear();
  for (const auto& [sender, heap] : by_sender) held.insert(held.end(), heap.begin(), heap.end());
  return held;
}

}  // namespace weft
