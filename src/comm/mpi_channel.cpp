#include "comm/mpi_channel.h"

#include <thread>

#if __has_include(<mpi-ext.h>)
#include <mpi-ext.h>
#endif

namespace weft {
namespace {

using namespace std::chrono_literals;

Channel::Traits traits_of_mpi(int node) {
  int level = 0;
  MPI_Query_thread(&level);
#if defined(MPIX_CUDA_AWARE_SUPPORT) || defined(MPIX_GPU_SUPPORT_CUDA)
  const bool gpu_aware = MPIX_Query_cuda_support() != 0;
#else
  const bool gpu_aware = false;
#endif
  return {node, false, level == MPI_THREAD_MULTIPLE, gpu_aware};
}

class MpiChannel final : public Channel {
 public:
  static constexpr int signal_tags = 3;

  MpiChannel(MPI_Comm comm, int first_tag, int node)
      : Channel(traits_of_mpi(node)), comm_(comm), first_tag_(first_tag) {}

  void send(Message& message) override {
    message.done = false;
    MPI_Isend(message.data, static_cast<int>(message.bytes), MPI_BYTE, message.peer,
              first_tag_ + message.tag, comm_, request_of(message));
  }

  void receive(Message& message) override {
    message.done = false;
    MPI_Irecv(message.data, static_cast<int>(message.bytes), MPI_BYTE, message.peer,
              first_tag_ + message.tag, comm_, request_of(message));
  }

  bool done(Message& message) override {
    int finished = message.done;
    if (!finished) MPI_Test(request_of(message), &finished, MPI_STATUS_IGNORE);
    return message.done = finished;
  }

  // MPI moves bytes only inside its calls, so naps stay short.
  void rest(Seconds idle) override {
    if (idle > 5ms)
      std::this_thread::sleep_for(std::min<Seconds>(idle / 100, 1ms));
    else if (idle > 20us)
      std::this_thread::yield();
  }

  void signal(Signal::Kind kind, int peer, std::string_view text) override {
    std::string& bytes = signals_[static_cast<int>(kind)];
    if (bytes.empty()) (bytes = static_cast<char>(kind)) += text;
    MPI_Request request = MPI_REQUEST_NULL;
    MPI_Isend(bytes.data(), static_cast<int>(bytes.size()), MPI_BYTE, peer, first_tag_ + tags,
              comm_, &request);
    MPI_Request_free(&request);
  }

  std::optional<Signal> next_signal() override {
    int found = 0;
    MPI_Status status;
    MPI_Iprobe(MPI_ANY_SOURCE, first_tag_ + tags, comm_, &found, &status);
    if (!found) return {};
    int length = 0;
    MPI_Get_count(&status, MPI_BYTE, &length);
    std::string bytes(length, 0);
    MPI_Recv(bytes.data(), length, MPI_BYTE, status.MPI_SOURCE, status.MPI_TAG, comm_,
             MPI_STATUS_IGNORE);
    return Signal{static_cast<Signal::Kind>(bytes[0]), status.MPI_SOURCE, bytes.substr(1)};
  }

 private:
  static MPI_Request* request_of(Message& message) {
    static_assert(sizeof(MPI_Request) <= sizeof message.link);
    return reinterpret_cast<MPI_Request*>(message.link);
  }

  MPI_Comm comm_;
  int first_tag_;
  std::string signals_[signal_tags];
};

}  // namespace

std::unique_ptr<Channel> open_mpi_channel(MPI_Comm comm, int number, int node) {
  int* highest_tag = nullptr;
  int found = 0;
  MPI_Comm_get_attr(MPI_COMM_WORLD, MPI_TAG_UB, &highest_tag, &found);
  constexpr int block = Channel::tags + 1;
  return std::make_unique<MpiChannel>(comm, 1 + number % (*highest_tag / block) * block, node);
}

}  // namespace weft
