#pragma once

#include <cstddef>
#include <cstdio>
#include <span>
#include <string>
#include <string_view>

namespace weft {

/// A file that appears whole, at commit(), or not at all; until then an older one stays untouched.
/// It has no name while it is written, so even a killed process leaves nothing behind.
class OutputFile {
 public:
  explicit OutputFile(std::string path);
  OutputFile(const OutputFile&) = delete;
  OutputFile& operator=(const OutputFile&) = delete;
  ~OutputFile();

  void write(std::span<const std::byte> bytes);
  void write(std::string_view text) { write(std::as_bytes(std::span(text))); }
  /// After it, a full disk cannot make commit() fail.
  void flush();
  void commit();

  /// For a library that must open the file itself. It has to close it before commit().
  [[nodiscard]] std::string path_while_open() const;

  /// Throws if `path` could not be written, so that this is known before long work.
  static void check_writable(const std::string& path) { const OutputFile probe(path); }

 private:
  [[noreturn]] void fail_with_errno() const;

  std::string path_;
  std::string target_;   // `path_` with links followed
  std::string partial_;  // the name just before the rename; empty for a pipe or device
  bool named_ = false;
  std::FILE* file_ = nullptr;
};

}  // namespace weft
