#pragma once

#include <string>

#include "picture/read_picture.h"
#include "support/support.h"

namespace weft::test {

struct Outcome {
  int status;
  std::string out, err;
};

/// Runs the built program in a folder that holds ramp.raw and square.obj. The first has 4x3x2
/// uint8 values, each 10 times its x index; the second is a unit square in the plane z = 0.
class Program : public testing::Test {
 protected:
  Program();

  /// `weft` in the command is the program, and `on N weft` runs it on N ranks.
  [[nodiscard]] Outcome shell(const std::string& command) const;
  /// Fails the test unless the command succeeds. Returns its stdout.
  std::string ok(const std::string& command) const;
  /// Passes if the command gives `status` and one message with `cause` in it, and changes no file.
  [[nodiscard]] testing::AssertionResult refuses(const std::string& command, int status,
                                                 std::string_view cause) const;

  [[nodiscard]] std::string bytes(const std::string& name) const {
    return read_file(folder.path(name));
  }
  [[nodiscard]] DecodedPicture png(const std::string& name) const {
    return read_png(folder.path(name));
  }

  static inline const std::string ramp = " ramp.raw --dims 4x3x2 --type uint8 ";
  Scratch folder;

 private:
  Scratch streams_;
};

[[nodiscard]] int count_of(std::string_view text, std::string_view part);

}  // namespace weft::test
