#include "describe.h"

namespace weft {
namespace {

template <class Enum>
const char* word_for(Enum value, std::initializer_list<const char*> words) {
  return words.begin()[static_cast<int>(value)];
}

}  // namespace

std::ostream& operator<<(std::ostream& out, const Rect& rect) {
  return out << '[' << rect.left << ',' << rect.right << ")x[" << rect.top << ',' << rect.bottom
             << ')';
}

std::ostream& operator<<(std::ostream& out, Operator merge) {
  return out << word_for(merge, {"nearest", "over", "maximum", "deep", "custom"});
}

namespace test {
namespace {

std::ostream& operator<<(std::ostream& out, const Spacing& spacing) {
  return out << "(padding " << spacing.row_padding << ", gap " << spacing.pixel_gap
             << (spacing.backwards ? ", backwards)" : ")");
}

void print(std::ostream& out, const Part& part) {
  out << part.bounds << (part.tells_bounds ? " given" : " found");
  if (part.area) out << ", area " << *part.area;
  if (part.has_arrays) out << ", color " << part.color << ", depth " << part.depth;
  if (part.bottom_up) out << ", bottom-up";
  if (part.memory == Memory::gpu) out << ", GPU";
  if (part.shared_image) out << ", SharedImage";
  if (part.into == Into::own_image) out << ", into itself";
  if (part.into == Into::other_arrays)
    out << ", into " << part.into_spacing << (part.into_bottom_up ? " bottom-up" : "");
}

void print(std::ostream& out, const Shot& shot) {
  out << shot.size.width << 'x' << shot.size.height << ' ' << shot.merge << ' '
      << word_for(shot.format, {"rgba8", "rgba16", "rgba32f", "float32"}) << ", "
      << shot.color_bytes() << " bytes, keep_depth " << shot.keep_depth << ", order {";
  for (int rank : shot.order) out << ' ' << rank;
  out << " }, " << word_for(shot.destination, {"root", "distributed", "tiles"});
  if (shot.destination == Destination::root) out << ' ' << shot.root;
  for (const Tile& tile : shot.tiles) out << ' ' << tile.area << '@' << tile.owner;
  out << ", " << word_for(shot.cover, {"full", "blob", "speckles"})
      << (shot.smooth ? " smooth" : " noisy") << (shot.sorted ? "" : " unsorted") << ", paint "
      << shot.paint << " and " << shot.repaint << " in " << shot.repainted << '\n';
  for (int rank = 0; rank < shot.ranks(); ++rank) {
    print(out << "    rank " << rank << ": ", shot.parts[rank]);
    out << '\n';
  }
}

}  // namespace

std::ostream& operator<<(std::ostream& out, Transport transport) {
  return out << word_for(transport,
                         {"shared_memory", "messages", "pretend_nodes", "scarce_memory",
                          "shared_images", "coded", "unchanged_skipped", "gpu", "gpu_and_host"});
}

std::ostream& operator<<(std::ostream& out, const Trial& trial) {
  const CompositorOptions& common = trial.options[0];
  const auto choices = {"automatic", "on", "off"};
  out << "seed " << trial.seed << ": " << common.schedule << " on " << trial.options.size()
      << " ranks, ranks_per_node " << common.ranks_per_node << ", skip_unchanged "
      << common.skip_unchanged << ", interlace " << common.interlace << ", progress "
      << word_for(common.progress, {"calls", "steps", "thread"}) << ", frames_at_once "
      << common.frames_at_once << ", fragment_budget " << common.fragment_budget
      << ", listed_ranks " << common.listed_ranks << ", gpu_aware "
      << word_for(common.gpu_aware, choices) << ", in flight " << trial.in_flight << ", read late "
      << trial.read_late << "\n  shared_bytes/coding/threads:";
  for (const CompositorOptions& mine : trial.options)
    out << ' ' << (mine.shared_bytes == SIZE_MAX ? "all" : std::to_string(mine.shared_bytes)) << '/'
        << word_for(mine.coding, choices) << '/' << mine.threads;
  out << '\n';
  for (std::size_t i = 0; i < trial.shots.size(); ++i)
    print(out << "  frame " << i << ": ", trial.shots[i]);
  return out;
}

}  // namespace test
}  // namespace weft
