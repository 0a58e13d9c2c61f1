#include "image/reading.hpp"

#include "base/error.hpp"
#include "base/files.hpp"

#include <fmt/core.h>
#include <stb_image.h>

#include <memory>

namespace isolume::image {
namespace {

constexpr size_t max_file_size = size_t{256} << 20;
constexpr int max_side = 8192;

} // namespace

Rgba read_image(const std::filesystem::path& path) {
    const std::string file = read_file(path, max_file_size);
    const auto* bytes = reinterpret_cast<const stbi_uc*>(file.data());
    const auto size = static_cast<int>(file.size());
    int width = 0;
    int height = 0;
    if (stbi_info_from_memory(bytes, size, &width, &height, nullptr) != 0 && std::max(width, height) > max_side)
        throw Error({path.string()},
                    fmt::format("the picture is larger than the limit of {} pixels a side", max_side));
    const std::unique_ptr<uint16_t, decltype(&stbi_image_free)> pixels(
        stbi_load_16_from_memory(bytes, size, &width, &height, nullptr, 4), stbi_image_free);
    if (!pixels || width == 0 || height == 0)
        throw Error({path.string()},
                    fmt::format("cannot read the picture: {}", pixels ? "it is empty" : stbi_failure_reason()));
    Rgba image{static_cast<uint32_t>(width), static_cast<uint32_t>(height)};
    image.values.assign(pixels.get(), pixels.get() + size_t{4} * width * height);
    for (float& value : image.values)
        value /= 0xffff;
    return image;
}

} // namespace isolume::image
