#include "base/files.hpp"
#include "image/formats.hpp"
#include "image/reading.hpp"
#include "support/scenes.hpp"

#include <OpenEXR/ImfFrameBuffer.h>
#include <OpenEXR/ImfHeader.h>
#include <OpenEXR/ImfInputFile.h>
#include <gmock/gmock.h>
#include <png.h>

#include <cstring>
#include <fstream>

namespace isolume::test {
namespace {

using image::Content;
using image::Image;
using testing::ElementsAre;
namespace fs = std::filesystem;

/// One pixel wide.
Image column(Content content, const std::vector<float>& values) {
    Image image(1, static_cast<uint32_t>(values.size() / Image(1, 1, content).channels()), content);
    image.values = values;
    return image;
}

const Image sample = column(Content::Radiance, {0.25F, 0.09F, 0.005F, 1e10F, 0, 0.001F});

TEST(Display, ExposesAndEncodes) {
    EXPECT_THAT(to_display(sample, {.exposure = 1, .dithers = false}), ElementsAre(188, 118, 25, 255, 0, 7));
    EXPECT_THAT(to_display(sample, {.encoding = image::Encoding::Raw, .dithers = false}),
                ElementsAre(64, 23, 1, 255, 0, 0));
    // Only the lit pixel counts, and it becomes 0.18.
    EXPECT_THAT(
        to_display(column(Content::Radiance, {7, 7, 7, 0, 0, 0}), {.exposure = std::nullopt, .dithers = false}),
        ElementsAre(118, 118, 118, 0, 0, 0));
    EXPECT_THAT(to_display(column(Content::Normal, {0, 1, 0, 0, 0, 0}), {.exposure = 3}),
                ElementsAre(128, 255, 128, 0, 0, 0));
    EXPECT_THAT(to_display(column(Content::Depth, {2, 9, std::numeric_limits<float>::infinity()}), {}),
                ElementsAre(255, 255, 255, 38, 38, 38, 0, 0, 0));
}

TEST(Display, DitheringKeepsTheMeanAndBlackAndWhite) {
    Image flat(64, 64, Content::Radiance);
    for (size_t i = 0; i < flat.values.size(); ++i)
        flat.values[i] = std::array{0.0F, 100.3F / 255, 1.0F}[i % 3];
    const std::vector<uint16_t> levels = to_display(flat, {.encoding = image::Encoding::Raw});
    flat.values.assign(levels.begin(), levels.end());
    EXPECT_THAT(mean_color(flat), ElementsAre(0, testing::DoubleNear(100.3, 0.01), 255));
}

TEST(Display, FilmicKeepsMidGreyAndFadesToWhiteWithoutClipping) {
    const auto shown = [](float red, float green) {
        return to_display(column(Content::Radiance, {red, green, green}),
                          {.encoding = image::Encoding::Filmic, .bits = 16});
    };
    EXPECT_NEAR(shown(0.18F, 0.18F)[0], 117.65 * 257, 5);
    for (int stop = -8; stop < 8; ++stop)
        EXPECT_LT(shown(std::exp2f(stop), std::exp2f(stop))[0],
                  shown(std::exp2f(stop + 1.0F), std::exp2f(stop + 1.0F))[0]);
    EXPECT_LT(shown(0.5F, 0)[1], 0.15 * 0xffff);
    EXPECT_GT(shown(500, 0)[1], 0.98 * 0xffff);
}

TEST(Formats, PngHoldsSixteenBitsAndAStraightAlpha) {
    const Folder folder;
    write_image(folder / "a.png", column(Content::Radiance, {0.1F, 0.2F, 0.0001F}),
                {.encoding = image::Encoding::Raw, .bits = 16}, {.alpha = column(Content::Alpha, {0.25F})});
    EXPECT_THAT(image::read_image(folder / "a.png").values,
                testing::Pointwise(testing::FloatNear(1e-5F), {0.4F, 0.8F, 0.0004F, 0.25F}));
}

TEST(Formats, PngAndPpmHoldTheDisplayedBytes) {
    const Folder folder;
    const std::vector<uint8_t> expected(std::from_range, to_display(sample, {}));
    write_image(folder / "a.ppm", sample, {});
    EXPECT_EQ(read_file(folder / "a.ppm", 100),
              "P6\n1 2\n255\n" + std::string(expected.begin(), expected.end()));
    write_image(folder / "a.PNG", sample, {});
    png_image png{.version = PNG_IMAGE_VERSION};
    ASSERT_NE(png_image_begin_read_from_file(&png, (folder / "a.PNG").c_str()), 0);
    std::vector<uint8_t> found(PNG_IMAGE_SIZE(png));
    ASSERT_NE(png_image_finish_read(&png, nullptr, found.data(), 0, nullptr), 0);
    EXPECT_EQ(found, expected);
}

TEST(Formats, PfmAndExrHoldTheFloatsUntouched) {
    const Folder folder;
    write_image(folder / "a.pfm", sample, {.exposure = 5});
    const std::string bytes = read_file(folder / "a.pfm", 100);
    ASSERT_EQ(bytes.substr(0, bytes.size() - 24), "PF\n1 2\n-1.0\n");
    std::vector<float> found(6);
    std::memcpy(found.data(), &bytes[bytes.size() - 24], 24);
    EXPECT_THAT(found, ElementsAre(1e10F, 0, 0.001F, 0.25F, 0.09F, 0.005F));

    write_image(folder / "a.exr", sample, {.exposure = 5});
    Imf::InputFile file((folder / "a.exr").c_str());
    Imf::FrameBuffer pixels;
    for (size_t channel = 0; const char* name : {"R", "G", "B"})
        pixels.insert(name,
                      Imf::Slice::Make(Imf::FLOAT, &found[channel++], file.header().dataWindow(), 12, 12));
    file.setFrameBuffer(pixels);
    file.readPixels(0, 1);
    EXPECT_EQ(found, sample.values);
}

TEST(Files, AWriteThatFailsLeavesTheOldFileAndNoOther) {
    const Folder folder;
    const fs::path path = folder.write("a.png", "old");
    check_writable(path);
    EXPECT_THAT(error_of([&] {
                    write_atomically(path, Durability::Durable,
                                     [](std::ofstream& file) { (file << "new").setstate(std::ios::badbit); });
                }),
                testing::HasSubstr("cannot write"));
    EXPECT_EQ(read_file(path, 100), "old");
    EXPECT_EQ(std::distance(fs::directory_iterator(folder / ""), {}), 1);
}

TEST(Files, WritingThroughALinkKeepsTheLinkAndThePermissions) {
    const Folder folder;
    fs::permissions(folder.write("real", "old"), fs::perms::owner_read | fs::perms::owner_write);
    fs::create_symlink("real", folder / "link");
    write_atomically(folder / "link", Durability::Volatile, [](std::ofstream& file) { file << "new"; });
    EXPECT_EQ(read_file(folder / "real", 100), "new");
    EXPECT_EQ(fs::status(folder / "real").permissions(), fs::perms::owner_read | fs::perms::owner_write);
}

} // namespace
} // namespace isolume::test
