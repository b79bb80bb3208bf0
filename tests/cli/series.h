#pragma once

#include "program.h"

namespace weft::test {

/// Adds data with times to the program's folder.
class Series : public Program {
 protected:
  /// Writes series.nrrd: a unit cube whose values are 0, 1, 2 and 4 throughout, at times 0 to 3.
  Series();

  /// Writes the OpenFOAM case `run`, without any time: two unit cubes side by side along x.
  void write_case() const;
  /// Writes `name`/p, with a value for each of the case's cells.
  void write_step(const std::string& name, double left, double right) const;

  /// Shows the cube or the case's left cell in the middle of the picture, from black to white.
  static inline const std::string gray =
      " --slice z --colormap gray --flat --camera .5,.5,4:.5,.5,.5:0,1,0 --size 32x32 ";
  [[nodiscard]] static Rgba8 middle_of(const DecodedPicture& picture) {
    return picture.pixels.at(picture.height / 2 * picture.width + picture.width / 2);
  }
  /// The gray in the middle of f_0000.png, f_0001.png and so on, in quarters.
  [[nodiscard]] std::vector<int> quarters() const;

  /// Shell words that define `await WORDS`, which waits until `test WORDS` passes, and `says TEXT`,
  /// which waits until the file `log` holds that.
  static inline const std::string waiting = R"sh(
    until_true() { n=0; until "$@"; do n=$((n + 1)); [ $n -lt 3000 ] || exit 99; sleep 0.02; done; }
    await() { until_true test "$@"; }
    says() { until_true grep -qs "$1" log; }
  )sh";
};

}  // namespace weft::test
