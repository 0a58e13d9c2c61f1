// Scenes and shaders as users write them, in a folder that goes away.
#pragma once

#include "api/isolume.hpp"

namespace isolume::test {

class Folder {
public:
    Folder();
    ~Folder();
    Folder(const Folder&) = delete;
    Folder& operator=(const Folder&) = delete;

    std::filesystem::path operator/(const std::string& name) const { return path_ / name; }
    std::filesystem::path write(const std::string& name, std::string_view content) const;

private:
    std::filesystem::path path_;
};

/// `toml` may name `shader` as "a.glsl". Nothing is cached.
Still render_text(const std::string& toml, const std::string& shader = {},
                  const std::vector<std::string>& overrides = {},
                  Options options = {.device = DeviceChoice::Cpu, .cache = {}});

/// The same, beside other files.
Still render_in(const Folder& folder, const std::string& toml, const std::vector<std::string>& overrides = {},
                Options options = {.device = DeviceChoice::Cpu, .cache = {}});

/// The message of the `Error` that the job throws, or "no error".
std::string error_of(const std::function<void()>& job);

double mean(const image::Image& image);
/// Of each channel.
std::vector<double> mean_color(const image::Image& image);

} // namespace isolume::test
