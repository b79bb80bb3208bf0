#pragma once

// Which files the readers of this process have used. An input can name others: pieces, time steps,
// detached voxels, textures.

#include <memory>
#include <string>

namespace weft {

/// Whether a reader has opened this PNG or JPEG file, under any name, as a texture.
[[nodiscard]] bool was_opened(const std::string& path);

/// Notes every file that a reader opens, and every folder that one lists, while it exists. A
/// Renderer keeps what it has loaded; this tells when that is out of date.
class InputWatch {
 public:
  InputWatch();
  ~InputWatch();
  InputWatch(const InputWatch&) = delete;
  InputWatch& operator=(const InputWatch&) = delete;

  /// Off, it passes over what is read, as by other renderers.
  void listen(bool on);

  /// Whether one of them may differ from when it was first read, by its size and times.
  [[nodiscard]] bool changed() const;

  struct Notes;

 private:
  std::unique_ptr<Notes> notes_;
};

}  // namespace weft
