// Works out from a distance function how to trace it: what to thicken, where it is, and which marcher is safe.
#pragma once

#include "base/error.hpp"
#include "field/bounds.hpp"

#include <functional>

namespace isolume::field {

/// A term that never goes negative is thickened by this angle, as seen from the camera.
inline constexpr float thickening_angle = 2e-4F;

/// An estimate is followed to this share of the thickness. Closer in, it changes nothing that shows.
inline constexpr float share_of_thickness = 1.0F / 16;

/// A part of the field whose slope is measured, because nothing can be proven about it.
struct Estimator {
    ir::Function function; ///< (x, y, z, constants...) -> (estimate, overran)
    float slope;
};

/// All in the field's own space. `overran` is true where a loop reached its limit.
struct Field {
    ir::Function distance; ///< (x, y, z, constants...) -> (distance, overran)
    std::vector<Estimator> estimators;
    ir::Function combine; ///< (x, y, z, estimates..., constants...) -> (distance, overran)
    ir::Values constants; ///< literals
    Bounds bounds;
    /// Given if sphere tracing is safe, and quick.
    std::optional<float> slope;
    /// Whether `combine` has any `floor`, `mod`, comparison or the like.
    bool may_jump = false;
    int thickened_terms = 0;
};

/// A field before the camera is known.
class Shape {
public:
    /// `function` takes the point and then `arguments`. The solid is cut to `cut`.
    Shape(const ir::Function& function, const ir::Values& arguments, const Bounds& cut, Location where);

    /// Points around the solid, or around a part near the origin if it has no end. Enough to frame a shot by.
    std::vector<Point> extent() const;
    /// Before any thickening, and infinite outside the cut.
    float at(const Point& point) const;

    /// Thickens by `detail`, or if that is 0 by the angle from `eye`.
    Field seen_from(const Point& eye, float detail) const;

private:
    struct Term {
        ir::Value value;
        float slope = 1;
        bool is_estimator = false;
        /// As a distance; 0 if the term is never negative.
        float deepest = 0;
        /// Near its surface.
        Point somewhere{};
        /// Of an estimator that was measured to have an end.
        std::optional<Bounds> reach;
        /// Where an estimator was measured.
        std::vector<Point> samples;
    };
    using ChangeTerm = std::function<Float(size_t index, Float value)>;

    void find_terms();
    /// The most turns that estimators need, to be seen from `eye` with this `detail`.
    uint32_t turn_cap(const Point& eye, float detail) const;
    /// Records the code, with each term changed, and returns what has become of `results`.
    ir::Values evaluate(const ir::Values& results, const staged::Vec3& point, const ir::Values& constants,
                        const ChangeTerm& change) const;
    /// The code up to `results`, with the constants in place, as a function of the point alone.
    ir::Function part(const ir::Values& results) const;
    Bounds bounds_of(ir::Value result,
                     const std::function<Float(size_t, Float, const staged::Vec3&)>& thicken) const;
    /// Throws if a loop does not end.
    ir::Values run_checked(const ir::Function& function, const ir::Values& arguments) const;

    ir::Function distance_;
    /// The last is the cap on turns.
    ir::Values constants_;
    Bounds cut_;
    Location where_;
    std::vector<Term> terms_;
    /// Some iteration is traced by proof, and so has to be run in full.
    bool has_proven_iteration_ = false;
};

std::string endless_loop_message();

} // namespace isolume::field
