#pragma once

#include <functional>
#include <vector>

#include "gl/opengl.h"

namespace weft::gl {

/// Changes OpenGL's state, and gives the program its own back at the end of the scope.
class Settings {
 public:
  Settings() = default;
  Settings(const Settings&) = delete;
  Settings& operator=(const Settings&) = delete;
  ~Settings();

  void enable(GLenum capability, bool on);
  /// For state that `set` takes as one number, and that `name` gives back.
  void choose(GLenum name, void (*set)(GLenum), GLenum value);
  /// `name` gives what is bound to `target`.
  void bind(GLenum name, void (*set)(GLenum, GLuint), GLenum target, GLuint object);
  void store(GLenum name, GLint value);
  /// Leaves the texture's unit active, with no sampler.
  void bind_texture(GLuint unit, GLuint texture);
  void viewport(GLint x, GLint y, Extent size);
  /// Whatever is drawn reaches all colour channels as it is, or blended over them, and reaches the
  /// depths unless it is blended.
  void pass_fragments(bool blend);

 private:
  std::vector<std::function<void()>> undo_;
};

}  // namespace weft::gl
