// Replays a frame's messages on a network of SimGrid's; see plan/simulation.h.

#include <unistd.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <simgrid/s4u.hpp>

#include "plan/setup.h"
#include "plan/simulation.h"

namespace weft::plan {
namespace {

namespace s4u = simgrid::s4u;
using composite::Transfer;

unsigned parts(unsigned whole, unsigned each) { return (whole + each - 1) / each; }

/// A host for each node at least, with neighbours next to each other.
std::vector<s4u::Host*> build_network(const Machine& machine, unsigned nodes) {
  std::vector<s4u::Host*> hosts;
  const s4u::ClusterCallbacks make_host([&](s4u::NetZone* zone, const auto&, unsigned long number) {
    hosts.push_back(zone->create_host(std::to_string(number), 1.0)->seal());
    return std::pair{hosts.back()->get_netpoint(), nullptr};
  });
  // The longest way through a fat tree has six links.
  const double latency = machine.rates.latency / 6, bandwidth = machine.rates.bandwidth;
  constexpr auto each_way = s4u::Link::SharingPolicy::SPLITDUPLEX;
  s4u::NetZone* zone = nullptr;
  if (machine.network == Network::torus) {
    const auto x = std::max(static_cast<unsigned>(std::lround(std::cbrt(nodes))), 2U);
    const unsigned z = std::max(parts(nodes, x * x), 2U);
    zone = s4u::create_torus_zone("torus", nullptr, {x, x, z}, make_host, bandwidth, latency,
                                  each_way);
  } else if (machine.network == Network::dragonfly) {
    // SimGrid joins a group to the others from the routers of its first chassis.
    constexpr unsigned routers = 16, nodes_a_router = 4;
    const unsigned chassis = std::max(parts(nodes, routers * routers * nodes_a_router), 2U);
    const unsigned groups = parts(nodes, chassis * routers * nodes_a_router);
    zone = s4u::create_dragonfly_zone("dragonfly", nullptr,
                                      {{groups, 4}, {chassis, 3}, {routers, 1}, nodes_a_router},
                                      make_host, bandwidth, latency, each_way);
  } else {
    constexpr unsigned ports = 16;
    const unsigned leaves = std::min(parts(nodes, ports), ports);
    zone = s4u::create_fatTree_zone(
        "fat tree", nullptr,
        {3, {ports, leaves, parts(nodes, ports * leaves)}, {1, ports, ports}, {1, 1, 1}}, make_host,
        bandwidth, latency, each_way);
  }
  zone->seal();
  return hosts;
}

/// A rank goes on to its next round when its messages are through and it has done their work.
class Replay {
 public:
  Replay(const Setup& setup, const Machine& machine)
      : setup_(setup),
        rates_(machine.rates),
        hosts_(build_network(machine, setup.node_of(setup.ranks - 1) + 1)),
        inboxes_(setup.ranks) {
    for (int rank = 0; rank < setup.ranks; ++rank)
      s4u::Actor::create("rank", host_of(rank), [this, rank] { play(rank); });
  }

  [[nodiscard]] composite::Cost cost() const { return {exchanged_, gathered_ - exchanged_}; }

 private:
  static constexpr int gather_round = -1;
  static constexpr std::size_t sends_at_once = 4;

  struct Parcel {
    int peer;
    double bytes;
  };
  struct Inbox {
    std::map<int, std::size_t> arrived;  ///< By round.
    s4u::SemaphorePtr bell = s4u::Semaphore::create(0);
  };

  [[nodiscard]] s4u::Host* host_of(int rank) const { return hosts_[setup_.node_of(rank)]; }
  [[nodiscard]] bool apart(int a, int b) const { return host_of(a) != host_of(b); }

