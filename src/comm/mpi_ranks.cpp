// Ranks that are MPI processes. No other file calls MPI.

#include <mpi.h>

#include <algorithm>
#include <cstdlib>

#include "comm/cores.h"
#include "comm/thread_ranks.h"

namespace weft {
namespace {

/// MPI counts are ints, so long messages go in pieces.
template <class Byte, class Move>
void in_pieces(std::span<Byte> bytes, const Move& move) {
  constexpr std::size_t piece = std::size_t{1} << 30;
  for (std::size_t at = 0; at < bytes.size(); at += piece)
    move(bytes.data() + at, static_cast<int>(std::min(piece, bytes.size() - at)));
}

class MpiRank final : public Communicator {
 public:
  explicit MpiRank(bool start_mpi) : owns_mpi_(start_mpi) {
    int provided = 0;
    if (start_mpi) MPI_Init_thread(nullptr, nullptr, MPI_THREAD_FUNNELED, &provided);
    MPI_Comm_dup(MPI_COMM_WORLD, &comm_);
    int rank = 0;
    int size = 0;
    MPI_Comm_rank(comm_, &rank);
    MPI_Comm_size(comm_, &size);
    set_place(rank, size);
    survey_node();
  }

  ~MpiRank() override {
    MPI_Comm_free(&comm_);
    if (owns_mpi_) MPI_Finalize();
  }

  [[nodiscard]] int rank_on_node() const override { return rank_on_node_; }
  [[nodiscard]] int fair_thread_count() const override { return fair_threads_; }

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

 private:
  void survey_node() {
    MPI_Comm node = MPI_COMM_NULL;
    MPI_Comm_split_type(comm_, MPI_COMM_TYPE_SHARED, rank(), MPI_INFO_NULL, &node);
    int neighbours = 0;
    MPI_Comm_rank(node, &rank_on_node_);
    MPI_Comm_size(node, &neighbours);
    const CoreSet mine = allowed_cores();
    std::vector<CoreSet> all(neighbours);
    MPI_Allgather(&mine, sizeof mine, MPI_BYTE, all.data(), sizeof mine, MPI_BYTE, node);
    fair_threads_ = fair_share(all, rank_on_node_);
    MPI_Comm_free(&node);
  }

  void do_reduce(std::span<double> values, Reduction how) override {
    MPI_Op op = how == Reduction::sum ? MPI_SUM : how == Reduction::min ? MPI_MIN : MPI_MAX;
    MPI_Allreduce(MPI_IN_PLACE, values.data(), static_cast<int>(values.size()), MPI_DOUBLE, op,
                  comm_);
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
  MPI_Comm comm_ = MPI_COMM_NULL;
  int rank_on_node_ = 0;
  int fair_threads_ = 1;
  std::vector<MPI_Request> requests_;
};

/// Open MPI's mpirun, PMIx, Hydra and Slurm's PMI, Cray's PALS and aprun each set one of these.
bool started_by_launcher() {
  const auto variables = {"OMPI_COMM_WORLD_SIZE", "PMIX_RANK",   "PMI_RANK",
                          "PALS_RANKID",          "ALPS_APP_PE", "MV2_COMM_WORLD_SIZE"};
  return std::ranges::any_of(variables, [](const char* name) { return std::getenv(name); });
}

}  // namespace

std::unique_ptr<Communicator> join_launched_ranks(bool /*any_thread*/) {
  int running = 0;
  MPI_Initialized(&running);
  if (!running && !started_by_launcher()) return lone_rank();
  return std::make_unique<MpiRank>(!running);
}

}  // namespace weft
