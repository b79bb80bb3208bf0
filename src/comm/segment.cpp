// Between processes a host segment is an anonymous file, which the others open through /proc.
// Unlike a file in /dev/shm, it is not bound by that folder's size, and no crash leaves it behind.

#include "comm/segment.h"

#include <fcntl.h>
#include <fmt/core.h>
#include <pthread.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <unistd.h>

#include <atomic>
#include <utility>

#include "core/buffer.h"

namespace weft {
namespace {

unsigned fork_count() {
  static std::atomic<unsigned> forks = 0;
  [[maybe_unused]] static const int watching = pthread_atfork([] { ++forks; }, nullptr, nullptr);
  return forks;
}

std::size_t padded(const SegmentAddress& address) { return address.bytes + buffer_padding; }

std::byte* map(int descriptor, const SegmentAddress& address) {
  void* start = mmap(nullptr, padded(address), PROT_READ | PROT_WRITE, MAP_SHARED, descriptor, 0);
  if (start == MAP_FAILED) return nullptr;
  madvise(start, padded(address), MADV_HUGEPAGE);
  return static_cast<std::byte*>(start);
}

std::byte* map_foreign_file(const SegmentAddress& address) {
  const std::string path = fmt::format("/proc/{}/fd/{}", address.process, address.descriptor);
  // In another container, the same number is another process.
  struct stat file {};
  if (stat(path.c_str(), &file) != 0 || file.st_dev != address.file_system ||
      file.st_ino != address.inode)
    return nullptr;
  const int descriptor = open(path.c_str(), O_RDWR | O_CLOEXEC);
  if (descriptor < 0) return nullptr;
  std::byte* start = map(descriptor, address);
  close(descriptor);
  return start;
}

}  // namespace

Segment::Segment(std::size_t bytes, int gpu, Sharing sharing, int slot, std::uint64_t serial)
    : address_{.sharing = sharing, .gpu = gpu, .bytes = bytes, .slot = slot, .serial = serial} {
  bool exported = false;
  if (gpu != no_gpu) {
    address_.start = static_cast<std::byte*>(gpu::allocate_shareable(padded(address_)));
    exported = sharing == Sharing::processes && gpu::share(address_.start, address_.handle);
  } else {
    memory::check_host_has(bytes, 1);
    exported = sharing == Sharing::processes && map_new_file();
    if (!exported) address_.start = static_cast<std::byte*>(memory::allocate(false, bytes, 1));
  }
  if (sharing == Sharing::processes && !exported) address_.sharing = Sharing::none;
}

bool Segment::map_new_file() {
  // Growing a file past this limit would kill the process.
  rlimit limit{};
  if (getrlimit(RLIMIT_FSIZE, &limit) != 0 || limit.rlim_cur < padded(address_)) return false;
  const int descriptor = memfd_create("weft", MFD_CLOEXEC);
  if (descriptor < 0) return false;
  struct stat file {};
  if (ftruncate(descriptor, static_cast<off_t>(padded(address_))) == 0 &&
      fstat(descriptor, &file) == 0)
    address_.start = map(descriptor, address_);
  if (!address_.start) {
    close(descriptor);
    return false;
  }
  mapped_ = true;
  forks_before_ = fork_count();
  address_.process = getpid();
  address_.descriptor = descriptor;
  address_.file_system = file.st_dev;
  address_.inode = file.st_ino;
  return true;
}

bool Segment::inherited() const { return mapped_ && fork_count() != forks_before_; }

void Segment::admit_no_more() {
  if (address_.descriptor >= 0) close(std::exchange(address_.descriptor, -1));
}

Segment::~Segment() {
  if (address_.gpu != no_gpu) {
    gpu::release_shareable(address_.start);
  } else if (!mapped_) {
    memory::release(false, address_.start);
  } else {
    // Other ranks' mappings would keep the pages.
    if (!inherited()) madvise(address_.start, padded(address_), MADV_REMOVE);
    munmap(address_.start, padded(address_));
    admit_no_more();
  }
}

std::byte* ForeignSegments::open(int rank, const SegmentAddress& address) {
  if (address.sharing == Sharing::threads)
    return address.gpu == no_gpu || gpu::reach(address.gpu) ? address.start : nullptr;
  if (const auto known = mappings_.find({rank, address.slot});
      known != mappings_.end() && known->second.address.serial == address.serial)
    return known->second.start;

  // A segment in the same slot or place has gone, and CUDA would not map that place twice.
  std::erase_if(mappings_, [&](const auto& entry) {
    const SegmentAddress& old = entry.second.address;
    const bool overlaps =
        old.start < address.start + padded(address) && address.start < old.start + padded(old);
    const bool gone = entry.first.first == rank && (old.slot == address.slot || overlaps);
    if (gone) close(entry.second);
    return gone;
  });
  std::byte* start = address.gpu == no_gpu ? map_foreign_file(address)
                                           : static_cast<std::byte*>(gpu::open(address.handle));
  if (start) mappings_[{rank, address.slot}] = {address, start};
  return start;
}

void ForeignSegments::close(const Mapping& mapping) {
  if (mapping.address.gpu == no_gpu)
    munmap(mapping.start, padded(mapping.address));
  else
    gpu::close(mapping.start);
}

ForeignSegments::~ForeignSegments() {
  for (const auto& [key, mapping] : mappings_) close(mapping);
}

}  // namespace weft
