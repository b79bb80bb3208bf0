// Any text is refused with an Error, or is a scene that survives being written and read again.

#include <cstdint>
#include <cstdlib>

#include "scene/scene_json.h"
#include "weft/error.h"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  weft::Scene scene;
  try {
    scene = weft::scene_from_json({reinterpret_cast<const char*>(data), size});
  } catch (const weft::Error&) {
    return 0;
  }
  if (weft::scene_from_json(weft::scene_to_json(scene)) != scene) std::abort();
  return 0;
}
