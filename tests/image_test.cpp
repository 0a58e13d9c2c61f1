#include "base/files.hpp"
#include "image/formats.hpp"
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
    EXPECT_THAT(to_display(sample, {.exposure = 1}), ElementsAre(188, 118, 25, 255, 0, 7));
    EXPECT_THAT(to_display(sample, {.encoding = image::Encoding::Raw}), ElementsAre(64, 23, 1, 255, 0, 0));
    // Only the lit pixel counts, and it becomes 0.18.
    EXPECT_THAT(to_display(column(Content::Radiance, {7, 7, 7, 0, 0, 0}), {.exposure = std::nullopt}),
                ElementsAre(118, 118, 118, 0, 0, 0));
    EXPECT_THAT(to_display(column(Content::Normal, {0, 1, 0, 0, 0, 0}), {.exposure = 3}),
                ElementsAre(128, 255, 128, 0, 0, 0));
    EXPECT_THAT(to_display(column(Content::Depth, {2, 9, std::numeric_limits<float>::infinity()}), {}),
                ElementsAre(255, 255, 255, 38, 38, 38, 0, 0, 0));
}

TEST(Formats, PngAndPpmHoldTheDisplayedBytes) {
    const Folder folder;
    const std::vector<uint8_t> expected = to_display(sample, {});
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
