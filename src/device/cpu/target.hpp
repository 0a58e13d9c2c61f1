// The instruction set that code is generated for.
#pragma once

#include <string>

namespace isolume::device::cpu {

struct Target {
    std::string triple, cpu, features;
    unsigned lanes = 4;
    bool has_fma = false;

    /// This machine, held to vectors of `lanes` floats unless that is 0.
    static Target host(unsigned lanes);

    bool has_avx512() const { return lanes == 16; }
    bool has_avx2() const { return lanes >= 8; }
    std::string description() const;
};

} // namespace isolume::device::cpu
