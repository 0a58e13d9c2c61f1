#include "image/formats.hpp"

#include "base/error.hpp"
#include "base/files.hpp"

#include <OpenEXR/ImfChannelList.h>
#include <OpenEXR/ImfFrameBuffer.h>
#include <OpenEXR/ImfHeader.h>
#include <OpenEXR/ImfOutputFile.h>
#include <OpenEXR/ImfStdIO.h>
#include <OpenEXR/ImfThreading.h>
#include <fmt/core.h>
#include <png.h>
#include <tbb/task_arena.h>

#include <bit>
#include <fstream>
#include <map>

namespace isolume::image {
namespace {

template <class T> void write_bytes(std::ofstream& file, const T* data, size_t count) {
    file.write(reinterpret_cast<const char*>(data), static_cast<std::streamsize>(count * sizeof(T)));
}

void write_ppm(std::ofstream& file, const Image& image, const Display& display) {
    const std::vector<uint8_t> bytes = to_display(image, display);
    file << fmt::format("P6\n{} {}\n255\n", image.width, image.height);
    write_bytes(file, bytes.data(), bytes.size());
}

void write_png(std::ofstream& file, const Image& image, const Display& display) {
    const std::vector<uint8_t> bytes = to_display(image, display);
    png_image png{.version = PNG_IMAGE_VERSION,
                  .width = image.width,
                  .height = image.height,
                  .format = PNG_FORMAT_RGB,
                  .flags = PNG_IMAGE_FLAG_FAST};
    png_alloc_size_t size = PNG_IMAGE_PNG_SIZE_MAX(png);
    std::vector<uint8_t> encoded(size);
    if (png_image_write_to_memory(&png, encoded.data(), &size, 0, bytes.data(), 0, nullptr) == 0)
        throw Error(fmt::format("cannot encode the PNG: {}", png.message));
    write_bytes(file, encoded.data(), size);
}

void write_pfm(std::ofstream& file, const Image& image, const Display& /*display*/) {
    file << fmt::format("P{}\n{} {}\n{}\n", image.channels() == 1 ? 'f' : 'F', image.width, image.height,
                        std::endian::native == std::endian::little ? "-1.0" : "1.0");
    for (uint32_t y = image.height; y-- > 0;)
        write_bytes(file, image.pixel(0, y), image.row_size());
}

void write_exr(std::ofstream& file, const Image& image, const Display& /*display*/) {
    Imf::Header header(static_cast<int>(image.width), static_cast<int>(image.height));
    Imf::FrameBuffer pixels;
    // A lone channel is Y, which every viewer shows as grey.
    const std::string_view names = image.channels() == 1 ? "Y" : "RGB";
    for (size_t channel = 0; channel < names.size(); ++channel) {
        const std::string name(1, names[channel]);
        header.channels().insert(name, Imf::Channel(Imf::FLOAT));
        pixels.insert(name, Imf::Slice::Make(Imf::FLOAT, &image.values[channel], header.dataWindow(),
                                             sizeof(float) * names.size(), sizeof(float) * image.row_size()));
    }
    Imf::setGlobalThreadCount(tbb::this_task_arena::max_concurrency());
    Imf::StdOFStream stream(file, "the EXR file");
    Imf::OutputFile output(stream, header);
    output.setFrameBuffer(pixels);
    output.writePixels(static_cast<int>(image.height));
}

auto writer_for(const std::filesystem::path& path) {
    static const std::map<std::string, decltype(&write_png)> writers{
        {".png", write_png}, {".ppm", write_ppm}, {".pfm", write_pfm}, {".exr", write_exr}};
    const auto found = writers.find(lower_case_extension(path));
    if (found == writers.end())
        throw Error({path.string()}, "unknown picture format: the name must end in .png, .ppm, .pfm or .exr");
    return found->second;
}

} // namespace

void check_format(const std::filesystem::path& path) { writer_for(path); }

void write_image(const std::filesystem::path& path, const Image& image, const Display& display) {
    write_atomically(path, Durability::Durable,
                     [&](std::ofstream& file) { writer_for(path)(file, image, display); });
}

} // namespace isolume::image
