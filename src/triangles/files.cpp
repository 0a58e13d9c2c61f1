#include "triangles/files.hpp"

#include "base/files.hpp"

#include <assimp/MemoryIOWrapper.h>

#include <algorithm>

namespace isolume::triangles {
namespace {

constexpr size_t max_file_size = size_t{2} << 30;

/// Assimp skips a line that is indented.
void unindent(std::string& text) {
    bool is_at_start = true;
    std::erase_if(text, [&](char letter) {
        const bool is_indent = is_at_start && (letter == ' ' || letter == '\t');
        is_at_start = is_indent || letter == '\n';
        return is_indent;
    });
}

} // namespace

const std::string& Files::content(const std::string& path) {
    if (contents_.contains(path))
        return contents_.at(path);
    std::string text = read_file(path, max_file_size);
    const std::string extension = lower_case_extension(path);
    if (extension != ".bin" && text.starts_with("\xef\xbb\xbf"))
        text.erase(0, 3);
    if (extension == ".obj" || extension == ".mtl")
        unindent(text);
    // Assimp crashes on a value that comes before any material.
    if (extension == ".mtl")
        text.insert(0, "newmtl isolume_unnamed\n");
    return contents_[path] = std::move(text);
}

Assimp::IOStream* Files::Open(const char* path, const char* /*mode*/) {
    if (std::error_code error; !std::filesystem::is_regular_file(path, error)) {
        missing.emplace_back(path);
        return nullptr;
    }
    const std::string& bytes = content(path);
    return new Assimp::MemoryIOStream(reinterpret_cast<const uint8_t*>(bytes.data()), bytes.size());
}

} // namespace isolume::triangles
