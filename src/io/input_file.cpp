#include "io/input_file.h"

#include <fcntl.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <cstring>

#include "core/error.h"
#include "io/opened_files.h"

namespace weft {

InputFile::InputFile(std::string path)
    // Without O_NONBLOCK, opening a named pipe would wait for a writer.
    : path_(std::move(path)), descriptor_(open(path_.c_str(), O_RDONLY | O_CLOEXEC | O_NONBLOCK)) {
  if (descriptor_ < 0) fail("cannot open {}: {}", path_, std::strerror(errno));
  struct stat status {};
  if (fstat(descriptor_, &status) != 0 || !S_ISREG(status.st_mode)) {
    close(descriptor_);
    fail("cannot open {}: it is not a regular file", path_);
  }
  size_ = status.st_size;
  remember_opened(path_);
}

InputFile::~InputFile() {
  if (mapping_) munmap(mapping_, size_);
  close(descriptor_);
}

void InputFile::read(std::uint64_t offset, std::span<std::byte> out) const {
  while (!out.empty()) {
    const ssize_t got = pread(descriptor_, out.data(), out.size(), static_cast<off_t>(offset));
    if (got == 0)
      fail("{} is cut short: it holds {} bytes, but {} are needed", path_, size_,
           offset + out.size());
    if (got < 0 && errno == EINTR) continue;
    if (got < 0) fail("cannot read {}: {}", path_, std::strerror(errno));
    offset += got;
    out = out.subspan(got);
  }
}

std::string InputFile::head(std::size_t bytes) const {
  std::string text(std::min<std::uint64_t>(bytes, size_), '\0');
  read(0, std::as_writable_bytes(std::span(text)));
  return text;
}

std::string_view InputFile::map() {
  if (size_ == 0) return {};
  if (!mapping_) {
    void* mapping = mmap(nullptr, size_, PROT_READ, MAP_PRIVATE, descriptor_, 0);
    if (mapping == MAP_FAILED) fail("cannot read {}: {}", path_, std::strerror(errno));
    mapping_ = mapping;
  }
  return {static_cast<const char*>(mapping_), size_};
}

}  // namespace weft
