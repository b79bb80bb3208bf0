#include "program.h"

namespace weft::test {
namespace {

using Refusals = Program;

TEST_F(Refusals, WrongFlagsAreNamed) {
  const std::pair<const char*, const char*> cases[]{
      {"--colour p", "no flag --colour\n  Did you mean '--color'?"},
      {"--size", "--size needs a value: WxH"},
      {"--color --log", "--color needs a value"},
      {"--color ''", "--color needs a value"},
      {"--log=no", "--log takes no value"},
      {"--size 1920", "--size 1920: expected WIDTHxHEIGHT"},
      {"--size 0x5", "--size: must be from 1 to 32768"},
      {"--size 99999999999x5", "expected WIDTHxHEIGHT"},
      {"--range 1", "expected LOW,HIGH"},
      {"--range nan,1", "expected LOW,HIGH"},
      {"--range 2,1", "--range: the low end"},
      {"--range 0,1 --log", "a log scale needs"},
      {"--iso p=", "expected FIELD=VALUE"},
      {"--iso p=1,,2", "expected FIELD=VALUE"},
      {"--slice w=0", "expected x, y or z"},
      {"--slice y=up", "expected x, y or z"},
      {"--slice --mip", "--mip: does not apply"},
      {"--iso 1 --opacity 0:0,1:1", "does not apply"},
      {"--opacity 50", "--opacity: must be from 0 to 1"},
      {"--color 255,0,0", "from 0 to 1"},
      {"--colormap virdis", "Did you mean 'viridis'?"},
      {"--camera frnt", "Did you mean 'front'?"},
      {"--camera 1,2", "POSITION:TARGET"},
      {"--time soon", "a number, first, last or all"},
      {"--threads 0", "from 1 to 4096"},
      {"--gpus 0,,1", "--gpus 0,,1: expected all, or GPUs' numbers"},
      {"--gpus 0,0 --device cpu", "the device is 'cpu'"},
      {"--gpus all --device cpu", "--gpus does not go with --device cpu"},
      {"--gpu-memory 512", "expected a size with its unit"},
      {"--gpu-memory 0G", "--gpu-memory 0G"},
      {"--device gpu0", "no device 'gpu0'"},
      {"--compositor binary-swp", "Did you mean 'binary-swap'?"},
      {"--decomposition sort-last --groups 2", "copies the data"},
      {"--decomposition best", "unknown value"},
      {"--point 0,0,0", "render has no flag --point"},
      {"view.json", "must be the first input"}};
  for (const auto& [flags, cause] : cases)
    EXPECT_TRUE(refuses(std::string("weft render demo:8 -o a.png ") + flags, 2, cause));
}

TEST_F(Refusals, WrongCommandsAreNamed) {
  EXPECT_TRUE(refuses("weft", 2, "Usage:"));
  EXPECT_TRUE(refuses("weft rendr demo", 2, "Did you mean 'render'?"));
  EXPECT_TRUE(refuses("weft render -o a.png", 2, "no input"));
  EXPECT_TRUE(refuses("weft render demo", 2, "no output"));
  EXPECT_TRUE(refuses("weft render demo -o a.gif", 2, "a.gif"));
  EXPECT_TRUE(refuses("weft render demo --transparent -o a.jpg", 2, "JPEG has no transparency"));
  EXPECT_TRUE(refuses("weft bench demo --frames 0", 2, "--frames"));
}

TEST_F(Refusals, FailedWorkKeepsAnOlderOutputAndLeavesNoOther) {
  folder.write("a.png", "older");
  folder.write("typo.json", R"({"data": "demo", "szie": [1, 1]})");
  const std::string outputs = " -o a.png --save-scene s.json --trace t.json";
  EXPECT_TRUE(refuses("weft render absent.nrrd" + outputs, 1, "absent.nrrd"));
  EXPECT_TRUE(refuses("weft render absent.nrrd --save-scene s.json", 1, "absent.nrrd"));
  EXPECT_TRUE(refuses("weft render demo:8 --color sped" + outputs, 1, "Did you mean 'speed'?"));
  EXPECT_TRUE(refuses("weft render typo.json" + outputs, 1, "typo.json: unknown key 'szie'"));
  EXPECT_TRUE(refuses("weft render" + ramp + "--type uint16" + outputs, 1, "try --type uint8"));
  EXPECT_TRUE(refuses("ulimit -f 1; weft render demo:8 --size 300x300" + outputs, 1, "a.png"));
  EXPECT_TRUE(refuses("weft info demo:8 >/dev/full", 1, "No space left"));
}

TEST_F(Refusals, ALimitOnMemoryOrThreadsIsNamed) {
#ifdef __SANITIZE_ADDRESS__
  GTEST_SKIP() << "the sanitizer needs terabytes of addresses";
#endif
  const std::string limit = "ulimit -v 500000; ", flags = " --device cpu --threads 1 -o a.png";
  EXPECT_TRUE(refuses(limit + "weft render demo:600" + flags, 1, "MiB"));
  // A thread's stack is then larger than all memory.
  EXPECT_TRUE(refuses(limit + "ulimit -s 600000; weft render demo:8" + flags, 1, "a thread"));
}

TEST_F(Refusals, AnUnwritableOutputIsFoundBeforeTheDataIsRead) {
  for (const char* words : {"render -o no/a.png", "extract -o no/a.stl", "bench --trace no/a.json",
                            "render -o a.png --save-scene no/a.json"})
    EXPECT_TRUE(refuses(std::string("weft ") + words + " absent.nrrd", 1, "cannot write no/a."));
}

TEST_F(Refusals, AnOutputNeverReplacesAnInput) {
  folder.write("v.json", R"({"layers": [{"data": "square.obj"}]})");
  folder.write("ramp.mhd",
               "NDims = 3\nDimSize = 4 3 2\nElementType = MET_UCHAR\nElementDataFile = ramp.raw\n");
  ok("ln -s square.obj link.obj");
  EXPECT_TRUE(refuses("weft extract square.obj -o ./square.obj", 2, "is an input"));
  EXPECT_TRUE(refuses("weft extract v.json -o link.obj", 2, "is an input"));
  EXPECT_TRUE(refuses("weft render v.json --save-scene v.json", 2, "is an input"));
  EXPECT_TRUE(refuses("weft info ramp.mhd --trace ramp.raw", 1, "will not replace ramp.raw"));
  EXPECT_TRUE(refuses("weft render demo -o a.png --trace ./a.png", 2, "two outputs"));
}

TEST_F(Refusals, APictureNeverReplacesATexture) {
  ok("weft render square.obj --size 4x4 -o model.png");
  folder.write("model.mtl", "newmtl skin\nmap_Kd model.png\n");
  folder.write("model.obj",
               "mtllib model.mtl\nusemtl skin\nv 0 0 0\nv 1 0 0\nv 0 1 0\nvt 0 0\nf 1/1 2/1 3/1\n");
  EXPECT_TRUE(refuses("weft render model.obj --size 8x8 -o model.png", 2, "an input refers to"));
}

TEST_F(Refusals, NamesCannotSteerTheTerminal) {
  EXPECT_TRUE(refuses("weft info 'a\x1b[2Jb.nrrd'", 1, "a\\x1b[2Jb.nrrd"));
}

}  // namespace
}  // namespace weft::test
