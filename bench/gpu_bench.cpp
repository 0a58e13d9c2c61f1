// How many times sooner isolume reaches the noise of a plain one-shader path tracer, on the same Vulkan device.
#include "api/isolume.hpp"
#include "plain_tracer.hpp"

#include <CLI/CLI.hpp>
#include <fmt/format.h>

#include <chrono>
#include <iostream>
#include <ranges>

namespace isolume::bench {
namespace {

/// A step factor draws a scene right if it goes through no more than this share of the surface in view.
constexpr double tolerable_holes = 0.002;
constexpr double hole_depth = 0.05;

struct Run {
    image::Image image;
    double seconds;
};

struct Score {
    double seconds, variance, mean;
};

/// From two seeds, at the quicker of their times.
Score score(const std::function<Run(uint32_t seed)>& render) {
    const Run a = render(1);
    const Run b = render(2);
    Score total{std::min(a.seconds, b.seconds), 0, 0};
    const auto count = static_cast<double>(a.image.values.size());
    for (const auto [x, y] : std::views::zip(a.image.values, b.image.values)) {
        total.variance += std::pow(x - y, 2) / 2 / count;
        total.mean += (x + y) / 2 / count;
    }
    return total;
}

float largest_right_step(PlainTracer& plain, const image::Image& true_depth) {
    const auto hits = static_cast<double>(
        std::ranges::count_if(true_depth.values, [](float depth) { return std::isfinite(depth); }));
    for (int twentieths = 20; twentieths > 0; --twentieths) {
        const float step = static_cast<float>(twentieths) / 20;
        const image::Image depth = plain.depth(step);
        double holes = 0;
        for (const auto [found, truth] : std::views::zip(depth.values, true_depth.values))
            holes += found > truth + hole_depth;
        if (holes <= tolerable_holes * hits)
            return step;
    }
    throw Error("no step factor draws this scene right");
}

Run timed(const std::function<image::Image()>& draw) {
    const auto start = std::chrono::steady_clock::now();
    return {draw(), std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count()};
}

void compare(const std::filesystem::path& path, const std::vector<std::string>& overrides,
             const Options& options) {
    scene::Scene scene = scene::load_scene(path, overrides);
    PlainTracer plain(scene, options.gpu);
    scene.render.mode = scene::Mode::Depth;
    const float step = largest_right_step(plain, render_still(scene, {}, options).image);

    scene.render.mode = scene::Mode::Path;
    const Score theirs =
        score([&](uint32_t seed) { return timed([&] { return plain.radiance(step, seed); }); });
    std::string device;
    const Score ours = score([&](uint32_t seed) {
        scene.render.seed = seed;
        Still still = render_still(scene, {}, options);
        device = still.device;
        return Run{std::move(still.image), still.render_seconds};
    });
    const double paths = 1e-6 * scene.render.width * scene.render.height * scene.render.most_samples();
    fmt::print("{} on {}: {:.2f} times sooner; {:.4g} M paths/s beside {:.4g} at a step of {}, {:.2f} times "
               "less variance, means differ by {:.2f}%\n",
               path.stem().string(), device, theirs.variance * theirs.seconds / (ours.variance * ours.seconds),
               paths / ours.seconds, paths / theirs.seconds, step, theirs.variance / ours.variance,
               100 * (ours.mean / theirs.mean - 1));
}

int run(int argc, char** argv) {
    CLI::App app(
        "Compares isolume with a plain path tracer on a Vulkan device. Run it from the project's root.");
    std::vector<std::filesystem::path> scenes;
    std::vector<std::string> overrides;
    Options options{.device = DeviceChoice::Gpu};
    app.add_option("SCENE", scenes, "One diffuse field under a white sky, as in bench/scenes")->required();
    app.add_option("--set", overrides, "Override a scene key")->allow_extra_args(false);
    app.add_option("--gpu", options.gpu, "As 'isolume devices' numbers them");

    CLI11_PARSE(app, argc, argv);

    for (const std::filesystem::path& scene : scenes)
        compare(scene, overrides, options);
    return 0;
}

} // namespace
} // namespace isolume::bench

int main(int argc, char** argv) {
    try {
        return isolume::bench::run(argc, argv);
    } catch (const std::exception& error) {
        std::cerr << error.what() << '\n';
        return 1;
    }
}
