#include "device/cpu/target.hpp"

#include "base/error.hpp"

#include <fmt/format.h>
#include <llvm/ADT/StringMap.h>
#include <llvm/TargetParser/Host.h>

#include <set>

namespace isolume::device::cpu {

Target Target::host(unsigned lanes) {
    const llvm::StringMap<bool> present = llvm::sys::getHostCPUFeatures();
    const bool avx2 = present.lookup("avx2") && present.lookup("fma");
    const bool avx512 = present.lookup("avx512dq") && present.lookup("avx512vl") && present.lookup("avx512bw");
    const unsigned widest = avx512 ? 16 : avx2 ? 8 : 4;
    if (lanes > widest || (lanes != 0 && lanes != 4 && lanes != 8 && lanes != 16))
        throw Error(
            fmt::format("this processor has no vectors of {} floats; its widest hold {}", lanes, widest));

    Target target{.triple = llvm::sys::getProcessTriple(),
                  .cpu = llvm::sys::getHostCPUName().str(),
                  .lanes = lanes == 0 ? widest : lanes};
    target.has_fma = present.lookup("fma") || !target.triple.starts_with("x86");
    std::set<std::string> features;
    for (const auto& feature : present) {
        const llvm::StringRef name = feature.getKey();
        const bool too_wide = name.starts_with("avx512") || name.starts_with("avx10") || name == "evex512";
        const bool enabled = feature.getValue() && (target.has_avx512() || !too_wide);
        features.insert((enabled ? "+" : "-") + name.str());
    }
    target.features = fmt::format("{}", fmt::join(features, ","));
    return target;
}

std::string Target::description() const {
    if (has_avx2())
        return has_avx512() ? "AVX-512" : "AVX2";
    return triple.starts_with("x86") ? "SSE" : "NEON";
}

} // namespace isolume::device::cpu
