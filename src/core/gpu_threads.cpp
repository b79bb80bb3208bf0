// Which streams a thread uses, and whose memory it allocates.

#include <unordered_map>
#include <vector>

#include "core/error.h"
#include "core/gpu_backend.h"
#include "core/gpu_share.h"

namespace weft::gpu {
namespace {

struct StreamPair {
  Stream work = nullptr, copies = nullptr;
};

/// Memory that was allocated for a share.
struct Holding {
  std::weak_ptr<Share> share;
  std::size_t bytes;
  Stream stream;
  bool spilled;
};

struct Books {
  std::mutex mutex;
  /// Streams are passed on and never destroyed, as memory may outlive the thread that allocated it.
  std::map<int, std::vector<StreamPair>> spare_streams;
  std::unordered_map<void*, Holding> holdings;
};

/// Never destroyed: static objects may hold memory.
Books& books() {
  static auto* const one = new Books;
  return *one;
}

class Driver {
 public:
  Driver() = default;
  Driver(const Driver&) = delete;
  Driver& operator=(const Driver&) = delete;
  ~Driver() {
    for (const auto& [gpu, pair] : streams_) {
      backend::drain(pair.work);
      backend::drain(pair.copies);
      const std::lock_guard lock(books().mutex);
      books().spare_streams[gpu].push_back(pair);
    }
  }

  /// On the current GPU.
  const StreamPair& streams() {
    const int gpu = current();
    if (const auto found = streams_.find(gpu); found != streams_.end()) return found->second;
    const std::lock_guard lock(books().mutex);
    std::vector<StreamPair>& spare = books().spare_streams[gpu];
    if (spare.empty()) spare.push_back({backend::new_stream(), backend::new_copy_stream()});
    const StreamPair& pair = streams_[gpu] = spare.back();
    spare.pop_back();
    return pair;
  }

  std::weak_ptr<Share> share;

 private:
  std::map<int, StreamPair> streams_;
};

/// Null until the thread needs one, and again while it ends.
thread_local Driver* driver = nullptr;

Driver& own_driver() {
  struct Listed : Driver {
    Listed() { driver = this; }
    ~Listed() { driver = nullptr; }
  };
  thread_local Listed one;
  return one;
}

/// Null if there is no room.
void* allocate_within(Share& share, std::size_t bytes) {
  if (!share.take(bytes)) return nullptr;
  void* memory = backend::allocate(stream(), bytes);
  // Another program may have taken what was free at the start.
  while (!memory && share.residents.evict(true)) memory = backend::allocate(stream(), bytes);
  if (!memory) share.give_back(bytes);
  return memory;
}

}  // namespace

void drive(const std::shared_ptr<Share>& share) {
  use(share->gpu());
  own_driver().share = share;
}

std::shared_ptr<Share> driven() {
  auto share = driver ? driver->share.lock() : nullptr;
  return share && share->gpu() == current() ? share : nullptr;
}

Stream stream() { return driven() ? driver->streams().work : nullptr; }
Stream copy_stream() { return own_driver().streams().copies; }

void* allocate(std::size_t bytes) {
  const std::shared_ptr<Share> share = driven();
  if (!share) {
    if (void* const memory = backend::allocate(nullptr, bytes)) return memory;
    fail("the GPU has no room for another {} MiB", bytes >> 20);
  }
  void* memory = allocate_within(*share, bytes);
  const Holding holding{share, bytes, stream(), memory == nullptr};
  if (holding.spilled) {
    memory = backend::allocate_mapped(bytes);
    share->spilled_bytes += bytes;
  }
  const std::lock_guard lock(books().mutex);
  books().holdings.emplace(memory, holding);
  return memory;
}

void release(void* memory) noexcept {
  std::unique_lock lock(books().mutex);
  const auto entry = books().holdings.extract(memory);
  lock.unlock();
  if (entry.empty()) return backend::release(nullptr, memory);
  const Holding& holding = entry.mapped();
  // Kernels of this thread and of the one that allocated it may both still be using it.
  try {
    if (Stream own = stream(); own && own != holding.stream) backend::drain(own);
  } catch (const Error&) {
    return;  // The GPU is lost, and its memory with it.
  }
  if (holding.spilled) {
    backend::drain(holding.stream);
    return backend::release_mapped(memory);
  }
  backend::release(holding.stream, memory);
  if (const auto share = holding.share.lock()) share->give_back(holding.bytes);
}

}  // namespace weft::gpu
