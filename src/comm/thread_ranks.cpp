// Ranks that are threads of one process.

#include <algorithm>
#include <array>
#include <cassert>
#include <condition_variable>
#include <deque>
#include <map>
#include <mutex>
#include <thread>

#include "comm/cores.h"
#include "comm/thread_channel.h"
#include "core/error.h"
#include "weft/communicator.h"

namespace weft {
namespace {

/// Senders post where their bytes lie and wait until the receiver has copied them.
struct Mailroom {
  explicit Mailroom(int ranks) : channels(ranks) {}

  struct Letter {
    std::span<const std::byte> bytes;
    std::size_t* unread;
  };
  std::mutex mutex;
  std::condition_variable changed;
  std::map<std::pair<int, int>, std::deque<Letter>> boxes;
  ThreadChannels channels;
};

class ThreadRank final : public Communicator {
 public:
  /// `whole` is the communicator that this one is split from, if any.
  ThreadRank(std::shared_ptr<Mailroom> mail, int rank, int size, const ThreadRank* whole = nullptr)
      : mail_(std::move(mail)),
        rank_on_node_(whole ? whole->rank_on_node_ : rank),
        ranks_on_node_(whole ? whole->ranks_on_node_ : size) {
    set_place(rank, size);
  }

  [[nodiscard]] int rank_on_node() const override { return rank_on_node_; }
  [[nodiscard]] int fair_thread_count() const override {
    return std::max(1, static_cast<int>(allowed_cores().count()) / ranks_on_node_);
  }

  void exchange(std::span<const Send> sends, std::span<const Receive> receives) override {
    std::size_t unread = sends.size();
    std::unique_lock lock(mail_->mutex);
    for (const Send& send : sends) mail_->boxes[{rank(), send.to}].push_back({send.bytes, &unread});
    mail_->changed.notify_all();
    for (const Receive& receive : receives) {
      auto& box = mail_->boxes[{receive.from, rank()}];
      mail_->changed.wait(lock, [&] { return !box.empty(); });
      const Mailroom::Letter letter = box.front();
      box.pop_front();
      assert(letter.bytes.size() == receive.bytes.size());
      lock.unlock();
      std::ranges::copy(letter.bytes, receive.bytes.begin());
      lock.lock();
      if (--*letter.unread == 0) mail_->changed.notify_all();
    }
    mail_->changed.wait(lock, [&] { return unread == 0; });
  }

  void rest() override {
    double nothing = 0;
    do_reduce({&nothing, 1}, Reduction::min);
  }

  std::unique_ptr<Communicator> duplicate() override { return split(0, 0); }

  std::unique_ptr<Communicator> split(int group, int key) override {
    using Entry = std::array<int, 3>;
    const Entry mine{group, key, rank()};
    std::vector<Entry> members = all_gather(mine);
    std::erase_if(members, [&](const Entry& other) { return other[0] != group; });
    std::ranges::sort(members);
    const auto place = static_cast<int>(std::ranges::find(members, mine) - members.begin());
    const auto count = static_cast<int>(members.size());
    const auto fresh = place == 0 ? std::make_shared<Mailroom>(count) : nullptr;
    const auto leaders = all_gather(&fresh)[members[0][2]];
    auto part = std::make_unique<ThreadRank>(*leaders, place, count, this);
    check_in();
    return part;
  }

  std::unique_ptr<Channel> open_channel() override {
    return mail_->channels.open(channels_++, rank());
  }

 private:
  void show_failure(const std::string& text) override { mail_->channels.set_failure(text); }

  void do_broadcast(std::span<std::byte> bytes, int root) override {
    if (rank() != root) return exchange({}, {{{root, bytes}}});
    std::vector<Send> sends;
    for (int other = 0; other < size(); ++other)
      if (other != root) sends.push_back({other, bytes});
    exchange(sends, {});
  }

  void do_all_gather(std::span<const std::byte> mine, std::span<std::byte> all) override {
    std::vector<Receive> receives;
    for (int other = 0; is_root() && other < size(); ++other)
      receives.push_back({other, all.subspan(other * mine.size(), mine.size())});
    exchange({{{0, mine}}}, receives);
    do_broadcast(all, 0);
  }

  void do_reduce(std::span<double> values, Reduction how) override {
    if (size() == 1) return;
    std::vector<double> all(values.size() * size());
    do_all_gather(std::as_bytes(values), std::as_writable_bytes(std::span(all)));
    std::copy_n(all.begin(), values.size(), values.begin());
    for (std::size_t i = values.size(); i < all.size(); ++i) {
      double& value = values[i % values.size()];
      value = how == Reduction::sum   ? value + all[i]
              : how == Reduction::min ? std::min(value, all[i])
                                      : std::max(value, all[i]);
    }
  }

  std::shared_ptr<Mailroom> mail_;
  int rank_on_node_, ranks_on_node_;
  int channels_ = 0;
};

}  // namespace

std::vector<std::unique_ptr<Communicator>> thread_ranks(int ranks) {
  if (ranks < 1) fail_usage("there must be 1 rank or more, not {}", ranks);
  const auto mail = std::make_shared<Mailroom>(ranks);
  std::vector<std::unique_ptr<Communicator>> all(ranks);
  for (int rank = 0; rank < ranks; ++rank)
    all[rank] = std::make_unique<ThreadRank>(mail, rank, ranks);
  return all;
}

void run_on_threads(int ranks, const std::function<void(Communicator&)>& work) {
  const auto all = thread_ranks(ranks);
  const auto run = [&](int rank) { all[rank]->together([&] { work(*all[rank]); }); };
  std::vector<std::jthread> others;
  for (int rank = 1; rank < ranks; ++rank)
    others.emplace_back([&, rank] {
      try {
        run(rank);
      } catch (const std::exception&) {
        return;  // Rank 0 throws the same error to the caller.
      }
    });
  run(0);
}

}  // namespace weft
