#include "api/surroundings.hpp"

namespace isolume {
namespace {

constexpr size_t max_work = 12'000'000;
constexpr int max_steps = 80;
/// A ray has hit where the room is this share of the way that it has come.
constexpr double hit_share = 0.004;
/// With more room than this after all its steps, it is getting away.
constexpr double leaving_share = 0.03;

} // namespace

double Surroundings::room_at(const scene::Triple& point) const {
    double room = staged::infinity;
    for (size_t i = 0; i < shapes_.size(); ++i) {
        const scene::Transform& transform = scene_.fields[i].transform;
        room =
            std::fmin(room, shapes_[i].at(to_point(transform.inverse_point(point))) * transform.least_scale());
    }
    return room;
}

std::optional<double> Surroundings::reach(const scene::Triple& start, const scene::Triple& direction,
                                          double limit) const {
    const double first = room_at(start);
    double room = std::abs(first);
    double way = 0;
    for (int step = 0; step < max_steps && room > hit_share * way; ++step) {
        way += 0.8 * room;
        if (!(way < limit))
            return std::nullopt;
        room = room_at(start + direction * way) * (first > 0 ? 1 : -1);
    }
    return room > leaving_share * way ? std::nullopt : std::optional(way);
}

bool Surroundings::is_spent() const {
    size_t work = 0;
    for (const field::Shape& shape : shapes_)
        work += shape.work();
    return work > max_work;
}

} // namespace isolume
