// What the marchers share. A march looks for the first place where a ray changes between empty space and solid.
// All lengths are in world units along the ray, though points are in the field's space.
#pragma once

#include "device/program.hpp"
#include "field/enclose_gradient.hpp"
#include "field/field.hpp"

namespace isolume::field {

using staged::Vec3;

/// A ray that has not ended after this many steps stops where it is, and is counted.
inline constexpr uint32_t max_steps = 20'000;

/// For proofs that many rays share. One that went through an estimate's surface would take them all with it.
inline constexpr float trust_in_estimates = 0.75F;

/// How a field stands in the scene.
struct Placement {
    staged::Affine to_field, to_world;
    /// The most by which `to_field` stretches a length.
    float stretch = 1;
    /// In world space.
    Vec3 eye, target;
    /// The size of what is far too small to see, at a distance of 1.
    float invisible_angle = 0;
    /// From the eye to what it looks at.
    float view_distance = 0;
};

struct MarchRay {
    Vec3 origin, direction;
    Float far;
    /// 1 or -1 if the ray is known to start in empty space or in the solid; else 0.
    Float side;
    /// It has just left this field's surface.
    Bool departs;
    /// It is known to be in empty space this far; and if so, a guess at how much further the surface is.
    Float clear, gap;
};

/// The part of a march's state that every marcher has.
struct Course {
    Vec3 origin, direction;
    Float end;
    /// 1 in empty space, -1 in the solid, 0 until the first step finds out.
    Float side;
    /// Floats and the estimate cannot tell apart places closer than this, at the origin.
    Float resolution;
    /// Its highest bit is set once a loop has overrun, and the next once a step was a guess.
    Int steps;

    Vec3 at(Float t) const;
    Bool overran() const { return steps >= 1U << 31; }
    Int step_count() const { return steps & ((1U << 30) - 1); }
    /// A guess alone does not end a march.
    Bool is_spent() const { return (steps & ~(1U << 30)) >= max_steps; }
    Bool ran_out() const { return steps >= max_steps; }
    void note_guess(Bool guessed) { steps = steps | select(guessed, Int(1U << 30), 0); }
    void count_step(Bool overran) { steps = (steps + 1) | select(overran, Int(1U << 31), 0); }
};

/// The march crossed the surface between `before` and `after`, or met its end if `before` has reached that.
struct Bracket {
    Float before, after;
};

struct SurfaceHit {
    Float distance;
    /// Unit, in world space, out of the solid.
    Vec3 normal;
    /// How far along the normal, either way, a ray must start to be clear of the surface.
    Float clearance;
    /// The size of the smallest feature that single precision can show here.
    Float grain;
};

/// The numbers of a placed field, for a kernel's uniforms.
std::vector<uint32_t> pack_uniforms(const Field& field, const Placement& placement);

/// A field as a kernel sees it: the structure is baked in, and the numbers come from the uniforms.
class FieldCode {
public:
    struct Numbers {
        staged::Affine to_field, to_world;
        staged::Box bounds;
        Vec3 eye;
        Float stretch;
        /// A value of the field, times this, is a safe step.
        Float step_per_value;
        Float least_resolution, resolution_per_distance, invisible_angle;
        /// Too small to see, at what the camera looks at.
        Float invisible_length;
        /// A first guess at how long a segment can be.
        Float size;
        Float horizon;
        /// Its product with a course's direction is how fast that nears the floor, at most 1.
        Vec3 down;
    };

    struct Value {
        Float distance;
        Bool overran;
    };

    struct ValueAlong : Value {
        /// Along the course, to where the field may next jump.
        Float to_wall = staged::infinity;
    };

    struct Start {
        Course course;
        Float t;
        Bool enters, departs;
        /// 0 if there is no guess.
        Float gap;
    };

    /// The words from `pack_uniforms` start at `first_word`.
    FieldCode(const Field& field, uint32_t first_word) : field_(field), first_word_(first_word) {}

    const Field& field() const { return field_; }
    Numbers numbers() const;
    ir::Values constants() const;

    Start start(const MarchRay& ray) const;
    Float resolution(const Course& course, Float t) const;
    /// A crossing need be bracketed no more closely than this.
    Float invisible(const Course& course, Float t) const;
    /// A ray starts within rounding of the surface that it leaves, so this much may go unproven.
    Float departure_sliver() const { return 0.5 * numbers().invisible_length; }
    /// Far out in an endless field, a ray that still takes small steps is let go.
    Bool is_past_horizon(const Course& course, Float t) const;
    Value value(const Vec3& point) const;
    /// The same sign, and as large as is safe for steps along this course alone.
    ValueAlong value_along(const Course& course, Float t) const;
    /// Of a segment, and of what lies beside it within `radius` in the world and `widths` along the field's
    /// axes.
    Enclosure range(const Course& course, Float from, Float to, Float radius = 0,
                    const Vec3& widths = {}) const;
    Sloping range(const staged::Box& box) const;

    /// A march that meets its end has a hit only where a solid is cut off by the bounds.
    Bool has_hit(const Course& course, const Bracket& bracket) const;
    SurfaceHit surface(const Course& course, const Bracket& bracket) const;

private:
    std::vector<Constant> known_constants() const;
    struct Estimate {
        Range range;
        Float slope;
        Bool overran;
    };
    /// Of each estimator, within `radius` of a point.
    std::vector<Estimate> estimates_around(const Vec3& point, Float radius) const;

    const Field& field_;
    uint32_t first_word_;
};

} // namespace isolume::field
