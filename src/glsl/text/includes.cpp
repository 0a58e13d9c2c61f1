#include "glsl/text/includes.hpp"

#include "base/files.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace isolume::glsl {
namespace {

namespace fs = std::filesystem;

constexpr size_t max_bytes_included = size_t{8} << 20;

/// With links followed, since a link may lead out of its folder.
fs::path real(const fs::path& path) {
    std::error_code unreachable;
    return fs::weakly_canonical(fs::current_path() / path, unreachable) / "";
}

bool lies_in(const fs::path& file, const fs::path& folder) {
    return real(folder).has_root_path() && real(file).native().starts_with(real(folder).native());
}

} // namespace

Includes::Includes(Texts& texts, std::vector<fs::path> folders, std::function<void(Tokens&)> filter)
    : texts_(texts), folders_(std::move(folders)), filter_(std::move(filter)) {}

std::optional<TokenSpan> Includes::find(const std::string& name, const Token& at) {
    std::string relative = name;
    std::ranges::replace(relative, '\\', '/');
    std::vector<fs::path> places;
    if (!at.is_built_in()) {
        places = folders_;
        places.insert(places.begin(), fs::path(*at.file).parent_path());
    }
    bool may_stay_inside = places.empty();
    for (const fs::path& place : places) {
        // Whether a file outside exists must not show either.
        const fs::path path = place / relative;
        if (std::ranges::none_of(folders_, [&](const fs::path& folder) { return lies_in(path, folder); }))
            continue;
        may_stay_inside = true;
        if (std::error_code absent; fs::is_regular_file(path, absent)) {
            const TokenSpan tokens = read(real(path), path, [&] { return read_file(path, max_file_size); });
            if (bytes_read_ > max_bytes_included)
                throw Error(at.where(),
                            fmt::format("the included files are larger than the limit of {} MB in all",
                                        max_bytes_included >> 20));
            return tokens;
        }
    }
    if (!may_stay_inside)
        throw Error(
            at.where(),
            fmt::format("'{}' is outside the shader's folder; to allow that, name its folder with --include",
                        name));
    if (const char* text = built_in_file(relative))
        return read(relative, "<" + relative + ">", [&] { return text; });
    return std::nullopt;
}

TokenSpan Includes::read(const std::string& key, const std::string& shown_as,
                         const std::function<std::string()>& text) {
    const auto [entry, is_new] = files_.try_emplace(key);
    if (is_new) {
        std::string content = text();
        bytes_read_ += content.size();
        entry->second = texts_.split(std::move(content), shown_as);
        filter_(entry->second);
    }
    return entry->second;
}

} // namespace isolume::glsl
