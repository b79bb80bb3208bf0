#pragma once

#include "serve/messages.h"
#include "stream/frame.h"
#include "weft/renderer.h"

namespace weft::serve {

/// A request that may have to read data, and so is answered on the thread that builds.
struct Question {
  enum class Kind { values, line, histogram, picture };

  /// What can be broadcast as it is.
  struct Terms {
    Kind kind;
    std::size_t layer = 0;
    LayerId layer_id = 0;
    Triple from{}, to{};  ///< Values are wanted at the first.
    int count = 0;        ///< Points or bins.
    std::optional<int> component;
  };

  Terms terms;
  Scene scene;
  std::vector<std::string> fields;
};

/// JSON or a PNG, or why there is neither.
struct Answer {
  std::string json;
  stream::Bytes png;
  std::optional<std::string> failure;
};

/// Collective. Rank 0 gets the answer.
[[nodiscard]] Answer answer(Renderer& renderer, const Question& question);

}  // namespace weft::serve
