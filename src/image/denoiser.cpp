#include "image/denoiser.hpp"

#include "base/error.hpp"

#ifdef ISOLUME_HAS_DENOISER
#include <OpenImageDenoise/oidn.hpp>
#include <tbb/task_arena.h>
#include <tbb/tick_count.h>
#endif

namespace isolume::image {

#ifdef ISOLUME_HAS_DENOISER

void check_denoiser() {}

double denoise(Image& radiance, const Image& albedo, const Image& normal) {
    oidn::DeviceRef device = oidn::newDevice(oidn::DeviceType::CPU);
    const auto check = [&] {
        if (const char* cause = nullptr; device.getError(cause) != oidn::Error::None)
            throw Error(std::string("cannot denoise: ") + cause);
    };
    check();
    device.set("numThreads", tbb::this_task_arena::max_concurrency());
    device.set("setAffinity", false);
    device.commit();
    check();
    oidn::FilterRef filter = device.newFilter("RT");
    for (const auto& [name, image] : {std::pair<const char*, const Image*>{"color", &radiance},
                                      {"albedo", &albedo},
                                      {"normal", &normal},
                                      {"output", &radiance}})
        filter.setImage(name, const_cast<float*>(image->values.data()), oidn::Format::Float3, image->width,
                        image->height);
    filter.set("hdr", true);
    filter.commit();
    const tbb::tick_count start = tbb::tick_count::now();
    filter.execute();
    check();
    return (tbb::tick_count::now() - start).seconds();
}

#else

void check_denoiser() {
    throw Error(
        "this build cannot denoise, since Open Image Denoise was not found. Install micromamba or conda, "
        "which get it from conda-forge, and run scripts/build again; or install it yourself and name its "
        "folder in CMAKE_PREFIX_PATH");
}

double denoise(Image& /*radiance*/, const Image& /*albedo*/, const Image& /*normal*/) {
    check_denoiser();
    return 0;
}

#endif

} // namespace isolume::image
