#pragma once

#include <memory>
#include <string>

#include "weft/picture.h"
#include "weft/rect.h"

namespace weft {

/// A PNG or JPEG file in the making, for a picture that need never be in memory as a whole. It
/// appears whole, at commit(), or not at all.
class PictureFile {
 public:
  /// Throws what the constructor would, so that this is known before long work.
  static void check(const std::string& path, Extent size, bool transparent);

  /// Alpha is kept only if it is `transparent`.
  PictureFile(const std::string& path, Extent size, bool transparent);
  ~PictureFile();
  PictureFile(const PictureFile&) = delete;
  PictureFile& operator=(const PictureFile&) = delete;

  /// The next rows from the top, at their full width.
  void add(const Picture& rows);
  /// Called once, after the last row. All is written by then, and only the name is given.
  void commit();

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace weft
