#pragma once

#include <deque>
#include <memory>
#include <mutex>
#include <string>
#include <vector>

#include "io/foam/scanner.h"
#include "weft/error.h"

namespace weft::foam {

/// Where one subdomain's version of a file lies.
struct Location {
  std::string path;
  int block = 0;  ///< If the file turns out to be collated.
};

/// A file or a block of one, with its header read.
struct Document {
  std::string type;  ///< The header's `class`.
  std::string note;
  Scanner body;
  bool is_blank = false;  ///< A block of no bytes at all.
};

/// Thrown for a file that starts with something other than a header, even a cut one.
struct NoHeader : Error {
  using Error::Error;
};

/// Opens documents, on any thread. The blocks of a collated file can only be found one after
/// another, so it remembers those of the last few files.
class Documents {
 public:
  /// With Extent::header, the body may stop after its first few lines.
  [[nodiscard]] Document open(const Location& location, Extent extent = Extent::whole);
  /// For when files may have changed.
  void forget();

 private:
  struct Collated;

  std::mutex mutex_;
  std::deque<std::shared_ptr<Collated>> recent_;
};

}  // namespace weft::foam
