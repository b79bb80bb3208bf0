#include <EGL/egl.h>

#include <algorithm>
#include <random>

#include "gl/opengl.h"
#include "support/support.h"
#include "weft/gl.h"

namespace weft::test {
namespace {

class OpenGl : public testing::Test {
  void SetUp() override {
    if (gl::gpus().empty()) GTEST_SKIP() << "EGL has no devices";
  }
};

/// Its depth slopes from left to right.
struct Card {
  Rect place;
  std::array<float, 2> depth;
  Rgba8 color;
};

std::vector<Card> random_cards(Extent size, int seed) {
  std::mt19937 random(seed);
  const auto below = [&](int end) { return static_cast<int>(random() % end); };
  const auto depth = [&] { return std::uniform_real_distribution(0.1f, 0.9f)(random); };
  const auto byte = [&] { return static_cast<std::uint8_t>(random()); };
  std::vector<Card> cards(7);
  for (Card& card : cards) {
    const int left = below(size.width), top = below(size.height);
    card = {{left, top, left + 1 + below(size.width - left), top + 1 + below(size.height - top)},
            {depth(), depth()},
            {byte(), byte(), byte(), 255}};
  }
  return cards;
}

void clear(float grey, float alpha) {
  glClearColor(grey, grey, grey, alpha);
  glClear(GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT);
  glEnable(GL_DEPTH_TEST);
}

void draw(const Card& card, Extent size) {
  glViewport(0, 0, size.width, size.height);
  glLoadIdentity();
  glOrtho(0, size.width, size.height, 0, 0, -1);
  glColor4ubv(&card.color.r);
  glBegin(GL_QUADS);
  glVertex3f(card.place.left, card.place.top, card.depth[0]);
  glVertex3f(card.place.left, card.place.bottom, card.depth[0]);
  glVertex3f(card.place.right, card.place.bottom, card.depth[1]);
  glVertex3f(card.place.right, card.place.top, card.depth[1]);
  glEnd();
}

/// Returns what it drew on.
Rect draw_share(const std::vector<Card>& cards, Extent size, int rank = 0, int ranks = 1) {
  clear(0.25f, 1);
  Rect drawn;
  for (std::size_t i = rank; i < cards.size(); i += ranks) {
    draw(cards[i], size);
    drawn = drawn.joined(cards[i].place);
  }
  return drawn;
}

struct Screen {
  std::vector<std::uint32_t> color;
  std::vector<float> depth;
  bool operator==(const Screen&) const = default;
};

Screen screen(Extent size, int x = 0, int y = 0) {
  Screen read{std::vector<std::uint32_t>(size.pixels()), std::vector<float>(size.pixels())};
  glReadPixels(x, y, size.width, size.height, GL_RGBA, GL_UNSIGNED_BYTE, read.color.data());
  glReadPixels(x, y, size.width, size.height, GL_DEPTH_COMPONENT, GL_FLOAT, read.depth.data());
  return read;
}

TEST_F(OpenGl, AnOverlayMeetsTheSceneAsIfOneContextHadDrawnIt) {
  constexpr int frames = 5, lag = 2;
  for (const int count : {1, 3, 8})
    for (const Extent size : {Extent{1, 1}, Extent{67, 41}})
      run_on_threads(count, [&](Communicator& ranks) {
        const gl::Context context(gl::gpu_for(ranks), size);
        gl::Adapter adapter(ranks);
        const Card overlay{Rect::of(size), {0.9f, 0.3f}, {1, 2, 3, 255}};
        for (int frame = 0; frame < frames + lag; ++frame) {
          const Rect drawn = draw_share(random_cards(size, frame), size, ranks.rank(), count);
          adapter.submit({.size = size}, frame % 2 ? std::optional(drawn) : std::nullopt);
          if (frame < lag) continue;
          const gl::Result result = adapter.finish();
          if (!ranks.is_root()) continue;
          clear(0.25f, 1);
          adapter.draw(result);
          draw(overlay, size);
          const Screen composited = screen(size);
          draw_share(random_cards(size, frame - lag), size);
          draw(overlay, size);
          EXPECT_TRUE(composited == screen(size)) << count << " ranks, frame " << frame;
        }
        EXPECT_EQ(adapter.pending(), lag);
        EXPECT_EQ(glGetError(), GLenum{GL_NO_ERROR});
      });
}

TEST_F(OpenGl, EachTileReachesItsOwnersFramebuffer) {
  constexpr Extent size{40, 30}, tile{20, 17};
  const std::vector<Tile> tiles{{{0, 0, 20, 17}, 1}, {{20, 13, 40, 30}, 0}};
  const std::vector<Card> cards = random_cards(size, 11);
  run_on_threads(2, [&](Communicator& ranks) {
    const gl::Context context(gl::gpu_for(ranks), size);
    gl::Adapter adapter(ranks);
    const Rect mine = tiles[1 - ranks.rank()].area;
    draw_share(cards, size);
    const Screen expected = screen(tile, mine.left, size.height - mine.bottom);
    Screen own = expected;
    for (const bool into_own : {false, true}) {
      Frame frame{.size = size, .keep_depth = true, .destination = Destination::tiles};
      frame.tiles = tiles;
      if (into_own) frame.into = OutputImage{{own.color.data()}, {own.depth.data()}, mine, true};
      draw_share(cards, size, ranks.rank(), 2);
      adapter.submit(frame);
      clear(0.25f, 1);
      adapter.draw(adapter.finish(), mine);
      EXPECT_TRUE(screen(tile) == expected) << into_own;
    }
  });
}

TEST_F(OpenGl, BlendsInOrderOverTheBackground) {
  constexpr Extent size{3, 2};
  for (const PixelFormat format : {PixelFormat::rgba8, PixelFormat::rgba16, PixelFormat::rgba32f})
    run_on_threads(2, [&](Communicator& ranks) {
      const gl::Context context(gl::gpu_for(ranks), size);
      gl::Adapter adapter(ranks);
      clear(0, 0);
      const Rgba8 veil = ranks.is_root() ? Rgba8{102, 0, 0, 102} : Rgba8{0, 51, 0, 51};
      draw({{0, 0, 2, 1}, {0.5f, 0.5f}, veil}, size);
      adapter.submit({size, Operator::over, format, std::vector{1, 0}});
      clear(1, 1);
      adapter.draw(adapter.finish());
      if (!ranks.is_root()) return;
      std::array<Rgba8, 6> seen{};
      glReadPixels(0, 0, 3, 2, GL_RGBA, GL_UNSIGNED_BYTE, seen.data());
      EXPECT_NEAR(seen[3].r, 255 * 0.8, 1);
      EXPECT_NEAR(seen[3].g, 255 * (0.2 + 0.8 * 0.6), 1);
      EXPECT_NEAR(seen[3].b, 255 * 0.8 * 0.6, 1);
      EXPECT_EQ(std::ranges::count(seen, Rgba8{255, 255, 255, 255}), 4);
    });
}

/// A framebuffer object, left bound.
void bind_new_framebuffer(Extent size, int samples, bool with_depth) {
  GLuint framebuffer = 0;
  glGenFramebuffers(1, &framebuffer);
  glBindFramebuffer(GL_FRAMEBUFFER, framebuffer);
  const auto attach = [&](GLenum where, GLenum format) {
    GLuint buffer = 0;
    glGenRenderbuffers(1, &buffer);
    glBindRenderbuffer(GL_RENDERBUFFER, buffer);
    glRenderbufferStorageMultisample(GL_RENDERBUFFER, samples, format, size.width, size.height);
    glFramebufferRenderbuffer(GL_FRAMEBUFFER, where, GL_RENDERBUFFER, buffer);
  };
  attach(GL_COLOR_ATTACHMENT0, GL_RGBA8);
  if (with_depth) attach(GL_DEPTH_ATTACHMENT, GL_DEPTH_COMPONENT32F);
}

TEST_F(OpenGl, IgnoresAndKeepsTheProgramsState) {
  constexpr Extent size{33, 21};
  const auto state = [] {
    std::vector<std::array<GLdouble, 4>> values;
    for (const GLenum name : {GL_ACTIVE_TEXTURE,
                              GL_ALPHA_TEST,
                              GL_BLEND,
                              GL_BLEND_SRC_RGB,
                              GL_COLOR_WRITEMASK,
                              GL_CULL_FACE,
                              GL_CURRENT_PROGRAM,
                              GL_DEPTH_FUNC,
                              GL_DEPTH_RANGE,
                              GL_DEPTH_WRITEMASK,
                              GL_PACK_ROW_LENGTH,
                              GL_PIXEL_PACK_BUFFER_BINDING,
                              GL_POLYGON_MODE,
                              GL_READ_FRAMEBUFFER_BINDING,
                              GL_SCISSOR_TEST,
                              GL_TEXTURE_BINDING_2D,
                              GL_UNPACK_ROW_LENGTH,
                              GL_UNPACK_SKIP_ROWS,
                              GL_VERTEX_ARRAY_BINDING,
                              GL_VIEWPORT})
      glGetDoublev(name, values.emplace_back().data());
    return values;
  };
  run_on_threads(1, [&](Communicator& ranks) {
    const gl::Context context(gl::gpu_for(ranks), {1, 1});
    gl::Adapter adapter(ranks);
    bind_new_framebuffer(size, 0, true);
    draw_share(random_cards(size, 5), size);
    const Screen expected = screen(size);
    for (const GLenum capability : {GL_ALPHA_TEST, GL_BLEND, GL_CULL_FACE, GL_SCISSOR_TEST})
      glEnable(capability);
    glActiveTexture(GL_TEXTURE3);
    glAlphaFunc(GL_NEVER, 0);
    glBindFramebuffer(GL_READ_FRAMEBUFFER, 0);
    glBlendFunc(GL_ZERO, GL_ONE);
    glColorMask(GL_TRUE, GL_FALSE, GL_TRUE, GL_FALSE);
    glCullFace(GL_FRONT_AND_BACK);
    glDepthFunc(GL_NEVER);
    glDepthMask(GL_FALSE);
    glDepthRange(0.2, 0.3);
    glPixelStorei(GL_PACK_ROW_LENGTH, 50);
    glPixelStorei(GL_UNPACK_SKIP_ROWS, 4);
    glPolygonMode(GL_BACK, GL_LINE);
    glViewport(1, 2, 3, 4);
    auto before = state();
    adapter.submit({.size = size});
    const gl::Result result = adapter.finish();
    EXPECT_EQ(state(), before);

    glPushAttrib(GL_ALL_ATTRIB_BITS);
    glDisable(GL_SCISSOR_TEST);
    glColorMask(GL_TRUE, GL_TRUE, GL_TRUE, GL_TRUE);
    glDepthMask(GL_TRUE);
    bind_new_framebuffer(size, 0, true);
    clear(0.25f, 1);
    glPopAttrib();
    before = state();
    adapter.draw(result);
    EXPECT_EQ(state(), before);
    glPixelStorei(GL_PACK_ROW_LENGTH, 0);
    EXPECT_TRUE(screen(size) == expected);
    EXPECT_EQ(glGetError(), GLenum{GL_NO_ERROR});
  });
}

TEST_F(OpenGl, WorksInTheProgramsOwnCoreContext) {
  constexpr Extent size{4, 4};
  run_on_threads(1, [&](Communicator& ranks) {
    const gl::Context for_its_display(gl::gpu_for(ranks), size);
    const EGLDisplay display = eglGetCurrentDisplay();
    const std::array<EGLint, 5> core{EGL_CONTEXT_MAJOR_VERSION, 3, EGL_CONTEXT_MINOR_VERSION, 3,
                                     EGL_NONE};
    const EGLContext own = eglCreateContext(display, nullptr, EGL_NO_CONTEXT, core.data());
    ASSERT_TRUE(eglMakeCurrent(display, EGL_NO_SURFACE, EGL_NO_SURFACE, own));
    {
      gl::Adapter adapter(ranks);
      bind_new_framebuffer(size, 0, true);
      glClearDepth(0.5);
      clear(0.75f, 1);
      glClearDepth(1);
      const Screen expected = screen(size);
      adapter.submit({.size = size});
      clear(0, 0);
      adapter.draw(adapter.finish());
      EXPECT_TRUE(screen(size) == expected);
      EXPECT_EQ(glGetError(), GLenum{GL_NO_ERROR});
    }
    eglMakeCurrent(display, EGL_NO_SURFACE, EGL_NO_SURFACE, EGL_NO_CONTEXT);
    eglDestroyContext(display, own);
  });
}

TEST_F(OpenGl, OneRanksUnfitFramebufferFailsThatFrameOnAll) {
  constexpr Extent size{8, 8};
  const std::vector<std::pair<std::string, std::function<void()>>> faults{
      {"multisampled", [&] { bind_new_framebuffer(size, 4, true); }},
      {"no depths", [&] { bind_new_framebuffer(size, 0, false); }},
      {"cleared to 0", [] { glClearDepth(0); }}};
  run_on_threads(3, [&](Communicator& ranks) {
    EXPECT_TRUE(mentions(error_of([&] { const gl::Adapter early(ranks); }), "no OpenGL context"));
    const gl::Context context(gl::gpu_for(ranks), size);
    gl::Adapter adapter(ranks);
    for (const auto& [cause, spoil] : faults) {
      if (ranks.rank() == 1) spoil();
      adapter.submit({.size = size});
      glBindFramebuffer(GL_FRAMEBUFFER, 0);
      glClearDepth(1);
      clear(0, 0);
      adapter.submit({.size = size});
      EXPECT_TRUE(mentions(error_of([&] { adapter.finish(); }), cause));
      EXPECT_TRUE(adapter.finish().composite.drawn().empty());
    }
  });
}

TEST_F(OpenGl, ContextsResizeAndNameWhatIsWrong) {
  EXPECT_TRUE(mentions(error_of([] { const gl::Context none(99, {1, 1}); }), "no GPU 99"));
  gl::Context context(0, {2, 2});
  EXPECT_TRUE(mentions(error_of([&] { context.resize({1 << 20, 0}); }), "not 1048576x0"));
  context.resize({50, 40});
  clear(1, 1);
  EXPECT_EQ(screen({1, 1}, 49, 39).color[0], 0xffffffff);
}

}  // namespace
}  // namespace weft::test
