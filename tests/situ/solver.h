#pragma once

// One small flow, as a file and as the blocks that a solver might have of it.

#include <deque>
#include <random>

#include "core/buffer.h"
#include "data/box.h"
#include "frame/pictures.h"
#include "weft/situ.h"

namespace weft::test {

enum class Form { regular, rectilinear, curvilinear, listed };

inline constexpr Index3 flow_points{13, 10, 9};

/// It has the point fields "f" and "U", and whole numbers "c" on its cells.
[[nodiscard]] std::string write_flow(const Scratch& scratch, Form form);

/// One rank's blocks of a random partition, with random ghosts and layouts. Ghosts and gaps hold
/// rubbish. All ranks give the same seed.
class Solver {
 public:
  Solver(const Communicator& ranks, Form form, unsigned seed, Memory memory = Memory::host);

  [[nodiscard]] const Held& blocks() const { return held_; }

 private:
  using Value = std::function<double(const Index3&, int component)>;

  [[nodiscard]] int below(int end) { return static_cast<int>(random_() % end); }
  template <class T>
  [[nodiscard]] HeldArray lay_out(const Box& box, int components, const Value& value, bool as_list);
  void add_block(const Box& own);

  Form form_;
  Memory memory_;
  std::mt19937 random_;
  std::deque<Buffer<std::byte>> arrays_;
  Held held_;
};

/// Of `layers`, which is JSON.
[[nodiscard]] Scene scene_of(const std::string& path, const std::string& layers);
[[nodiscard]] Image image_of(const Picture& picture);

}  // namespace weft::test
