#include "support/kernels.hpp"
#include "support/scenes.hpp"
#include "support/shaders.hpp"

#include <fmt/format.h>
#include <gmock/gmock.h>

namespace isolume::test {
namespace {

using testing::HasSubstr;

float value_of(const std::string& definitions, const std::string& expression,
               const glsl::LoadOptions& options = {}) {
    return distance_at(
        subject_of(definitions + "\nfloat map(vec3 p) { return float(" + expression + "); }", 0, "", options),
        {});
}

std::string refusal(const std::string& source) {
    return error_of([&] { subject_of(source); });
}

std::string repeated(const std::string& text, int count) {
    std::string all;
    for (int i = 0; i < count; ++i)
        all += text;
    return all;
}

TEST(Preprocessor, ExpandsMacrosAsCDoes) {
    EXPECT_EQ(value_of("#define A 1 + 2\n#define TWICE(x) x * x", "TWICE(A)"), 5);
    EXPECT_EQ(value_of("#define F(a, b) (a - b)\n#define G F", "G(F(9, max(1, 2)),\n 3)"), 4);
    EXPECT_EQ(value_of("float x = 2.0;\n#define x (x + 1.0)\n#define ID(v) v", "ID(ID(x))"), 3);
    EXPECT_EQ(
        value_of("float ab = 7.0, b = 2.0;\n#define JOIN(l, r) l##r\n#define a 1", "JOIN(a, b) + JOIN(, b)"),
        9);
    EXPECT_EQ(value_of("float F = 4.0;\n#define F() 1.0\n#define P (2)", "F + F() + P"), 7);
    EXPECT_EQ(value_of("#define A 1 /* two\nlines */ + \\\n 2\n#define B 1\n#define B 5", "A + B"), 8);
    EXPECT_EQ(value_of("#define N -", "1 N-1"), 2);
}

TEST(Preprocessor, ChoosesByConditions) {
    for (const std::string condition :
         {"1 + 2 * 3 == 7", "-7 / 2 == -3 && -7 % 2 == -1", "(1 << 4 | 3) == 0x13", "!defined B && defined(A)",
          "UNKNOWN == 0", "A >= 2 || 1 / 0", "010 == 8", "~0 < 0"})
        EXPECT_EQ(
            value_of(
                fmt::format(
                    "#define A 2\n#if !({0})\n#error no\n#elif {0}\n#define R 1\n#else\n#if (\n#endif\n#endif",
                    condition),
                "R"),
            1)
            << condition;
    EXPECT_EQ(value_of("#ifdef GL_ES\n#define R __VERSION__\n#endif", "R"), 300);
    EXPECT_EQ(value_of("#version 330\n#ifndef GL_ES\n#define R __VERSION__\n#endif", "R"), 330);
}

TEST(Preprocessor, JoinsCommentLinesOnlyWhereTheHostDoes) {
    EXPECT_EQ(value_of("float x = 1.0 // \\\n + 1.0\n;", "x"), 1);
    EXPECT_EQ(value_of("float x = 1.0 // \x94\\\n + 1.0\n;", "x"), 2);
    EXPECT_EQ(value_of("float x = 1.0 // \\\n + 1.0\n; void main() { gl_FragColor = vec4(x); }", "x"), 2);
    EXPECT_EQ(value_of("float\xC2\xA0x =\xE3\x80\x80 3.0;", "x"), 3);
}

TEST(Preprocessor, ConstantsAndDefinesAreParameters) {
    const std::string definitions = R"(
        #define COUNT 2
        #if COUNT > 2
        #define SIZE (-0.5)
        #else
        #define SIZE 4.
        #endif
        #define SUM 1 + 1
        const float weights[COUNT + 1] = float[](1, 2, 3
        #if COUNT > 2
            , 4
        #endif
        );
        const highp vec2 pair = vec2(1, -2), derived = 2.0 * pair;
        const bool on = true;)";
    const std::string expression = "weights[COUNT] * SIZE + derived.y + float(on)";
    EXPECT_EQ(value_of(definitions, expression), 9);
    EXPECT_EQ(value_of(definitions, expression, {.settings = {{"COUNT", {3}}, {"pair", {0, 10}}, {"on", {0}}}}),
              18);
    std::vector<std::string> listed;
    for (const glsl::Parameter& parameter : glsl::compile_shader(definitions, "a.glsl", {}).parameters)
        listed.push_back(parameter.type + " " + parameter.name);
    EXPECT_THAT(listed, testing::ElementsAre("int COUNT", "float SIZE", "vec2 pair", "bool on"));
}

TEST(Preprocessor, IncludesStayInTheirFolders) {
    const Folder folder;
    std::filesystem::create_directories(folder / "pröject/parts");
    std::filesystem::create_directories(folder / "pröject2");
    const auto outside = folder.write("pröject2/secret.glsl", "float secret = 5.0;");
    std::filesystem::create_symlink(outside, folder / "pröject/link.glsl");
    folder.write("pröject/parts/a.glsl", "#pragma once\n#include \"../b.glsl\"\nfloat a = b + 1.0;");
    folder.write("pröject/b.glsl", "#pragma once\n#include \"parts\\a.glsl\"\nfloat b = 1.0;");
    folder.write("pröject/broken.glsl", "\n  flaot x;");
    folder.write("pröject/self.glsl", "#include \"self.glsl\"");
    const auto load = [&](const std::string& name, const glsl::LoadOptions& options = {}) {
        return error_of([&] {
            glsl::load_shader(folder.write("pröject/MAIN.GLSL", fmt::format("\n#include \"{}\"\n", name)),
                              options);
        });
    };
    EXPECT_EQ(load("parts/a.glsl"), "no error");
    EXPECT_EQ(load("isolume.glsl"), "no error");
    EXPECT_THAT(load("broken.glsl"), HasSubstr("broken.glsl:2:"));
    EXPECT_THAT(load("gone.glsl"), HasSubstr("MAIN.GLSL:2:10: there is no file 'gone.glsl'"));
    EXPECT_THAT(load("self.glsl"), HasSubstr("limit of 32"));
    for (const std::string& name :
         std::vector<std::string>{"../pröject2/secret.glsl", "../pröject2/gone.glsl", "link.glsl", outside})
        EXPECT_THAT(load(name), HasSubstr("outside the shader's folder")) << name;
    EXPECT_EQ(load("secret.glsl", {.include_folders = {folder / "pröject2"}}), "no error");
}

TEST(Preprocessor, RefusesWhatWouldGrowWithoutBound) {
    std::string macros = "#define M0 x\n";
    std::string structs = "struct S0 { float x; };\n";
    for (int i = 1; i < 50; ++i) {
        macros += fmt::format("#define M{0} M{1} M{1}\n", i, i - 1);
        structs += fmt::format("struct S{} {{ S{} a, b; }};\n", i, i - 1);
    }
    for (const std::string& source :
         {macros + "M49", structs, "#define F(x) x\n" + repeated("F(", 300) + repeated(")", 300),
          "float x = " + repeated("(", 1000) + "1.0;",
          "void f() { float x; x = x" + repeated("+x", 20'000) + "; }",
          "void f() { float x; (x" + repeated(",x", 20'000) + "); }",
          "#if " + repeated("!", 1000) + "0\n#endif"})
        EXPECT_THAT(refusal(source), HasSubstr("limit")) << source.substr(0, 40);
}

TEST(Preprocessor, ErrorsSayWhereAndWhy) {
    EXPECT_THAT(refusal("\n #if 1\nfloat x;"), HasSubstr("a.glsl:2:3: this has no '#endif'"));
    EXPECT_THAT(refusal("float x; /* "), HasSubstr("a.glsl:1:10: this comment never ends"));
    EXPECT_THAT(refusal("#define F(a) a\nfloat x = F(1, 2);"), HasSubstr("a.glsl:2:11: the macro 'F' takes 1"));
    EXPECT_THAT(refusal("#define F(a) lenght(a)\nfloat x =\n  F(1.0);"), HasSubstr("a.glsl:3:3: 'lenght'"));
    EXPECT_THAT(refusal("float é;"), HasSubstr("a.glsl:1:7:"));
    EXPECT_THAT(refusal("#inclde \"a\""), HasSubstr("unknown directive"));
}

// Whatever the damage, a shader loads or is refused with a message. The sanitizers watch the rest.
TEST(Preprocessor, SurvivesDamagedText) {
    const std::vector<std::pair<std::string, std::string>> seeds{
        {"a.glsl", shadertoy("#define N 3\n#define F(a,b) a##b\n#if N>2&&defined(F)\nconst vec2 "
                             "c=vec2(1,-2),d=c;\n#else\n#endif\nstruct S{float length,b;};/* c */float "
                             "map(vec3 p){float s,k;return length(p)-F(1,.)+s;}// \\\n",
                             "for (int i; i < N; i++) run += map(eye + ray * run);")},
        {"a.frag", "#include \"DE-Raytracer.frag\"\n#group G\nuniform vec2 A; "
                   "slider[(0,0),(1,-1),(2,2)]\nuniform vec4 C; color[0,1,2,1,1,1]\nfloat DE(vec3 p){return "
                   "length(p)-A.x;}\n#preset Default\nA = 1,2\nEye = 0,0,3\n#endpreset"},
        {"a.json",
         R"({"Shader":{"renderpass":[{"type":"image","name":"I","code":"float map(vec3 p){return p.x;}","inputs":[{"channel":0,"id":1,"ctype":"buffer","sampler":{"wrap":"clamp"}}],"outputs":[]}]}})"}};
    const std::vector<std::string> splinters{
        "#",  "\n", "(",  ")",        "{",    "}",      "[",       "]",        ",",     ";", "=",
        "\"", "\\", "##", "#define ", "#if ", "const ", "struct ", "uniform ", "1e999", "-", "\xff"};
    Random random(4);
    int loaded = 0;
    const char* rounds = std::getenv("ISOLUME_FUZZ_ROUNDS"); // NOLINT(concurrency-mt-unsafe)
    for (int round = 0; round < (rounds != nullptr ? std::stoi(rounds) : 600); ++round) {
        auto [name, text] = seeds[round % seeds.size()];
        for (size_t edits = 1 + random.below(3); edits > 0 && !text.empty(); --edits) {
            const size_t at = random.below(text.size());
            const size_t kind = random.below(8);
            text.replace(at, kind == 0 ? text.size() : random.below(6),
                         kind < 3   ? ""
                         : kind < 5 ? text.substr(random.below(text.size()), random.below(20))
                                    : splinters[random.below(splinters.size())]);
        }
        const std::string outcome = error_of([&] {
            find_subject(glsl::compile_shader(text, name, {}), "", {16, 9, 0, 0}, [](const ir::Function&) {});
        });
        loaded += outcome == "no error" ? 1 : 0;
        EXPECT_THAT(outcome, testing::AnyOf("no error", testing::StartsWith(name))) << text;
    }
    EXPECT_GT(loaded, 10);
}

} // namespace
} // namespace isolume::test
