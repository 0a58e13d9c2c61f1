// A rough feel of where a scene's fields are, by marching on the host. It serves to place a camera and lights.
#pragma once

#include "field/field.hpp"
#include "scene/scene.hpp"

namespace isolume {

class Surroundings {
public:
    /// There is one shape for each of the scene's fields.
    Surroundings(const scene::Scene& scene, const std::vector<field::Shape>& shapes)
        : scene_(scene), shapes_(shapes) {}

    /// About how far the fields are from a point; zero or less inside one.
    double room_at(const scene::Triple& point) const;

    /// About how far a ray gets on the side that it starts on. Empty if it passes `limit` or gets away.
    std::optional<double> reach(const scene::Triple& start, const scene::Triple& direction, double limit) const;

    /// Whether the fields are too slow to be asked much more.
    bool is_spent() const;

private:
    const scene::Scene& scene_;
    const std::vector<field::Shape>& shapes_;
};

inline field::Point to_point(const scene::Triple& v) {
    return {static_cast<float>(v[0]), static_cast<float>(v[1]), static_cast<float>(v[2])};
}

} // namespace isolume
