// Loops whose data flow is that of a march: a total grows by a value that is worked out from a point, and the
// point is worked out from the total.
#pragma once

#include "glsl/finding/definitions.hpp"
#include "glsl/spirv/importer.hpp"
#include "ir/dependence.hpp"

namespace isolume::glsl {

/// A shader's image, with its marks.
struct MarkedImage {
    MarkedImage(const Pass& pass, const Function* watched);
    MarkedImage(const MarkedImage&) = delete;
    MarkedImage& operator=(const MarkedImage&) = delete;

    std::vector<Label> labels;
    ir::Function function;
    Definitions definitions;
    /// What differs from pixel to pixel.
    ir::ValueSet varying;
};

/// A comparison of the distance, perhaps scaled, with what may be the hit threshold.
struct HitTest {
    const ir::Instruction* comparison;
    size_t side_of_distance;
};

struct March {
    const ir::Instruction* loop = nullptr;
    /// In threes: the point, and any others that are worked out in the same way.
    ir::Values point;
    /// Without the factors and limits that make a step of it.
    ir::Value distance;
    /// Is taken from `distance`, in a march that only compares the two.
    std::optional<ir::Value> level;
    /// The step would be forwards for a negative distance too.
    bool may_be_negated = false;
    /// That is called for the distance, or else that holds the loop.
    const Function* function = nullptr;
    bool is_inline = false;
    std::vector<HitTest> hit_tests;
    /// What is drawn in place of `distance`, where the user has named a function that it is made from.
    std::optional<ir::Value> part;
};

enum class Stride : uint8_t {
    /// The distance is added to how far the ray has come.
    ByDistance,
    /// The loop only tests the distance, as with fixed steps or bisection.
    Any,
};

/// The ways to read a loop as a march, likeliest first. With a `name`, the distance is what that function
/// returns.
std::vector<March> read_as_march(const MarkedImage& image, const ir::Instruction& loop, const std::string& name,
                                 Stride stride);

} // namespace isolume::glsl
