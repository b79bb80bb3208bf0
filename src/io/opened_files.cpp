#include "io/opened_files.h"

#include <sys/stat.h>

#include <algorithm>
#include <chrono>
#include <filesystem>
#include <map>
#include <mutex>
#include <optional>
#include <set>

#include "weft/input_files.h"
#include "weft/movie.h"
#include "weft/text.h"

namespace weft {
namespace {

bool is_picture_name(const std::string& path) {
  const std::string name = lower_case(path);
  return name.ends_with(".png") || name.ends_with(".jpg") || name.ends_with(".jpeg");
}

/// All zero for a missing file.
struct FileStamp {
  std::uint64_t device = 0, inode = 0;
  std::int64_t size = 0;
  std::chrono::nanoseconds modified{}, changed{};

  bool operator==(const FileStamp&) const = default;
};

FileStamp stamp_of(const std::string& path) {
  struct stat status {};
  if (stat(path.c_str(), &status) != 0) return {};
  const auto since_epoch = [](const timespec& time) {
    return std::chrono::seconds(time.tv_sec) + std::chrono::nanoseconds(time.tv_nsec);
  };
  return {status.st_dev, status.st_ino, status.st_size, since_epoch(status.st_mtim),
          since_epoch(status.st_ctim)};
}

/// Nothing if the file could be written again within the same tick of its file system's clock.
std::optional<FileStamp> settled_stamp_of(const std::string& path) {
  using namespace std::chrono_literals;
  const FileStamp stamp = stamp_of(path);
  const std::chrono::milliseconds tick = stamp.changed % 1s == 0s ? 2000ms : 20ms;
  const auto age = std::chrono::system_clock::now().time_since_epoch() - stamp.changed;
  return std::chrono::abs(age) > tick ? std::optional(stamp) : std::nullopt;
}

/// Without pictures and films, which are often saved beside their data.
std::set<std::string> data_names_in(const std::string& folder) {
  std::set<std::string> names;
  std::error_code error;
  for (std::filesystem::directory_iterator entry(folder, error), end; !error && entry != end;
       entry.increment(error)) {
    const std::string name = entry->path().filename();
    if (!name.starts_with('.') && !is_picture_name(name) && !is_movie_path(name))
      names.insert(name);
  }
  return names;
}

std::mutex opened_mutex;
std::set<std::string> opened_pictures;  // Not every file, as a long film reads them without end.
std::set<InputWatch::Notes*> listening_watches;

}  // namespace

struct InputWatch::Notes {
  struct Folder {
    std::optional<FileStamp> stamp;
    std::set<std::string> names;
  };
  std::map<std::string, std::optional<FileStamp>> files;
  std::map<std::string, Folder> folders;
};

void remember_opened(const std::string& path) {
  const std::lock_guard lock(opened_mutex);
  if (is_picture_name(path)) opened_pictures.insert(path);
  for (InputWatch::Notes* notes : listening_watches)
    if (!notes->files.contains(path)) notes->files[path] = settled_stamp_of(path);
}

void remember_listed(const std::string& folder) {
  const std::lock_guard lock(opened_mutex);
  for (InputWatch::Notes* notes : listening_watches)
    if (!notes->folders.contains(folder))
      notes->folders[folder] = {settled_stamp_of(folder), data_names_in(folder)};
}

bool was_opened(const std::string& path) {
  const std::lock_guard lock(opened_mutex);
  return std::ranges::any_of(opened_pictures, [&](const std::string& other) {
    std::error_code ignored;
    return std::filesystem::equivalent(path, other, ignored);
  });
}

InputWatch::InputWatch() : notes_(std::make_unique<Notes>()) { listen(true); }

InputWatch::~InputWatch() { listen(false); }

void InputWatch::listen(bool on) {
  const std::lock_guard lock(opened_mutex);
  if (on)
    listening_watches.insert(notes_.get());
  else
    listening_watches.erase(notes_.get());
}

bool InputWatch::changed() const {
  const std::lock_guard lock(opened_mutex);
  const auto file_changed = [](const auto& file) { return file.second != stamp_of(file.first); };
  const auto folder_changed = [](const auto& entry) {
    const auto& [path, folder] = entry;
    return folder.stamp != stamp_of(path) && folder.names != data_names_in(path);
  };
  return std::ranges::any_of(notes_->files, file_changed) ||
         std::ranges::any_of(notes_->folders, folder_changed);
}

}  // namespace weft
