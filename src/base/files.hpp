// Reading whole files, and writing them so that a reader sees the old content or the new, never a part.
#pragma once

#include <filesystem>
#include <functional>
#include <iosfwd>
#include <string>

namespace isolume {

/// With its dot.
std::string lower_case_extension(const std::filesystem::path& path);

/// Throws if the file cannot be read or holds more than `max_bytes`.
std::string read_file(const std::filesystem::path& path, size_t max_bytes);

/// Throws if `write_atomically` could not create this file. Leaves an existing one alone.
void check_writable(const std::filesystem::path& path);

/// `Durable` also survives a power cut, which is worth a wait for pictures and not for caches.
enum class Durability { Volatile, Durable };

/// Lets `write` fill a temporary file, which then takes the place of `path`.
void write_atomically(const std::filesystem::path& path, Durability durability,
                      const std::function<void(std::ofstream&)>& write);

} // namespace isolume
