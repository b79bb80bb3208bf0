#include "gl/settings.h"

#include <array>

namespace weft::gl {
namespace {

void set_enabled(GLenum capability, bool on) { on ? glEnable(capability) : glDisable(capability); }

}  // namespace

Settings::~Settings() {
  for (; !undo_.empty(); undo_.pop_back()) undo_.back()();
}

void Settings::enable(GLenum capability, bool on) {
  if (static_cast<bool>(glIsEnabled(capability)) == on) return;
  undo_.emplace_back([=] { set_enabled(capability, !on); });
  set_enabled(capability, on);
}

void Settings::choose(GLenum name, void (*set)(GLenum), GLenum value) {
  undo_.emplace_back([set, old = integer(name)] { set(old); });
  set(value);
}

void Settings::bind(GLenum name, void (*set)(GLenum, GLuint), GLenum target, GLuint object) {
  undo_.emplace_back([set, target, old = integer(name)] { set(target, old); });
  set(target, object);
}

void Settings::store(GLenum name, GLint value) {
  undo_.emplace_back([name, old = integer(name)] { glPixelStorei(name, old); });
  glPixelStorei(name, value);
}

void Settings::bind_texture(GLuint unit, GLuint texture) {
  choose(GL_ACTIVE_TEXTURE, glActiveTexture, GL_TEXTURE0 + unit);
  bind(GL_TEXTURE_BINDING_2D, glBindTexture, GL_TEXTURE_2D, texture);
  bind(GL_SAMPLER_BINDING, glBindSampler, unit, 0);
}

void Settings::viewport(GLint x, GLint y, Extent size) {
  std::array<GLint, 4> old{};
  glGetIntegerv(GL_VIEWPORT, old.data());
  undo_.emplace_back([old] { glViewport(old[0], old[1], old[2], old[3]); });
  glViewport(x, y, size.width, size.height);
}

void Settings::pass_fragments(bool blend) {
  for (const GLenum capability :
       {GL_COLOR_LOGIC_OP, GL_CULL_FACE, GL_DEPTH_CLAMP, GL_DITHER, GL_FRAMEBUFFER_SRGB,
        GL_POLYGON_SMOOTH, GL_RASTERIZER_DISCARD, GL_SCISSOR_TEST, GL_STENCIL_TEST})
    enable(capability, false);
  for (GLint plane = integer(GL_MAX_CLIP_DISTANCES); plane-- > 0;)
    enable(GL_CLIP_DISTANCE0 + plane, false);
  const bool core = integer(GL_CONTEXT_PROFILE_MASK) & GL_CONTEXT_CORE_PROFILE_BIT;
  if (!core) {
    enable(GL_ALPHA_TEST, false);
    enable(GL_POLYGON_STIPPLE, false);
  }
  enable(GL_BLEND, blend);
  enable(GL_DEPTH_TEST, !blend);
  choose(GL_DEPTH_FUNC, glDepthFunc, GL_ALWAYS);

  std::array<GLint, 4> mask{};
  std::array<GLint, 2> modes{};
  std::array<GLdouble, 2> range{};
  glGetIntegerv(GL_COLOR_WRITEMASK, mask.data());
  glGetIntegerv(GL_POLYGON_MODE, modes.data());
  glGetDoublev(GL_DEPTH_RANGE, range.data());
  const std::array factors{integer(GL_BLEND_SRC_RGB), integer(GL_BLEND_DST_RGB),
                           integer(GL_BLEND_SRC_ALPHA), integer(GL_BLEND_DST_ALPHA)};
  const std::array equations{integer(GL_BLEND_EQUATION_RGB), integer(GL_BLEND_EQUATION_ALPHA)};
  undo_.emplace_back([=, writes_depth = integer(GL_DEPTH_WRITEMASK)] {
    glColorMask(mask[0], mask[1], mask[2], mask[3]);
    glDepthMask(writes_depth);
    glDepthRange(range[0], range[1]);
    glPolygonMode(GL_FRONT_AND_BACK, modes[0]);
    if (!core) glPolygonMode(GL_BACK, modes[1]);
    glBlendFuncSeparate(factors[0], factors[1], factors[2], factors[3]);
    glBlendEquationSeparate(equations[0], equations[1]);
  });
  glColorMask(GL_TRUE, GL_TRUE, GL_TRUE, GL_TRUE);
  glDepthMask(GL_TRUE);
  glDepthRange(0, 1);
  glPolygonMode(GL_FRONT_AND_BACK, GL_FILL);
  glBlendFunc(GL_ONE, GL_ONE_MINUS_SRC_ALPHA);
  glBlendEquation(GL_FUNC_ADD);
}

}  // namespace weft::gl
