#include "api/outputs.hpp"

#include "image/formats.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

namespace isolume {

void write_all(const Paths& outputs, const Still& still) {
    std::string failures;
    for (const std::filesystem::path& output : outputs) {
        try {
            image::write_image(output, still.image, still.display, still.layers);
        } catch (const std::exception& error) {
            failures += (failures.empty() ? "" : "\n") + std::string(error.what());
        }
    }
    if (!failures.empty())
        throw Error(failures);
}

std::string save_partial(Paths outputs, const Still& still, double share_done) {
    std::vector<std::string> names;
    for (std::filesystem::path& output : outputs)
        names.push_back(output.replace_extension(".partial" + output.extension().string()).string());
    try {
        write_all(outputs, still);
    } catch (const Error& error) {
        return error.what();
    }
    return fmt::format("the {:.3g}% of the samples that were finished are in {}; --device auto goes on on the "
                       "CPU when a GPU fails",
                       100 * share_done, fmt::join(names, ", "));
}

} // namespace isolume
