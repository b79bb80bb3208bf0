#include "foam_reader/expectations.h"

namespace weft::test {
namespace {

CaseFiles hand_written(const std::string& text, const char* type = "volScalarField") {
  CaseFiles files = case_of(FoamBox({2, 1, 1}), {}, {});
  files["0/T"] = FoamStyle().header(type) + text;
  return files;
}

/// The last component in the last cell, and on the inlet, the outlet and the walls.
std::string values_in(const CaseFiles& files) {
  const auto shares = read_shares(*WrittenCase(files).source, 0, 1);
  const auto& [cells, faces] = shares[0].fields.at("T");
  const auto last = [](const Field& field, int item) {
    return field.as<float>()[(item + 1) * field.info.components - 1];
  };
  return fmt::format("{} {} {} {}", last(cells, 1), last(faces, 0), last(faces, 1), last(faces, 2));
}

std::string values_of(const std::string& text, const char* type = "volScalarField") {
  return values_in(hand_written(text, type));
}

std::string inner_value(const std::string& text) {
  const std::string values = values_of(text + " boundaryField {}");
  return values.substr(0, values.find(' '));
}

TEST(FoamDictionary, ReadsEveryFormOfValues) {
  for (const char* value :
       {"uniform 5", "5", "uniform +5.0e0", "nonuniform List<scalar> 2{5}", "nonuniform 2(1 5)",
        "nonuniform List<scalar> (1 /* 2 */ +5)", "nonuniform List<scalar> 2(nan 5)"})
    EXPECT_EQ(inner_value(fmt::format("internalField {};", value)), "5") << value;
  EXPECT_EQ(values_of("internalField nonuniform List<vector> 2{(1 2 3)}; boundaryField {"
                      "inlet { type uniformFixedValue; uniformValue constant (0 0 4); }"
                      "outlet { type uniformFixedValue; uniformValue table ((0 (1 1 1))); }"
                      "walls { type noSlip; value uniform (9 9 9); } }",
                      "volVectorField"),
            "3 4 nan 0");
  EXPECT_EQ(
      values_of("internalField uniform (1 2 3 4 5 6); boundaryField {}", "volSymmTensorField"),
      "6 nan nan nan");
  EXPECT_EQ(values_of("value nonuniform List<sphericalTensor> 2((1) (2));",
                      "volSphericalTensorField::Internal"),
            "2 nan nan nan");
}

TEST(FoamDictionary, PrefersNamesToGroupsToLaterPatterns) {
  EXPECT_EQ(values_of(R"-(internalField uniform 1; boundaryField {
      inlet { value uniform 2; }  wall { value uniform 3; }  solid { value uniform 4; }
      ".*" { value uniform 5; }  "(?i)(IN|OUT)let" { value $internalField; }  "let" { value uniform 7; } })-"),
            "1 2 1 4");
}

TEST(FoamDictionary, KeepsPatternsFromConstraintPatches) {
  CaseFiles files = hand_written(R"(internalField uniform 1; boundaryField {
      #includeEtc "caseDicts/setConstraintTypes"
      ".*" { type fixedValue; value uniform 2; }
      outlet { type zeroGradient; value uniform 3; } })");
  std::string& boundary = files["constant/polyMesh/boundary"];
  boundary = replaced(boundary, "type patch;", "type wedge;");
  EXPECT_EQ(values_in(files), "1 nan nan 2");
}

TEST(FoamDictionary, FindsMacrosInEveryScope) {
  const std::string known = "x 1; a { x 2; b { x 3; } } alpha.water 4; name a; ";
  const std::pair<const char*, const char*> cases[]{
      {"$x", "9"},           {"$.x", "9"},         {"$..x", "8"},   {"$../x", "8"},
      {"$:x", "1"},          {"$!a/x", "2"},       {"$a.b.x", "3"}, {"${/a/b/x}", "3"},
      {"$alpha.water", "4"}, {"${${name}.x}", "2"}};
  for (const auto& [macro, value] : cases)
    EXPECT_EQ(
        inner_value(fmt::format("{} c {{ x 8; d {{ x 9; y {}; }} }} internalField uniform $c.d.y;",
                                known, macro)),
        value)
        << macro;
  EXPECT_EQ(
      values_of("hot { value uniform 2; } end outlet; internalField uniform 1; boundaryField {"
                "inlet { $hot; } $end { $inlet; value uniform 3; } walls $hot; }"),
      "1 2 3 2");
}

TEST(FoamDictionary, FollowsIncludesAndConditions) {
  CaseFiles files = hand_written(R"(#include "include/initial"
      #sinclude "absent"
      #inputMode merge
      #default t 100;
      internalField uniform $t;
      boundaryField {
        #include "<constant>/inlet"
        #ifeq $t 1.0
          outlet { value uniform 3; }
        #else
          outlet { value uniform 30; }
        #endif
        #if off
          #if on
          #endif
        #elif $t
          walls { value uniform 4; }
        #endif
        solid { value uniform 40; } }
      #remove (t))");
  files["0/include/initial"] = "#include \"$FOAM_CASE/system/t\"";
  files["system/t"] = "t 1;";
  files["constant/inlet"] = FoamStyle().header("dictionary") + "inlet { value uniform 2; }";
  EXPECT_EQ(values_in(files), "1 2 3 4");
}

TEST(FoamDictionary, NeverRunsCode) {
  EXPECT_EQ(
      values_of(R"(dimensions [kg/(m s)]; x #calc "1 + 2"; internalField uniform 1; boundaryField {
      inlet { value #codeStream { code #{ if (a) { os << '"'; #}; }; }
      outlet { value uniform $x; omega ${{ 2*pi() }}; r #eval{ a*(1 + $x) }; }
      walls { type codedFixedValue; code #{ }}; #}; value uniform 2; } })"),
      "1 nan nan 2");
  EXPECT_TRUE(
      mentions(error_reading(hand_written("\ninternalField uniform #calc \"1\"; boundaryField {}")),
               "0/T, line 10: this value is code ('#calc'), which weft never runs"));
}

TEST(FoamDictionary, SaysWhatIsWrong) {
  std::string doubling = "a x x;";
  for (int i = 0; i < 40; ++i) doubling += "a $a $a;";
  const std::pair<std::string, const char*> cases[]{
      {"internalField uniform $t; boundaryField {}", "line 9: '$t' is not defined"},
      {"internalField uniform (1 2 3); boundaryField {}", "'uniform' and 1 number"},
      {"internalField uniform hot; boundaryField {}", "expected a number, but found 'hot'"},
      {"boundaryField { inlet { type slip } }", "expected ';', but found '}'"},
      {"#include \"nowhere\"", "the included file 'nowhere' is missing"},
      {"#include \"T\"", "nested too deeply"},
      {doubling, "expand to too much"}};
  for (const auto& [text, message] : cases)
    EXPECT_TRUE(mentions(error_reading(hand_written(text)), message));
}

}  // namespace
}  // namespace weft::test
