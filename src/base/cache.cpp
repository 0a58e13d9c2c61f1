#include "base/cache.hpp"

#include "base/error.hpp"
#include "base/files.hpp"
#include "compiler_fingerprint.hpp"

#include <fmt/core.h>
#include <xxhash.h>

#include <algorithm>
#include <cstdlib>
#include <fstream>
#include <vector>

namespace isolume {
namespace {

namespace fs = std::filesystem;

constexpr size_t digest_size = 32;
constexpr std::string_view extension = ".isolume-cache";

std::string digest(std::string_view bytes) {
    const XXH128_hash_t hash = XXH3_128bits(bytes.data(), bytes.size());
    return fmt::format("{:016x}{:016x}", hash.high64, hash.low64);
}

// An entry is a checksum and then its content. The checksum covers the name, so entries cannot be swapped.
std::string checksum(const fs::path& entry, std::string_view content) {
    return digest(entry.filename().string() + digest(content));
}

std::optional<std::string> read_entry(const fs::path& entry, size_t max_bytes) {
    if (!fs::exists(entry))
        return std::nullopt;
    const std::string bytes = read_file(entry, max_bytes);
    std::string content = bytes.substr(std::min(digest_size, bytes.size()));
    if (!bytes.starts_with(checksum(entry, content)))
        return std::nullopt;
    std::error_code read_only;
    fs::last_write_time(entry, fs::file_time_type::clock::now(), read_only);
    return content;
}

const char* variable(const char* name) {
    const char* value = std::getenv(name); // NOLINT(concurrency-mt-unsafe): nothing sets the environment
    return value != nullptr && *value != '\0' ? value : nullptr;
}

} // namespace

Cache Cache::for_user() {
    if (const char* folder = variable("ISOLUME_CACHE"))
        return Cache(folder);
    if (const char* folder = variable("XDG_CACHE_HOME"))
        return Cache(fs::path(folder) / "isolume");
    if (const char* home = variable("HOME"))
        return Cache(fs::path(home) / ".cache" / "isolume");
    return {};
}

std::string Cache::get(std::string_view key, const std::function<std::string()>& make) const {
    if (folder_.empty())
        return make();
    const fs::path entry = folder_ / digest(compiler_fingerprint + digest(key)).append(extension);
    try {
        if (auto content = read_entry(entry, max_bytes_))
            return *content;
    } catch (const std::runtime_error&) { // NOLINT(bugprone-empty-catch): unreadable counts as absent
    }
    std::string content = make();
    try {
        // Entries are machine code that we run, so a new folder is for its owner alone.
        if (fs::create_directories(folder_))
            fs::permissions(folder_, fs::perms::owner_all);
        write_atomically(entry, Durability::Volatile,
                         [&](std::ofstream& file) { file << checksum(entry, content) << content; });
        evict_oldest();
    } catch (const std::runtime_error&) { // NOLINT(bugprone-empty-catch): the next run compiles again
    }
    return content;
}

void Cache::evict_oldest() const {
    std::vector<std::pair<fs::file_time_type, fs::directory_entry>> entries;
    for (const fs::directory_entry& entry : fs::directory_iterator(folder_))
        if (entry.path().extension() == extension)
            entries.emplace_back(entry.last_write_time(), entry);
    std::ranges::sort(entries, std::greater{});
    uintmax_t kept = 0;
    for (const auto& [time, entry] : entries) {
        kept += entry.file_size();
        if (kept > max_bytes_)
            fs::remove(entry);
    }
}

} // namespace isolume
