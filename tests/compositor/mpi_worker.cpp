// What mpi_test.cpp launches: `trials SEED` or `absence`. It prints faults and fails if it has any.

#include <algorithm>
#include <iostream>

#include "absence.h"
#include "core/gpu.h"
#include "describe.h"
#include "play.h"
#include "weft/mpi.h"

namespace weft::test {
namespace {

/// Collective. Whether all ranks got it right.
bool passes(Communicator& ranks, Trial trial) {
  // Only the MPI library knows whether it can take the GPU's pointers.
  for (CompositorOptions& options : trial.options)
    if (options.gpu_aware == Choice::on) options.gpu_aware = Choice::automatic;
  const std::string faults = play(ranks, trial).faults;
  std::cout << faults << std::flush;
  const bool right = ranks.reduce(faults.size(), Communicator::Reduction::max) == 0;
  if (!right && ranks.is_root()) std::cout << trial << std::flush;
  return right;
}

/// Every schedule with every operator. Seeds that differ by one pair them with other transports.
bool all_pass(Communicator& ranks, int seed) {
  std::vector transports(host_transports.begin(), host_transports.end());
  if (gpu::why_unavailable().empty())
    transports.insert(transports.end(), {Transport::gpu, Transport::gpu_and_host});
  int turn = 0;
  for (const std::string& schedule : compositor_names())
    for (Operator merge : all_operators) {
      const Transport transport = transports[(seed + ++turn) % transports.size()];
      if (!passes(ranks,
                  random_trial(100 * seed + turn, {schedule, merge, transport, ranks.size()})))
        return false;
    }
  return true;
}

bool large_frames_pass(Communicator& ranks) {
  const Shot shot = plain_shot(ranks.size(), {1100, 700});
  return passes(ranks, plain_trial(test_options(), {shot})) &&
         passes(ranks, plain_trial(message_options(), {shot}));
}

/// The even and the odd ranks composite apart and at once, each numbered backwards.
bool halves_pass(const Communicator& world, int seed) {
  MPI_Comm half = MPI_COMM_NULL;
  MPI_Comm_split(MPI_COMM_WORLD, world.rank() % 2, -world.rank(), &half);
  const auto ranks = mpi_ranks(half);
  MPI_Comm_free(&half);  // weft has a duplicate
  seed = 100 * seed + 50 + 25 * (world.rank() % 2);
  return std::ranges::all_of(host_transports, [&](Transport transport) {
    ++seed;
    return passes(*ranks,
                  random_trial(seed, {"auto", all_operators[seed % 5], transport, ranks->size()}));
  });
}

bool trials_pass(int seed) {
  const auto world = mpi_ranks(MPI_COMM_WORLD);
  return all_pass(*world, seed) && (world->size() > 3 || large_frames_pass(*world)) &&
         halves_pass(*world, seed);
}

bool missing_ranks_are_named() {
  std::string faults;
  for (Absence when : {Absence::at_construction, Absence::at_start, Absence::in_mid_frame})
    for (const CompositorOptions& options : {test_options(), message_options()})
      faults += miss_rank_two(*mpi_ranks(MPI_COMM_WORLD), options, when,
                              [] { MPI_Barrier(MPI_COMM_WORLD); });
  std::cout << faults << std::flush;
  return faults.empty();
}

}  // namespace
}  // namespace weft::test

int main(int count, char** words) try {
  const auto launched = weft::join_launched_ranks(/*any_thread=*/true);
  const bool right = count == 3 && words[1] == std::string("trials")
                         ? weft::test::trials_pass(std::stoi(words[2]))
                         : weft::test::missing_ranks_are_named();
  if (right) std::cout << "passed\n" << std::flush;
  return right ? 0 : 1;
} catch (const std::exception& error) {
  std::cout << error.what() << '\n';
  return 1;
}
