// The command line.
#include "api/isolume.hpp"
#include "app/progress_bar.hpp"
#include "app/reports.hpp"
#include "image/formats.hpp"

#include <CLI/CLI.hpp>
#include <fmt/core.h>

#include <iostream>
#include <regex>

namespace isolume::app {
namespace {

constexpr int failed_job = 1;
constexpr int wrong_command_line = 2;

/// The options that say which scene, and how it differs from its file.
class SceneOptions {
public:
    void add_to(CLI::App& command) {
        command.add_option("SCENE", path_, "A .toml scene, a GLSL file, or a Shadertoy export")->required();
        command.add_option("--set", overrides_, "Override a scene key, as in --set camera.position=[0,0,3]")
            ->type_name("KEY=VALUE")
            ->allow_extra_args(false)
            ->check([](const std::string& text) { return !text.contains('=') ? "write it as KEY=VALUE" : ""; });
        command.add_option("--function", function_, "The distance function, where finding it needs help")
            ->type_name("NAME");
        command
            .add_option("-I,--include", include_folders_,
                        "A folder that #include may read from; may be repeated")
            ->type_name("FOLDER")
            ->allow_extra_args(false)
            ->check(CLI::ExistingDirectory.description(""));
        command
            .add_option("--channel", channels_,
                        "Bind a picture to a sampler, as in --channel iChannel0=rock.png")
            ->type_name("NAME=FILE")
            ->allow_extra_args(false)
            ->check([](const std::string& text) { return !text.contains('=') ? "write it as NAME=FILE" : ""; });
        command.add_option("--time", time_, "The shader's clock")
            ->type_name("SECONDS")
            ->check(within(-1e9, 1e9));
        command
            .add_option_function<std::string>(
                "--size", [this](const std::string& text) { read_size(text); }, "In pixels")
            ->type_name("WxH");
    }

    void add_sampling_to(CLI::App& command) {
        command.add_option("--spp", spp_, "Samples in each pixel")
            ->type_name("N")
            ->check(within(1, scene::max_samples));
        command.add_option("--seed", seed_, "Picks the noise")->type_name("N")->check(within(0, 0xffffffff));
        command.add_option("--mode", mode_, "What a pixel holds")->check(CLI::IsMember(scene::mode_names()));
        command
            .add_option(
                "--noise", noise_,
                "Sample each part of the picture until its noise is below this share of white; try 0.01")
            ->type_name("LEVEL")
            ->check(within(1e-6, 1));
        command.add_option("--time-limit", time_limit_, "Take as many samples as there is time for")
            ->type_name("SECONDS")
            ->check(within(1e-3, 1e9));
        command.add_flag("--denoise", denoises_, "Remove noise with Open Image Denoise");
        command.add_flag("--transparent", is_transparent_, "Leave the sky out, and give PNG and EXR an alpha");
        command.add_flag("--layers", has_layers_, "Add alpha, albedo, normal, depth and object number to EXR");
        command
            .add_option_function<std::string>(
                "--crop", [this](const std::string& text) { read_crop(text); },
                "Render only this window, in pixels from the top left")
            ->type_name("WxH+X+Y");
    }

    const std::filesystem::path& path() const { return path_; }

    scene::Scene load() const {
        scene::Scene scene = scene::load_scene(path_, overrides_);
        scene::Settings& settings = scene.render;
        std::tie(settings.width, settings.height) = size_.value_or(std::pair(settings.width, settings.height));
        // The scene's own number of samples must not cut short what the command line asks for.
        const bool sets_spp = std::ranges::any_of(
            overrides_, [](const std::string& text) { return text.starts_with("render.spp"); });
        if (spp_ || ((noise_ || time_limit_) && !sets_spp))
            settings.spp = spp_;
        settings.noise = noise_.value_or(settings.noise);
        settings.time_limit = time_limit_.value_or(settings.time_limit);
        settings.crop = crop_ ? crop_ : settings.crop;
        settings.denoises |= denoises_;
        settings.is_transparent |= is_transparent_;
        settings.has_layers |= has_layers_;
        settings.seed = seed_.value_or(settings.seed);
        settings.time = time_.value_or(settings.time);
        settings.mode = mode_ ? scene::mode_names().at(*mode_) : settings.mode;
        for (scene::Field& field : scene.fields) {
            field.function = function_.value_or(field.function);
            field.include_folders.insert(field.include_folders.end(), include_folders_.begin(),
                                         include_folders_.end());
            for (const std::string& binding : channels_)
                field.channels[binding.substr(0, binding.find('='))] = binding.substr(binding.find('=') + 1);
        }
        return scene;
    }

    static CLI::Validator within(double low, double high) {
        return {[=](const std::string& text) {
                    double value = 0;
                    const bool fits = CLI::detail::lexical_cast(text, value) && value >= low && value <= high;
                    return fits ? "" : fmt::format("'{}' is not a number from {} to {}", text, low, high);
                },
                ""};
    }

private:
    void read_crop(const std::string& text) {
        std::smatch parts;
        if (text.size() > 40 ||
            !std::regex_match(text, parts,
                              std::regex(R"(([1-9]\d{0,5})[xX]([1-9]\d{0,5})\+(\d{1,6})\+(\d{1,6}))")))
            throw CLI::ValidationError("--crop", "write it as WxH+X+Y, as in 640x480+100+50");
        crop_.emplace(std::stoul(parts[3]), std::stoul(parts[4]), std::stoul(parts[1]), std::stoul(parts[2]));
    }

