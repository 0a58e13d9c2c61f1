// The program, as its users run it.
#include "support/command_line.hpp"

#include <nlohmann/json.hpp>

namespace isolume::test {
namespace {

using testing::HasSubstr;
namespace fs = std::filesystem;

TEST_F(CommandLine, RendersABareShaderToAPictureOfItsName) {
    ASSERT_EQ(run("$isolume render 'my ball.glsl' --size 32x20 --spp 2"), 0) << output;
    EXPECT_THAT(output, testing::ContainsRegex("^my ball.png: 32x20 at 2 spp in .* M paths/s on CPU"));
    EXPECT_TRUE(fs::exists(folder / "my ball.png"));
    ASSERT_EQ(run("$isolume render -o a.exr -o b.pfm --set params.size=1 'my ball.glsl' --size 8x8 --mode "
                  "depth --function ball"),
              0)
        << output;
    EXPECT_TRUE(fs::exists(folder / "a.exr") && fs::exists(folder / "b.pfm"));
}

TEST_F(CommandLine, TellsAWrongCommandLineFromAFailedJob) {
    for (const char* wrong : {"", "paint", "render", "render a --size 10", "render a --size 900000x900000",
                              "render a --spp 0", "render a --mode x", "render a -o a.jpg", "render a --set x",
                              "render a --time nan", "render a --step-factor 0.5"})
        EXPECT_EQ(run(fmt::format("$isolume {}", wrong)), 2) << wrong;
    EXPECT_EQ(run("$isolume render gone.glsl"), 1);
    EXPECT_THAT(output, HasSubstr("gone.glsl: there is no such file"));
    EXPECT_EQ(run("$isolume --help"), 0);
}

TEST_F(CommandLine, ChecksTheOutputBeforeAnyWork) {
    EXPECT_EQ(run("$isolume render 'my ball.glsl' --spp 10000000 -o nowhere/a.png"), 1);
    EXPECT_THAT(output, HasSubstr("nowhere/a.png: cannot write"));
    EXPECT_FALSE(fs::exists(folder / "cache"));
}

TEST_F(CommandLine, ProcessesShareOneCache) {
    ASSERT_EQ(run("for n in 1 2 3; do $isolume render 'my ball.glsl' --size 16x16 -o $n.pfm & done; wait; cmp "
                  "1.pfm 2.pfm && cmp 1.pfm 3.pfm"),
              0)
        << output;
    ASSERT_EQ(run("$isolume render 'my ball.glsl' --size 16x16"), 0);
    EXPECT_THAT(output, testing::Not(HasSubstr("compiled")));
}

TEST_F(CommandLine, InspectSaysWhatWasUnderstood) {
    ASSERT_EQ(run("$isolume inspect 'my ball.glsl'"), 0) << output;
    EXPECT_THAT(output, testing::AllOf(HasSubstr("float size = 2"), HasSubstr("proven")));
    ASSERT_EQ(run("$isolume inspect 'my ball.glsl' --json --function ball --set params.size=3"), 0) << output;
    const nlohmann::json field = nlohmann::json::parse(output)["fields"][0];
    EXPECT_EQ(field["function"], "ball");
    EXPECT_EQ(field["parameters"][0]["value"], 3);
    EXPECT_NEAR(field["bounds"][1][0].get<double>(), 3.1, 0.1);
    ASSERT_EQ(run("$isolume inspect '" ISOLUME_SOURCE_DIR "/examples/mandelbox.toml'"), 0) << output;
    EXPECT_THAT(output, HasSubstr("measured"));
}

TEST(Examples, AllRenderCleanly) {
    int count = 0;
    for (const fs::directory_entry& entry : fs::directory_iterator(ISOLUME_SOURCE_DIR "/examples")) {
        if (entry.path().extension() != ".toml")
            continue;
        const Still still =
            render_still(scene::load_scene(entry, {"render.size=[48,27]", "render.spp=2"}), {}, {.cache = {}});
        EXPECT_GT(std::ranges::max(still.image.values) - std::ranges::min(still.image.values), 0.05) << entry;
        EXPECT_EQ(still.nan_samples + still.warnings.size(), 0) << entry;
        ++count;
    }
    EXPECT_GE(count, 12);
}

} // namespace
} // namespace isolume::test
