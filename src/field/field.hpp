// Works out from a distance function how to trace it: what to thicken, where it is, and which marcher is safe.
#pragma once

#include "base/error.hpp"
#include "field/bounds.hpp"
#include "field/passes.hpp"

#include <functional>

namespace isolume::field {

/// A term that never goes negative is thickened by this angle, as seen from the camera.
inline constexpr float thickening_angle = 2e-4F;

/// An estimate is followed to this share of the thickness. Closer in, it changes nothing that shows.
inline constexpr float share_of_thickness = 1.0F / 16;

/// A width, and an angle that is multiplied by the distance from the eye.
struct Thickness {
    float width = 0, angle = 0;

    float at(float from_eye) const { return width + angle * from_eye; }
};

/// A part of the field whose slope is measured, because nothing can be proven about it.
struct Estimator {
    ir::Function function; ///< (x, y, z, constants...) -> (estimate, overran)
    float slope;
    bool may_jump = true;
};

/// The height over a floor counts `more` times again for what it is `above` this. Zeros leave the field as it
/// is.
struct FloorBoost {
    staged::Float above, more;
};

/// All in the field's own space. `overran` is true where a loop reached its limit.
struct Field {
    ir::Function distance; ///< (x, y, z, constants...) -> (distance, overran)
    std::vector<Estimator> estimators;
    /// (x, y, z, estimates..., constants...) -> (distance, overran). Not kept up once there is a `slope`.
    ir::Function combine;
    ir::Values constants; ///< literals
    Bounds bounds;
    /// Given if sphere tracing is safe, and quick.
    std::optional<float> slope;
    /// The slope holds only between flat walls, where the field may jump.
    bool has_walls = false;
    /// Given if the constants end with a `FloorBoost`.
    std::optional<staged::Vec3> floor_normal;
    /// Whether `combine` has any `floor`, `mod`, comparison or the like.
    bool may_jump = false;
    int thickened_terms = 0;
    /// All of it is one estimator, because proving it would take too long.
    bool is_trusted = false;

    /// The least of any estimator, as a distance.
    Thickness thinnest;
    /// From here on, a ray that still takes small steps is let go. 0 leaves it to the scene's size.
    float horizon = 0;
};

/// A field before the camera is known.
class Shape {
public:
    /// `function` takes the point and then `arguments`. The solid is cut to `cut`.
    /// `threshold` is the value below which the author counts a hit, if that is known.
    Shape(const ir::Function& function, const ir::Values& arguments, const Bounds& cut, Location where,
          Thickness threshold = {});

    struct Extent {
        /// Around the solid, or around a part near the origin if it has no end. Enough to frame a shot by.
        std::vector<Point> points;
        bool is_endless = false;
    };
    Extent extent() const;
    /// Before any thickening, and infinite outside the cut.
    float at(const Point& point) const;
    /// How many instructions `at` has taken in all.
    size_t work() const { return sampler_->interpreter.work(); }

    /// One that few places near the surface exceed.
    float measure_slope() const;
    /// Thickens by `detail`, or if that is 0 by the author's threshold, or else by the angle from `eye`.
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
    struct Sampler {
        explicit Sampler(const ir::Function& source) : function(limit_loops(source)), interpreter(function) {}
        ir::Function function;
        ir::Interpreter interpreter;
    };
    using ChangeTerm = std::function<Float(size_t index, Float value)>;

    void find_terms();
    /// In the term's own values.
    Thickness thickness_of(const Term& term, const Point& eye, float detail) const;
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
    Thickness threshold_;
    std::unique_ptr<Sampler> sampler_;
    std::vector<Term> terms_;
    /// Some iteration is traced by proof, and so has to be run in full.
    bool has_proven_iteration_ = false;
};

} // namespace isolume::field
