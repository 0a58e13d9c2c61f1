// Compiled code kept between runs. Several processes may share one cache.
#pragma once

#include <filesystem>
#include <functional>
#include <optional>
#include <string>
#include <string_view>

namespace isolume {

class Cache {
public:
    /// A cache that keeps nothing.
    Cache() = default;
    explicit Cache(std::filesystem::path folder, uintmax_t max_bytes = uintmax_t{512} << 20)
        : folder_(std::move(folder)), max_bytes_(max_bytes) {}

    /// In `$ISOLUME_CACHE`, else `isolume` in the user's cache folder.
    static Cache for_user();

    /// What `make` returned for this key, now or in an earlier run. The key holds all that the result depends
    /// on, but for our own compiler's version. A damaged entry is made again, and a cache that cannot be
    /// written only costs time.
    std::string get(std::string_view key, const std::function<std::string()>& make) const;

private:
    void evict_oldest() const;

    std::filesystem::path folder_;
    uintmax_t max_bytes_ = 0;
};

} // namespace isolume
