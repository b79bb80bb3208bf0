// The first byte picks one file of a small valid OpenFOAM case. Whatever becomes of it is refused
// with an Error, or is read with every index in range and every array of the right length.

#include "foam_reader/reading.h"
#include "fuzz/edits.h"
#include "weft/error.h"

namespace weft::test {
namespace {

/// Each case is in a folder of its own.
CaseFiles foam_samples() {
  CaseFiles files;
  const FoamBox box({2, 1, 1});
  for (const auto& [folder, style] :
       {std::pair("text/", FoamStyle{}),
        {"binary/", {.binary = true}},
        {"early/", {.binary = true, .label_bytes = 8, .states_arch = false, .early = true}}}) {
    add_files(files, folder, case_of(box, style));
    add_files(files, folder + std::string("1/lagrangian/spray/"), cloud_files(style, !style.early));
  }
  add_files(files, "collated/",
            collated(subdomains_of({2, 1, 1}, 2, {.binary = true}), "processors2/"));
  files["text/1/T"] = FoamStyle().header("volScalarField") + R"(a { b 1; } #include "q"
      #if on internalField uniform ${a.b}; #else c #calc #{ 1 #}; #endif
      boundaryField { ".*let" { value $:internalField; } wall { $inlet; } #remove inlet })";
  return files;
}

}  // namespace
}  // namespace weft::test

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  using namespace weft;
  static const test::Scratch scratch;
  static const test::CaseFiles files = test::foam_samples();
  static const test::NamedSamples samples = [] {
    test::write_case(scratch, files);
    return test::NamedSamples(files.begin(), files.end());
  }();
  if (size == 0) return 0;
  const auto [name, bytes] = test::edited_sample(samples, {data, size});
  // An #include must not lead out of the scratch folder, also not through a macro.
  const std::size_t body = bytes.find("// * * //\n");
  const std::string_view text = std::string_view(bytes).substr(body == bytes.npos ? 0 : body + 10);
  if (bytes.find("nclude") != bytes.npos &&
      (text.find('/') != text.npos ||
       !bytes.starts_with(test::FoamStyle().header("volScalarField"))))
    return 0;
  scratch.write(name, bytes);
  try {
    const auto source = test::open_case(scratch.path(name.substr(0, name.find('/'))));
    void(source->is_complete(0));
    for (const int parts : {1, 2})
      for (const test::FoamShare& share : test::read_shares(*source, 0, parts))
        if (!share.is_consistent()) std::abort();
  } catch (const Error&) {  // NOLINT(bugprone-empty-catch): a refusal is a right answer
  }
  scratch.write(name, files.at(name));
  return 0;
}
