// Open Image Denoise, if the build has it.
#pragma once

#include "image/image.hpp"

namespace isolume::image {

/// Throws, with how to get it, if this build cannot denoise.
void check_denoiser();

/// `albedo` and `normal` are means over the same samples as the radiance. Returns the seconds that it
/// took, leaving out its start.
double denoise(Image& radiance, const Image& albedo, const Image& normal);

} // namespace isolume::image
