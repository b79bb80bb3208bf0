// The simulated GPUs that a process sees. WEFT_SIMULATED_GPUS lists the machine's, by their
// mebibytes of memory, and CUDA_VISIBLE_DEVICES chooses among them as it does among real ones.

#include "core/gpu_simulated_cards.h"

#include <algorithm>
#include <cstdlib>
#include <sstream>

namespace weft::gpu {
namespace {

std::vector<std::string> words_of(const std::string& list) {
  std::istringstream all(list);
  std::vector<std::string> words;
  for (std::string word; std::getline(all, word, ',');) words.push_back(word);
  return words;
}

std::vector<Card> installed_cards() {
  const char* const sizes = std::getenv("WEFT_SIMULATED_GPUS");
  std::vector<Card> cards;
  for (const std::string& size : words_of(sizes ? sizes : "32768,65536")) {
    const Uuid uuid{static_cast<std::uint8_t>(0xa0 + cards.size())};
    cards.push_back({uuid, std::stoull(size) << 20, "simulated GPU"});
  }
  return cards;
}

}  // namespace

std::vector<Card> simulated_cards() {
  std::vector<Card> installed = installed_cards();
  const char* const allowed = std::getenv("CUDA_VISIBLE_DEVICES");
  if (!allowed) return installed;
  std::vector<Card> visible;
  for (const std::string& word : words_of(allowed)) {
    const auto named = std::ranges::find_if(installed, [&](const Card& card) {
      return word == std::to_string(&card - installed.data()) ||
             (word.size() > 4 && ("GPU-" + text_of(card.uuid)).starts_with(word));
    });
    // CUDA ignores all from the first invalid name on.
    if (named == installed.end()) break;
    visible.push_back(*named);
  }
  return visible;
}

}  // namespace weft::gpu