    void read_size(const std::string& text) {
        std::smatch sides;
        if (text.size() > 40 || !std::regex_match(text, sides, std::regex(R"(([1-9]\d*)[xX]([1-9]\d*))")))
            throw CLI::ValidationError("--size", "write it as WxH, as in 1920x1080");
        const double width = std::stod(sides[1]);
        const double height = std::stod(sides[2]);
        if (std::max(width, height) > scene::max_image_side || width * height > scene::max_pixels)
            throw CLI::ValidationError("--size",
                                       fmt::format("too large: the limit is {} pixels a side and {} in all",
                                                   scene::max_image_side, scene::max_pixels));
        size_.emplace(width, height);
    }

    std::filesystem::path path_;
    std::vector<std::string> overrides_, include_folders_, channels_;
    std::optional<std::string> function_, mode_;
    std::optional<double> time_, noise_, time_limit_;
    std::optional<scene::Window> crop_;
    bool denoises_ = false, is_transparent_ = false, has_layers_ = false;
    std::optional<std::pair<uint32_t, uint32_t>> size_;
    std::optional<uint32_t> spp_, seed_;
};

std::string format_problem(const std::string& path) {
    try {
        image::check_format(path);
        return "";
    } catch (const Error& error) {
        return error.what();
    }
}

void warn(const std::vector<std::string>& warnings) {
    for (const std::string& warning : warnings)
        fmt::print(stderr, "warning: {}\n", warning);
}

void render(const SceneOptions& scene, std::vector<std::filesystem::path> outputs, Options options) {
    if (outputs.empty())
        outputs.push_back(scene.path().filename().replace_extension(".png"));
    const Still still = [&] {
        ProgressBar bar;
        options.on_progress = [&](double share) { bar.update(share); };
        return render_still(scene.load(), outputs, options);
    }();
    warn(still.warnings);
    fmt::print(stderr, "{}\n", closing_line(still, outputs));
}

int run(int argc, char** argv) {
    CLI::App app("Path-traces GLSL distance fields.", "isolume");
    app.set_version_flag("--version", "isolume " ISOLUME_VERSION);
    app.require_subcommand(1);
    SceneOptions scene;
    Options options;

    CLI::App& render_command = *app.add_subcommand("render", "Render a picture");
    std::vector<std::filesystem::path> outputs;
    std::optional<std::string> device;
    const std::map<std::string, DeviceChoice> devices{
        {"auto", DeviceChoice::Auto}, {"cpu", DeviceChoice::Cpu}, {"gpu", DeviceChoice::Gpu}};
    render_command
        .add_option("-o,--output", outputs,
                    "A .png, .ppm, .pfm or .exr; may be repeated. By default SCENE's name with .png")
        ->type_name("FILE")
        ->allow_extra_args(false)
        ->check(format_problem);
    scene.add_to(render_command);
    scene.add_sampling_to(render_command);
    render_command.add_option("--threads", options.threads, "By default, one for each core")
        ->type_name("N")
        ->check(SceneOptions::within(1, 1024));
    render_command.add_option("--device", device, "What to render on")->check(CLI::IsMember(devices));
    const CLI::Option& gpu =
        *render_command
             .add_option("--gpu", options.gpu, "Render on this GPU, as 'isolume devices' numbers them")
             ->type_name("N")
             ->check(SceneOptions::within(0, 1024));
    render_command
        .add_option("--vector-lanes", options.vector_lanes,
                    "Use narrower vectors than the processor has, to compare speeds")
        ->check(CLI::IsMember({4, 8, 16}));

    CLI::App& inspect_command = *app.add_subcommand("inspect", "Say what was understood of a scene");
    scene.add_to(inspect_command);
    bool json = false;
    inspect_command.add_flag("--json", json, "Print JSON");
    const CLI::App& devices_command = *app.add_subcommand("devices", "List what there is to render on");

    try {
        app.parse(argc, argv);
    } catch (const CLI::ParseError& error) {
        return app.exit(error) == 0 ? 0 : wrong_command_line;
    }
    if (devices_command.parsed()) {
        fmt::print("{}", as_text(list_devices()));
        return 0;
    }
    options.device = devices.at(device.value_or(gpu.empty() ? "auto" : "gpu"));
    if (render_command.parsed()) {
        render(scene, outputs, options);
        return 0;
    }
    const Inspection inspection = inspect(scene.load(), options);
    warn(inspection.warnings);
    fmt::print("{}", json ? as_json(inspection) : as_text(inspection));
    return 0;
}

} // namespace
} // namespace isolume::app

int main(int argc, char** argv) {
    try {
        return isolume::app::run(argc, argv);
    } catch (const std::bad_alloc&) {
        std::fputs("isolume: out of memory\n", stderr);
    } catch (const std::exception& error) {
        std::cerr << error.what() << '\n';
    }
    return isolume::app::failed_job;
}
