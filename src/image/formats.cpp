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
#include <zlib.h>

#include <bit>
#include <fstream>
#include <map>
#include <memory>

namespace isolume::image {
namespace {

template <class T> void write_bytes(std::ofstream& file, const T* data, size_t count) {
    file.write(reinterpret_cast<const char*>(data), static_cast<std::streamsize>(count * sizeof(T)));
}

/// PNG and PPM both put the high byte first.
std::vector<uint8_t> display_bytes(const Image& image, const Display& display, const Image& alpha) {
    const std::vector<uint16_t> levels = to_display(image, display, alpha);
    if (display.bits == 8)
        return {levels.begin(), levels.end()};
    std::vector<uint8_t> bytes(2 * levels.size());
    for (size_t i = 0; i < bytes.size(); ++i)
        bytes[i] = static_cast<uint8_t>(levels[i / 2] >> (i % 2 == 0 ? 8 : 0));
    return bytes;
}

void write_ppm(std::ofstream& file, const Image& image, const Display& display, const Layers& /*layers*/) {
    const std::vector<uint8_t> bytes = display_bytes(image, display, {});
    file << fmt::format("P6\n{} {}\n{}\n", image.width, image.height, (1U << display.bits) - 1);
    write_bytes(file, bytes.data(), bytes.size());
}

/// libpng's simple interface takes 16 bits to be linear, so this uses the full one.
void write_png(std::ofstream& file, const Image& image, const Display& display, const Layers& layers) {
    const std::vector<uint8_t> bytes = display_bytes(image, display, layers.alpha);
    const auto refuse = [](png_structp, png_const_charp cause) {
        throw Error(fmt::format("cannot encode the PNG: {}", cause));
    };
    png_structp png = png_create_write_struct(PNG_LIBPNG_VER_STRING, nullptr, refuse, nullptr);
    png_infop info = png_create_info_struct(png);
    const auto destroy = [&](png_structp) { png_destroy_write_struct(&png, &info); };
    const std::unique_ptr<png_struct, decltype(destroy)> owner(png, destroy);
    const auto append = [](png_structp to, png_bytep data, size_t size) {
        write_bytes(*static_cast<std::ofstream*>(png_get_io_ptr(to)), data, size);
    };
    png_set_write_fn(png, &file, append, [](png_structp) {});
    png_set_IHDR(png, info, image.width, image.height, static_cast<int>(display.bits),
                 layers.alpha.empty() ? PNG_COLOR_TYPE_RGB : PNG_COLOR_TYPE_RGBA, PNG_INTERLACE_NONE,
                 PNG_COMPRESSION_TYPE_DEFAULT, PNG_FILTER_TYPE_DEFAULT);
    png_set_sRGB(png, info, PNG_sRGB_INTENT_PERCEPTUAL);
    // Noise has no long matches to look for.
    png_set_filter(png, 0, PNG_FILTER_SUB);
    png_set_compression_strategy(png, Z_RLE);
    png_write_info(png, info);
    for (uint32_t y = 0; y < image.height; ++y)
        png_write_row(png, &bytes[bytes.size() / image.height * y]);
    png_write_end(png, nullptr);
}

void write_pfm(std::ofstream& file, const Image& image, const Display& /*display*/, const Layers& /*layers*/) {
    file << fmt::format("P{}\n{} {}\n{}\n", image.channels() == 1 ? 'f' : 'F', image.width, image.height,
                        std::endian::native == std::endian::little ? "-1.0" : "1.0");
    for (uint32_t y = image.height; y-- > 0;)
        write_bytes(file, image.pixel(0, y), image.row_size());
}

void write_exr(std::ofstream& file, const Image& image, const Display& /*display*/, const Layers& layers) {
    Imf::Header header(static_cast<int>(image.width), static_cast<int>(image.height));
    Imf::FrameBuffer pixels;
    const auto add = [&](const Image& source, const std::string& prefix, std::string_view letters) {
        for (size_t channel = 0; channel < letters.size() && !source.empty(); ++channel) {
            const std::string name = prefix + letters[channel];
            header.channels().insert(name, Imf::Channel(Imf::FLOAT));
            pixels.insert(name,
                          Imf::Slice::Make(Imf::FLOAT, &source.values[channel], header.dataWindow(),
                                           sizeof(float) * letters.size(), sizeof(float) * source.row_size()));
        }
    };
    // The names are those of Cycles. A lone channel is Y, which every viewer shows as grey.
    const std::string combined = layers.depth.empty() ? "" : "ViewLayer.Combined.";
    add(image, combined, image.channels() == 1 ? "Y" : "RGB");
    Image opaque(image.width, layers.alpha.empty() && !combined.empty() ? image.height : 0, Content::Alpha);
    std::ranges::fill(opaque.values, 1);
    add(layers.alpha.empty() ? opaque : layers.alpha, combined, "A");
    add(layers.albedo, "ViewLayer.Denoising Albedo.", "RGB");
    add(layers.normal, "ViewLayer.Normal.", "XYZ");
    add(layers.depth, "ViewLayer.Depth.", "Z");
    add(layers.object, "ViewLayer.Object Index.", "X");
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

void write_image(const std::filesystem::path& path, const Image& image, const Display& display,
                 const Layers& layers) {
    write_atomically(path, Durability::Durable,
                     [&](std::ofstream& file) { writer_for(path)(file, image, display, layers); });
}

} // namespace isolume::image
