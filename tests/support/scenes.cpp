#include "support/scenes.hpp"

#include "support/kernels.hpp"

#include <cstdlib>
#include <fstream>
#include <numeric>

namespace isolume::test {

namespace fs = std::filesystem;

Folder::Folder() {
    std::string pattern = (fs::temp_directory_path() / "isolume-test-XXXXXX").string();
    require(::mkdtemp(pattern.data()) != nullptr, "cannot make a temporary folder");
    path_ = pattern;
}

Folder::~Folder() {
    std::error_code ignored;
    fs::remove_all(path_, ignored);
}

fs::path Folder::write(const std::string& name, std::string_view content) const {
    std::ofstream(path_ / name, std::ios::binary) << content;
    return path_ / name;
}

Still render_text(const std::string& toml, const std::string& shader, const std::vector<std::string>& overrides,
                  Options options) {
    const Folder folder;
    folder.write("a.glsl", shader);
    return render_in(folder, toml, overrides, std::move(options));
}

Still render_in(const Folder& folder, const std::string& toml, const std::vector<std::string>& overrides,
                Options options) {
    options.device = tests_a_gpu() ? DeviceChoice::Gpu : options.device;
    options.threads = options.threads == 0 ? 2 : options.threads;
    return render_still(scene::load_scene(folder.write("a.toml", toml), overrides), {}, options);
}

std::string error_of(const std::function<void()>& job) {
    try {
        job();
    } catch (const Error& error) {
        return error.what();
    }
    return "no error";
}

std::vector<double> mean_color(const image::Image& image) {
    std::vector<double> sums(image.channels());
    for (size_t i = 0; i < image.values.size(); ++i)
        sums[i % sums.size()] += static_cast<double>(image.values[i]) / image.width / image.height;
    return sums;
}

double mean(const image::Image& image) {
    return std::accumulate(image.values.begin(), image.values.end(), 0.0) /
           static_cast<double>(image.values.size());
}

} // namespace isolume::test
