// Keeps track of what a path is in, where solids nest and overlap.
#pragma once

#include "render/features.hpp"

namespace isolume::render {

inline Bool is_subsurface(Int key) { return (key & 1) == 1; }

/// A path at the surface of an object. An opaque one has the key 0, and is never crossed.
class Boundary {
public:
    Boundary(const Inside& inside, Int key, const optics::Material& material, Bool from_outside);

    /// It lies within a higher solid, or between two subsurfaces, so light goes straight on.
    Bool is_unseen() const { return is_unseen_; }
    Bool ends_a_walk() const { return walks_ & !(from_outside_ | is_unseen_); }
    Float outer_ior() const { return outer_.ior; }

    /// What the path is in on the outer side.
    Inside without() const;
    /// And on the inner side: as a subsurface, as glass, or as whichever it is most.
    Inside within(Bool as_subsurface) const;
    Inside within() const { return within(walks_); }

private:
    Inside inside_;
    Int key_;
    optics::Material material_;
    Bool from_outside_;
    std::array<Int, 4> others_;
    Solid outer_;
    Bool was_within_, walks_, is_hidden_, is_unseen_;
};

/// Finds where the ray runs through the medium, and cuts it short at a collision.
Path set_off(Path path, const Vec2& u);

/// For a path from `set_off` that has come so far.
Vec3 weight_of_flight(const Path& path, Float distance, Bool collides);

/// For a ray that starts in the medium.
Int source_within(const Inside& inside, const Solid& solid);

/// Along a shadow ray.
Vec3 transmittance(const Inside& inside, const Ray& ray);

/// A path that is past its solid's box has left through a hole, as in an open mesh.
Path mend_leak(Path path);

} // namespace isolume::render
