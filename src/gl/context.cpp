#include <EGL/egl.h>
#include <EGL/eglext.h>

#include <algorithm>
#include <array>
#include <string_view>
#include <utility>

#include "core/error.h"
#include "weft/gl.h"

namespace weft::gl {
namespace {

struct Offered {
  EGLDeviceEXT handle;
  Gpu gpu;
};

template <class Function>
Function extension(const char* name) {
  return reinterpret_cast<Function>(eglGetProcAddress(name));
}

/// Lower is better.
int kind_of(const Gpu& gpu) { return gpu.cuda_device ? 0 : gpu.software ? 2 : 1; }

Gpu described(EGLDeviceEXT device) {
  const auto text = [&](EGLint name) -> std::string {
    const char* found =
        extension<PFNEGLQUERYDEVICESTRINGEXTPROC>("eglQueryDeviceStringEXT")(device, name);
    return found ? found : "";
  };
  Gpu gpu{text(EGL_RENDERER_EXT),
          text(EGL_EXTENSIONS).find("EGL_MESA_device_software") != std::string::npos};
  if (gpu.name.empty()) gpu.name = gpu.software ? "software" : text(EGL_DRM_DEVICE_FILE_EXT);
  EGLAttrib number = 0;
  if (extension<PFNEGLQUERYDEVICEATTRIBEXTPROC>("eglQueryDeviceAttribEXT")(
          device, EGL_CUDA_DEVICE_NV, &number))
    gpu.cuda_device = static_cast<int>(number);
  return gpu;
}

std::vector<Offered> offered_devices() {
  const auto list = extension<PFNEGLQUERYDEVICESEXTPROC>("eglQueryDevicesEXT");
  EGLint count = 0;
  if (!list || !list(0, nullptr, &count) || count == 0) return {};
  std::vector<EGLDeviceEXT> handles(count);
  list(count, handles.data(), &count);
  std::vector<Offered> devices(count);
  for (EGLint i = 0; i < count; ++i) devices[i] = {handles[i], described(handles[i])};
  std::ranges::stable_sort(devices, {}, [](const Offered& device) {
    return std::pair{kind_of(device.gpu), device.gpu.cuda_device.value_or(0)};
  });
  return devices;
}

[[noreturn]] void fail_without_devices() {
  fail("EGL has no devices\n  Install the GPU's EGL driver, or Mesa's for software rendering.");
}

}  // namespace

std::vector<Gpu> gpus() {
  std::vector<Gpu> all;
  for (Offered& device : offered_devices()) all.push_back(std::move(device.gpu));
  return all;
}

int gpu_for(const Communicator& ranks) {
  const std::vector<Gpu> all = gpus();
  if (all.empty()) fail_without_devices();
  return ranks.rank_on_node() % static_cast<int>(std::ranges::count(all, kind_of(all[0]), kind_of));
}

struct Context::State {
  std::string name;
  /// A device has one for the whole process, so terminating it would end others' contexts.
  EGLDisplay display = EGL_NO_DISPLAY;
  EGLConfig config = nullptr;
  EGLContext context = EGL_NO_CONTEXT;
  EGLSurface surface = EGL_NO_SURFACE;

  ~State() {
    if (context == EGL_NO_CONTEXT) return;
    if (eglGetCurrentContext() == context)
      eglMakeCurrent(display, EGL_NO_SURFACE, EGL_NO_SURFACE, EGL_NO_CONTEXT);
    eglDestroySurface(display, surface);
    eglDestroyContext(display, context);
  }

  void check(bool done, std::string_view task) const {
    if (!done) fail("EGL cannot {} on {} (error {:#x})", task, name, eglGetError());
  }
};

Context::Context(int gpu, Extent size) : state_(std::make_unique<State>()) {
  const std::vector<Offered> devices = offered_devices();
  if (devices.empty()) fail_without_devices();
  if (gpu < 0 || gpu >= std::ssize(devices))
    fail_usage("there is no GPU {}: EGL has {}, numbered from 0", gpu, devices.size());
  State& egl = *state_;
  egl.name = fmt::format("GPU {} ({})", gpu, devices[gpu].gpu.name);
  egl.display = eglGetPlatformDisplay(EGL_PLATFORM_DEVICE_EXT, devices[gpu].handle, nullptr);
  egl.check(eglInitialize(egl.display, nullptr, nullptr) && eglBindAPI(EGL_OPENGL_API), "start");

  // clang-format off
  constexpr std::array<EGLint, 17> wanted{
      EGL_SURFACE_TYPE, EGL_PBUFFER_BIT, EGL_RENDERABLE_TYPE, EGL_OPENGL_BIT,
      EGL_RED_SIZE, 8, EGL_GREEN_SIZE, 8, EGL_BLUE_SIZE, 8, EGL_ALPHA_SIZE, 8,
      EGL_DEPTH_SIZE, 24, EGL_STENCIL_SIZE, 8, EGL_NONE};
  // clang-format on
  EGLint found = 0;
  egl.check(eglChooseConfig(egl.display, wanted.data(), &egl.config, 1, &found) && found == 1,
            "offer 8-bit RGBA with depth");
  egl.context = eglCreateContext(egl.display, egl.config, EGL_NO_CONTEXT, nullptr);
  egl.check(egl.context != EGL_NO_CONTEXT, "make a context");
  resize(size);
}

Context::~Context() = default;

void Context::make_current() {
  const State& egl = *state_;
  egl.check(eglMakeCurrent(egl.display, egl.surface, egl.surface, egl.context),
            "make the context current");
}

void Context::resize(Extent size) {
  State& egl = *state_;
  Extent largest;
  eglGetConfigAttrib(egl.display, egl.config, EGL_MAX_PBUFFER_WIDTH, &largest.width);
  eglGetConfigAttrib(egl.display, egl.config, EGL_MAX_PBUFFER_HEIGHT, &largest.height);
  if (size.width < 1 || size.height < 1 || size.width > largest.width ||
      size.height > largest.height)
    fail_usage("a framebuffer on {} has from 1x1 to {}x{} pixels, not {}x{}", egl.name,
               largest.width, largest.height, size.width, size.height);
  const std::array<EGLint, 5> wanted{EGL_WIDTH, size.width, EGL_HEIGHT, size.height, EGL_NONE};
  const EGLSurface made = eglCreatePbufferSurface(egl.display, egl.config, wanted.data());
  egl.check(made != EGL_NO_SURFACE, "make a framebuffer");
  const EGLSurface old = std::exchange(egl.surface, made);
  if (old != EGL_NO_SURFACE) eglDestroySurface(egl.display, old);
  make_current();
}

}  // namespace weft::gl
