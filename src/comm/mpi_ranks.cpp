// Ranks that are MPI processes.

#include <algorithm>
#include <chrono>
#include <cstdlib>
#include <thread>

#include "comm/mpi_channel.h"
#include "comm/mpi_duplicates.h"
#include "core/error.h"
#include "weft/mpi.h"

namespace weft {
namespace {

using namespace std::chrono_literals;

/// MPI counts are ints, so long messages go in pieces.
template <class Byte, class Move>
void in_pieces(std::span<Byte> bytes, const Move& move) {
  constexpr std::size_t piece = std::size_t{1} << 30;
  for (std::size_t at = 0; at < bytes.size(); at += piece)
    move(bytes.data() + at, static_cast<int>(std::min(piece, bytes.size() - at)));
}

/// MPI's own waits spin. Naps grow with the wait, so they delay its end by a twentieth at most.
void nap_until_done(MPI_Request& request, std::chrono::microseconds awake) {
  using Clock = std::chrono::steady_clock;
  const auto start = Clock::now();
  for (int done = 0; MPI_Test(&request, &done, MPI_STATUS_IGNORE), !done;)
    if (const Clock::duration waited = Clock::now() - start; waited >= awake)
      std::this_thread::sleep_for(std::min<Clock::duration>(waited / 20, 5ms));
}

bool mpi_has_started() {
  int started = 0;
  MPI_Initialized(&started);
  return started;
}

class MpiRank final : public Communicator {
 public:
  MpiRank(MPI_Comm ranks, bool owns_mpi) : MpiRank(free_duplicate_of(ranks), owns_mpi) {}
  MpiRank(std::shared_ptr<MpiDuplicate> own, bool owns_mpi)
      : owns_mpi_(owns_mpi), own_(std::move(own)), comm_(own_->comm) {
    int rank = 0;
    int size = 0;
    MPI_Comm_rank(comm_, &rank);
    MPI_Comm_size(comm_, &size);
    set_place(rank, size);
  }

  ~MpiRank() override {
    if (owns_mpi_ && !mpi_has_ended()) MPI_Finalize();
  }

  [[nodiscard]] int rank_on_node() const override { return own_->rank_on_node; }
  [[nodiscard]] int fair_thread_count() const override { return own_->fair_threads; }

  void exchange(std::span<const Send> sends, std::span<const Receive> receives) override {
    requests_.clear();
    for (const Receive& receive : receives)
      in_pieces(receive.bytes, [&](std::byte* data, int count) {
        MPI_Irecv(data, count, MPI_BYTE, receive.from, 0, comm_, &requests_.emplace_back());
      });
    for (const Send& send : sends)
      in_pieces(send.bytes, [&](const std::byte* data, int count) {
        MPI_Isend(data, count, MPI_BYTE, send.to, 0, comm_, &requests_.emplace_back());
      });
    MPI_Waitall(static_cast<int>(requests_.size()), requests_.data(), MPI_STATUSES_IGNORE);
  }

  void rest() override {
    MPI_Request request = MPI_REQUEST_NULL;
    MPI_Ibarrier(comm_, &request);
    nap_until_done(request, 0us);
  }

  std::unique_ptr<Communicator> duplicate() override {
    int level = 0;
    MPI_Query_thread(&level);
    if (level < MPI_THREAD_MULTIPLE)
      fail("this needs MPI on several threads\n  Start MPI with MPI_THREAD_MULTIPLE.");
    check_in();
    auto twin = std::make_unique<MpiRank>(comm_, false);
    twin->shares_cores_ = true;
    twin->take_place_on_node(*this);
    return twin;
  }

  std::unique_ptr<Communicator> split(int group, int key) override {
    check_in();
    MPI_Comm members = MPI_COMM_NULL;
    MPI_Comm_split(comm_, group, key, &members);
    auto part = std::make_unique<MpiRank>(std::make_shared<MpiDuplicate>(members), false);
    MPI_Comm_free(&members);
    part->shares_cores_ = shares_cores_;
    part->take_place_on_node(*this);
    return part;
  }

  std::unique_ptr<Channel> open_channel() override {
    return open_mpi_channel(comm_, own_->channels++, own_->node);
  }

 private:
  void take_place_on_node(const MpiRank& whole) {
    own_->rank_on_node = whole.rank_on_node();
    own_->fair_threads = whole.fair_thread_count();
  }

  void do_reduce(std::span<double> values, Reduction how) override {
    MPI_Op op = how == Reduction::sum ? MPI_SUM : how == Reduction::min ? MPI_MIN : MPI_MAX;
    const int count = static_cast<int>(values.size());
    if (!shares_cores_) {
      MPI_Allreduce(MPI_IN_PLACE, values.data(), count, MPI_DOUBLE, op, comm_);
      return;
    }
    // Every collective checks in by this, so here is where a slow rank is waited for.
    MPI_Request request = MPI_REQUEST_NULL;
    MPI_Iallreduce(MPI_IN_PLACE, values.data(), count, MPI_DOUBLE, op, comm_, &request);
    nap_until_done(request, 100us);
  }

  void do_broadcast(std::span<std::byte> bytes, int root) override {
    in_pieces(bytes,
              [&](std::byte* data, int count) { MPI_Bcast(data, count, MPI_BYTE, root, comm_); });
  }

  void do_all_gather(std::span<const std::byte> mine, std::span<std::byte> all) override {
    const int count = static_cast<int>(mine.size());
    MPI_Allgather(mine.data(), count, MPI_BYTE, all.data(), count, MPI_BYTE, comm_);
  }

  bool owns_mpi_;
  bool shares_cores_ = false;  // with the thread of the communicator that this duplicates
  std::shared_ptr<MpiDuplicate> own_;
  MPI_Comm comm_;
  std::vector<MPI_Request> requests_;
};

/// Open MPI's mpirun, PMIx, Hydra and Slurm's PMI, Cray's PALS and aprun each set one of these.
bool started_by_launcher() {
  const auto variables = {"OMPI_COMM_WORLD_SIZE", "PMIX_RANK",   "PMI_RANK",
                          "PALS_RANKID",          "ALPS_APP_PE", "MV2_COMM_WORLD_SIZE"};
  return std::ranges::any_of(variables, [](const char* name) { return std::getenv(name); });
}

}  // namespace

std::unique_ptr<Communicator> join_launched_ranks(bool any_thread) {
  if (mpi_has_started()) return mpi_ranks(MPI_COMM_WORLD);
  if (!started_by_launcher()) return std::move(thread_ranks(1).front());
  int provided = 0;
  MPI_Init_thread(nullptr, nullptr, any_thread ? MPI_THREAD_MULTIPLE : MPI_THREAD_FUNNELED,
                  &provided);
  return std::make_unique<MpiRank>(MPI_COMM_WORLD, true);
}

std::unique_ptr<Communicator> mpi_ranks(MPI_Comm communicator) {
  if (!mpi_has_started() || mpi_has_ended()) fail_usage("MPI is not running");
  if (communicator == MPI_COMM_NULL) fail_usage("the communicator is MPI_COMM_NULL");
  int joins_two_groups = 0;
  MPI_Comm_test_inter(communicator, &joins_two_groups);
  if (joins_two_groups) fail_usage("the communicator is an intercommunicator\n  Merge it first.");
  return std::make_unique<MpiRank>(communicator, false);
}

}  // namespace weft
