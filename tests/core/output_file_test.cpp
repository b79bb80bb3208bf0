#include "weft/output_file.h"

#include "support/support.h"

namespace weft {
namespace {

TEST(OutputFile, LeavesTheOldFileAndNothingElseUntilCommitted) {
  const test::Scratch scratch;
  const std::string path = scratch.write("out.txt", "old");
  OutputFile(path).write("abandoned");
  EXPECT_EQ(test::read_file(path), "old");

  OutputFile file(path);
  file.write("new");
  file.commit();
  EXPECT_EQ(test::read_file(path), "new");
  EXPECT_EQ(std::distance(std::filesystem::directory_iterator(scratch.path()), {}), 1);
}

TEST(OutputFile, WritesThroughALink) {
  const test::Scratch scratch;
  const std::string target = scratch.write("target.txt", "old");
  std::filesystem::create_symlink(target, scratch.path("link.txt"));
  OutputFile file(scratch.path("link.txt"));
  file.write("new");
  file.commit();
  EXPECT_EQ(test::read_file(target), "new");
}

TEST(OutputFile, NamesThePathItCannotWrite) {
  const test::Scratch scratch;
  for (const std::string& path : {scratch.path("missing/out.png"), scratch.path()})
    EXPECT_TRUE(test::mentions(test::error_of([&] { OutputFile::check_writable(path); }), path));
}

}  // namespace
}  // namespace weft
