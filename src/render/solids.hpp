// Ranks what light can travel through, and finds what the camera and the lights are in.
#pragma once

#include "render/layout.hpp"
#include "render/objects.hpp"

namespace isolume::render {

struct Solids {
    /// By key. Empty if paths need not know what they are in: all that they can enter is clear glass that
    /// stands apart.
    std::vector<Solid> all;
    /// For each object.
    std::vector<uint32_t> keys;
    Inside camera_inside;
};

Solids find_solids(const Job& job, const std::vector<Listed>& objects,
                   const std::vector<optics::Light>& lights);

} // namespace isolume::render
