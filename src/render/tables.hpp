// A scene in the form that kernels read, on the host. It serves any device.
#pragma once

#include "render/features.hpp"
#include "render/geometry.hpp"

#include <map>

namespace isolume::render {

struct Tables {
    /// It refers to the job.
    explicit Tables(const Job& job);

    Job job;
    Features features;
    /// Literals, with no batch filled in.
    Frame frame;
    /// The cheap kinds first, so that marches can stop at their hits; and painters last.
    std::vector<Tracer> tracers;
    /// For the buffers that describe the scene, by slot.
    std::map<uint32_t, std::vector<uint32_t>> buffers;
};

} // namespace isolume::render
