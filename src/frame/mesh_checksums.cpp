#include "frame/mesh_checksums.h"

#include <array>

#include "weft/error.h"

namespace weft {

MeshChecksums checksums_of(Communicator& ranks, CellSource& source, std::size_t time) {
  MeshChecksums mine;
  try {
    mine = source.checksums(time, ranks.rank(), ranks.size());
  } catch (const Error&) {
    mine = {time + 1, time + 1};
  }
  // Doubles add up halves exactly.
  const auto half = [](std::uint64_t sum, int shift) {
    return static_cast<double>(static_cast<std::uint32_t>(sum >> shift));
  };
  std::array halves{half(mine.faces, 0), half(mine.faces, 32), half(mine.points, 0),
                    half(mine.points, 32)};
  ranks.reduce(halves, Communicator::Reduction::sum);
  const auto whole = [](double low, double high) {
    return static_cast<std::uint64_t>(low) + (static_cast<std::uint64_t>(high) << 32);
  };
  return {whole(halves[0], halves[1]), whole(halves[2], halves[3])};
}

}  // namespace weft