  void play(int me) {
    composite::Schedule schedule;
    setup_.plan(me, schedule);
    std::ranges::stable_sort(schedule, {}, &Transfer::round);
    for (std::span<const Transfer> rest = schedule; !rest.empty();) {
      const std::span<const Transfer> round = composite::first_round(rest);
      rest = rest.subspan(round.size());
      std::vector<Parcel> sends, receives;
      for (const Transfer& transfer : round)
        if (const int rows = setup_.freight.rows_in(transfer.region))
          (transfer.direction == Transfer::Direction::send ? sends : receives)
              .push_back({transfer.peer, rows * setup_.freight.bytes_of_row(transfer.layers)});
      trade(me, round[0].round, sends, receives);
    }
    exchanged_ = std::max(exchanged_, s4u::Engine::get_clock());
    gather(me);
    gathered_ = std::max(gathered_, s4u::Engine::get_clock());
  }

  void gather(int me) {
    const composite::Freight& freight = setup_.freight;
    std::vector<Parcel> sends, receives;
    for (int holder = std::max(me, 1); holder < (me == 0 ? setup_.ranks : me + 1); ++holder)
      setup_.strategy.for_results(holder, [&](composite::Region region) {
        if (const int rows = freight.rows_in(region))
          (me == 0 ? receives : sends)
              .push_back({me == 0 ? holder : 0, freight.gathered_bytes * rows / freight.rows});
      });
    trade(me, gather_round, sends, receives);
  }

  void trade(int me, int round, std::vector<Parcel>& sends, const std::vector<Parcel>& receives) {
    composite::Stint stint{static_cast<double>(sends.size() + receives.size())};
    for (const auto [peer, bytes] : sends) stint.sent += apart(me, peer) ? bytes : 0;
    for (const auto [peer, bytes] : receives) {
      stint.received += apart(me, peer) ? bytes : 0;
      stint.blended += round != gather_round ? bytes : 0;
    }
    const double worked = s4u::Engine::get_clock() + stint.work(rates_);
    send(me, round, sends);
    Inbox& inbox = inboxes_[me];
    while (inbox.arrived[round] < receives.size()) inbox.bell->acquire();
    s4u::this_actor::sleep_until(worked);
  }

  // All of a round's messages at once would take SimGrid hours; a few keep the link as busy.
  void send(int me, int round, std::vector<Parcel>& sends) {
    std::ranges::sort(sends, {}, [&](const Parcel& parcel) {
      return (parcel.peer - me + setup_.ranks) % setup_.ranks;
    });
    std::vector<s4u::CommPtr> flows(sends.size());
    for (std::size_t next = 0, done = 0; done < sends.size(); ++done) {
      for (; next < std::min(done + sends_at_once, sends.size()); ++next)
        if (const auto [peer, bytes] = sends[next]; apart(me, peer))
          flows[next] = s4u::Comm::sendto_async(host_of(me), host_of(peer), std::llround(bytes));
      if (const s4u::CommPtr flow = std::move(flows[done])) flow->wait();
      Inbox& inbox = inboxes_[sends[done].peer];
      ++inbox.arrived[round];
      inbox.bell->release();
    }
  }

  const Setup& setup_;
  Rates rates_;
  std::vector<s4u::Host*> hosts_;
  std::vector<Inbox> inboxes_;
  double exchanged_ = 0, gathered_ = 0;
};

}  // namespace
}  // namespace weft::plan

int main(int argc, char** argv) {  // NOLINT(bugprone-exception-escape)
  using namespace weft::plan;
  Trial trial{};
  if (read(STDIN_FILENO, &trial, sizeof trial) != sizeof trial) return 2;
  alarm(trial.time_limit);

  const s4u::Engine engine(&argc, argv);
  // Links share their bandwidth fairly, without the habits of TCP; time counts in nanoseconds.
  for (const char* setting :
       {"network/model:CM02", "network/crosstraffic:0", "network/TCP-gamma:0",
        "surf/precision:1e-9", "contexts/stack-size:128", "contexts/guard-size:0"})
    s4u::Engine::set_config(setting);
  const Setup setup(trial.ranks, trial.schedule.data(), trial.images, trial.machine);
  Replay replay(setup, trial.machine);
  engine.run();
  const weft::composite::Cost cost = replay.cost();
  _exit(write(STDIN_FILENO, &cost, sizeof cost) == sizeof cost ? 0 : 1);
}
