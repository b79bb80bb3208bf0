#pragma once

#include <cstddef>
#include <exception>
#include <functional>
#include <memory>
#include <span>
#include <string>
#include <type_traits>
#include <vector>

namespace weft {

class Channel;

/// The ranks that share a piece of work: MPI processes, or threads of one process.
///
/// Run collective work inside together(). Every collective starts by checking in with the other
/// ranks, and so does a rank that leaves by an exception, so one rank's failure reaches all the
/// others at their next collective and nobody is left waiting.
class Communicator {
 public:
  enum class Reduction { min, max, sum };
  struct Send {
    int to;
    std::span<const std::byte> bytes;
  };
  struct Receive {
    int from;
    std::span<std::byte> bytes;  ///< Exactly as long as the matching Send.
  };

  Communicator(const Communicator&) = delete;
  Communicator& operator=(const Communicator&) = delete;
  virtual ~Communicator() = default;

  [[nodiscard]] int rank() const { return rank_; }
  [[nodiscard]] int size() const { return size_; }
  [[nodiscard]] bool is_root() const { return rank_ == 0; }

  /// This rank's number among the ranks of its node.
  [[nodiscard]] virtual int rank_on_node() const = 0;
  /// This rank's share of the cores it may run on, given the other ranks of its node. At least 1.
  [[nodiscard]] virtual int fair_thread_count() const = 0;

  /// Collective. Runs `work`; if it throws on any rank, all ranks throw the lowest one's Error.
  void together(const std::function<void()>& work);

  /// Collective. Waits for all ranks, and throws if one has failed.
  void check_in();

  /// Collective. Sleeps until all ranks have called it, for a wait that may be long. It does not
  /// check in: since the last collective, nothing may have thrown.
  virtual void rest() = 0;

  /// Collective. The same ranks again, for collectives on another thread.
  [[nodiscard]] virtual std::unique_ptr<Communicator> duplicate() = 0;

  /// Collective. The ranks that give the same `group` (0 or more), in the order of their `key`,
  /// then of their rank. Each keeps its share of the cores and its number on the node.
  [[nodiscard]] virtual std::unique_ptr<Communicator> split(int group, int key = 0) = 0;

  /// Collective. together() for a group that was split off: a failure is thrown on all its ranks
  /// as one that the ranks outside have yet to hear of.
  void together_as_group(const std::function<void()>& work);

  /// Collective. Combines `values` element by element; all ranks get the result.
  void reduce(std::span<double> values, Reduction how);
  [[nodiscard]] double reduce(double value, Reduction how);

  /// Collective. Copies the root's bytes to the other ranks, whose spans are as long.
  void broadcast(std::span<std::byte> bytes);
  /// Collective. Returns the root's text.
  [[nodiscard]] std::string broadcast_text(std::string text);

  /// Collective. Returns every rank's value, in rank order.
  template <class T>
  requires std::is_trivially_copyable_v<T>
  [[nodiscard]] std::vector<T> all_gather(const T& mine) {
    std::vector<T> all;
    all_gather(mine, all);
    return all;
  }
  /// The same, reusing the memory of `all`.
  template <class T>
  requires std::is_trivially_copyable_v<T>
  void all_gather(const T& mine, std::vector<T>& all) {
    all.resize(size_);
    check_in();
    do_all_gather(std::as_bytes(std::span(&mine, 1)), std::as_writable_bytes(std::span(all)));
  }

  /// Moves messages of any length and returns when this rank's are done. Messages between two ranks
  /// match in order. It does not check in: allocate first, then check_in(), then exchange with
  /// nothing in between that can throw.
  virtual void exchange(std::span<const Send> sends, std::span<const Receive> receives) = 0;

  /// For weft's own use. The n-th channel of one rank connects to the n-th of the others.
  [[nodiscard]] virtual std::unique_ptr<Channel> open_channel() = 0;

 protected:
  Communicator() = default;
  void set_place(int rank, int size);

  virtual void do_reduce(std::span<double> values, Reduction how) = 0;
  virtual void do_broadcast(std::span<std::byte> bytes, int root) = 0;
  virtual void do_all_gather(std::span<const std::byte> mine, std::span<std::byte> all) = 0;
  /// While this rank waits to tell the others of a failure, they may be waiting in a channel.
  virtual void show_failure(const std::string& /*text*/) {}

 private:
  void agree(const std::exception_ptr& failure);

  int rank_ = 0;
  int size_ = 1;
};

/// The ranks that mpirun or srun started, or this process alone, in which case MPI is not started.
/// If this call initialises MPI, the communicator's destructor finalises it. `any_thread` asks for
/// MPI_THREAD_MULTIPLE. For an MPI communicator of your own, see weft/mpi.h.
[[nodiscard]] std::unique_ptr<Communicator> join_launched_ranks(bool any_thread = false);

/// One communicator for each of `ranks` threads of this process, in rank order.
[[nodiscard]] std::vector<std::unique_ptr<Communicator>> thread_ranks(int ranks);

/// Runs `work` on `ranks` threads, each inside together() with its own communicator.
void run_on_threads(int ranks, const std::function<void(Communicator&)>& work);

}  // namespace weft
