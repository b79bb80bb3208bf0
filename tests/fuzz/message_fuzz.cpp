// Each line is a client's message to weft serve. It is refused with an Error, or read. An edit is
// refused too, or leaves a scene that the ranks can be sent, with no data but the server's own.

#include <cstdint>
#include <cstdlib>
#include <sstream>

#include "scene/scene_data.h"
#include "scene/scene_json.h"
#include "serve/edits.h"
#include "weft/error.h"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  namespace serve = weft::serve;
  const std::vector<weft::DataSpec> allowed{{"demo"}};
  serve::Draft draft{{allowed[0]}};
  draft.set_layers(std::vector<weft::Layer>(2));

  std::istringstream lines({reinterpret_cast<const char*>(data), size});
  for (std::string line; std::getline(lines, line);) {
    try {
      const serve::Message message = serve::parse_message(line);
      const auto* edit = std::get_if<serve::message::Edit>(&message.body);
      if (!edit) continue;
      draft = serve::edited(draft, *edit, allowed);
    } catch (const weft::Error&) {
      continue;
    }
    if (!draft.scene.layers || draft.scene.layers->size() != draft.ids.size()) std::abort();
    if (weft::scene_from_json(weft::scene_to_json(draft.scene)) != draft.scene) std::abort();
    for (const weft::DataSpec& named : weft::data_of(draft.scene))
      if (named != allowed[0]) std::abort();
  }
  return 0;
}
