#include "image/reading.hpp"

#include "base/error.hpp"
#include "base/files.hpp"

#include <Iex.h>
#include <ImfChannelList.h>
#include <ImfFrameBuffer.h>
#include <ImfHeader.h>
#include <ImfInputFile.h>
#include <ImfStdIO.h>
#include <fmt/format.h>
#include <stb_image.h>

#include <algorithm>
#include <cmath>
#include <memory>
#include <tuple>
#include <utility>

namespace isolume::image {
namespace {

constexpr size_t max_file_size = size_t{256} << 20;
constexpr size_t max_sky_file_size = (size_t{1} << 31) - 1;

struct Size {
    int64_t width, height;
};
constexpr Size max_texture{8192, 8192}, max_sky{16384, 8192};

void check_size(const std::string& name, Size size, Size limit) {
    if (size.width > limit.width || size.height > limit.height)
        throw Error({name}, fmt::format("the picture has {}x{} pixels, which is larger than the limit of {}x{}",
                                        size.width, size.height, limit.width, limit.height));
}

/// stb takes what is missing from a file to be zeros, so its reads are watched.
struct Source {
    std::string_view content;
    size_t place = 0;
    bool is_cut_short = false;

    static int read(void* self, char* out, int wanted) {
        Source& source = *static_cast<Source*>(self);
        const size_t start = std::exchange(source.place, source.place + wanted);
        const size_t got = source.content.substr(std::min(start, source.content.size())).copy(out, wanted);
        // stb fills a buffer of this size, and guesses the format from the first filling, which must be whole.
        constexpr int filling = 128;
        source.is_cut_short |= got == 0 || (wanted != filling && std::cmp_less(got, wanted));
        std::fill(out + got, out + wanted, 0);
        return start == 0 ? wanted : static_cast<int>(got);
    }
    static void skip(void* self, int count) { static_cast<Source*>(self)->place += count; }
    static int has_ended(void* self) {
        return static_cast<Source*>(self)->place >= static_cast<Source*>(self)->content.size() ? 1 : 0;
    }
};

template <class Value, class Load>
Rgba<Value> decode(std::string_view content, const std::string& name, Size limit, int channels, Load load) {
    int width = 0;
    int height = 0;
    if (stbi_info_from_memory(reinterpret_cast<const stbi_uc*>(content.data()),
                              static_cast<int>(content.size()), &width, &height, nullptr) != 0)
        check_size(name, {width, height}, limit);
    Source source{content};
    const stbi_io_callbacks callbacks{Source::read, Source::skip, Source::has_ended};
    auto* loaded = load(&callbacks, &source, &width, &height, nullptr, channels);
    const std::unique_ptr<void, decltype(&stbi_image_free)> owner(loaded, stbi_image_free);
    if (loaded == nullptr || width <= 0 || height <= 0 || source.is_cut_short)
        throw Error({name},
                    fmt::format("cannot read the picture: {}", source.is_cut_short ? "the file is cut short"
                                                               : loaded != nullptr ? "it is empty"
                                                                                   : stbi_failure_reason()));
    return {static_cast<uint32_t>(width),
            static_cast<uint32_t>(height),
            {loaded, loaded + ptrdiff_t{channels} * width * height}};
}

Image decode_exr(std::string content, const std::string& name) {
    Imf::StdISStream stream;
    stream.str(std::exchange(content, {}));
    Imf::InputFile file(stream);
    const Imath::Box2i window = file.header().dataWindow();
    check_size(name, {int64_t{window.max.x} - window.min.x + 1, int64_t{window.max.y} - window.min.y + 1},
               max_sky);
    Image image(window.size().x + 1, window.size().y + 1, Content::Radiance);
    const Imf::ChannelList& channels = file.header().channels();
    const std::string prefix = channels.findChannel("R") != nullptr ? "" : "ViewLayer.Combined.";
    Imf::FrameBuffer pixels;
    for (size_t channel = 0; channel < 3; ++channel) {
        const std::string letter = prefix + "RGB"[channel];
        if (channels.findChannel(letter) == nullptr)
            throw Error({name}, "cannot read the picture: it has no R, G and B channels");
        pixels.insert(letter, Imf::Slice::Make(Imf::FLOAT, &image.values[channel], window, 3 * sizeof(float),
                                               sizeof(float) * image.row_size()));
    }
    file.setFrameBuffer(pixels);
    file.readPixels(window.min.y, window.max.y);
    return image;
}

} // namespace

Rgba<float> read_image(const std::filesystem::path& path) {
    Rgba image =
        decode<float>(read_file(path, max_file_size), path, max_texture, 4, stbi_load_16_from_callbacks);
    for (float& value : image.values)
        value /= 0xffff;
    return image;
}

Rgba<uint8_t> decode_bytes(std::string_view content, const std::string& name) {
    return decode<uint8_t>(content, name, max_texture, 4, stbi_load_from_callbacks);
}

Rgba<uint8_t> read_bytes(const std::filesystem::path& path) {
    return decode_bytes(read_file(path, max_file_size), path);
}

Image read_radiance(const std::filesystem::path& path) {
    Image image;
    try {
        if (lower_case_extension(path) == ".exr") {
            image = decode_exr(read_file(path, max_sky_file_size), path);
        } else {
            Rgba rgb =
                decode<float>(read_file(path, max_sky_file_size), path, max_sky, 3, stbi_loadf_from_callbacks);
            std::tie(image.width, image.height, image.values) =
                std::tuple(rgb.width, rgb.height, std::move(rgb.values));
        }
    } catch (const Iex::BaseExc& problem) {
        throw Error({path.string()}, fmt::format("the EXR file is damaged or cut short: {}", problem.what()));
    }
    // A sun that was too bright for a half float is infinite.
    for (float& value : image.values)
        value = std::isinf(value) && value > 0 ? 65504 : std::min(std::fmax(value, 0.0F), 1e20F);
    return image;
}

} // namespace isolume::image
