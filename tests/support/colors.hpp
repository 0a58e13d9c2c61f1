#pragma once

#include <gmock/gmock.h>

#include <vector>

namespace isolume::test {

inline auto is_near(const std::vector<double>& expected, double tolerance) {
    return testing::Pointwise(testing::DoubleNear(tolerance), expected);
}

} // namespace isolume::test
