#include "weft/output_file.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <cstring>
#include <filesystem>
#include <random>

#include "core/error.h"

namespace weft {

OutputFile::OutputFile(std::string path) : path_(std::move(path)) {
  struct stat old {};
  const bool exists = stat(path_.c_str(), &old) == 0;
  if (exists && access(path_.c_str(), W_OK) != 0) fail_with_errno();
  int descriptor = -1;
  if (exists && !S_ISREG(old.st_mode)) {
    descriptor = open(path_.c_str(), O_WRONLY | O_CLOEXEC);
  } else {
    const auto target =
        exists ? std::filesystem::canonical(path_) : std::filesystem::absolute(path_);
    target_ = target;
    partial_ = target.parent_path() / fmt::format(".weft-{:08x}.part", std::random_device()());
    descriptor = open(target.parent_path().c_str(), O_TMPFILE | O_WRONLY | O_CLOEXEC, 0666);
    if (descriptor < 0) {  // NFS and Lustre have no nameless files.
      descriptor = open(partial_.c_str(), O_CREAT | O_EXCL | O_WRONLY | O_CLOEXEC, 0666);
      named_ = descriptor >= 0;
    }
    if (exists && descriptor >= 0) fchmod(descriptor, old.st_mode & 0777);
  }
  if (descriptor < 0) fail_with_errno();
  file_ = fdopen(descriptor, "wb");
}

OutputFile::~OutputFile() {
  if (file_) std::fclose(file_);
  if (named_) unlink(partial_.c_str());
}

void OutputFile::write(std::span<const std::byte> bytes) {
  if (!bytes.empty() && std::fwrite(bytes.data(), bytes.size(), 1, file_) != 1) fail_with_errno();
}

void OutputFile::flush() {
  if (std::fflush(file_) != 0) fail_with_errno();
}

void OutputFile::commit() {
  flush();
  if (!partial_.empty() && !named_) {
    const std::string self = path_while_open();
    if (linkat(AT_FDCWD, self.c_str(), AT_FDCWD, partial_.c_str(), AT_SYMLINK_FOLLOW) != 0)
      fail_with_errno();
    named_ = true;
  }
  if (std::fclose(std::exchange(file_, nullptr)) != 0) fail_with_errno();
  if (named_ && std::rename(partial_.c_str(), target_.c_str()) != 0) fail_with_errno();
  named_ = false;
}

std::string OutputFile::path_while_open() const {
  return fmt::format("/proc/self/fd/{}", fileno(file_));
}

void OutputFile::fail_with_errno() const {
  fail("cannot write {}: {}", path_, std::strerror(errno));
}

}  // namespace weft
