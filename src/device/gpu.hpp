// A GPU as users see it.
#pragma once

#include <cstdint>
#include <string>

namespace isolume::device {

struct Gpu {
    /// In order of preference.
    enum class Kind : uint8_t { Discrete, Integrated, Virtual, Software };

    std::string name, driver;
    Kind kind{};
    uint64_t memory_bytes = 0;
    /// What it lacks. Empty if it can be used.
    std::string missing;
};

} // namespace isolume::device
