#include "field/pruning.hpp"

#include "field/part_grid.hpp"
#include "ir/simplify.hpp"
#include "ir/turns.hpp"
#include "staged/control.hpp"
#include "staged/memory.hpp"

#include <algorithm>
#include <bit>

namespace isolume::field {
namespace {

using namespace staged;

/// Rarer kinds are evaluated everywhere, as is a floor.
constexpr size_t least_rows = 6;
/// The rest must be most of the work, in few enough kinds.
constexpr size_t most_kinds = 16, most_rare_parts = 24;
constexpr double least_saving = 0.7;

ir::Values joined(const Vec3& point, const ir::Values& row, const ir::Values& shared) {
    ir::Values values = flatten(point);
    values.append_range(row);
    values.append_range(shared);
    return values;
}

/// Adds the parts of one kind that a list has, and moves on through the list.
void add_listed(const PartKind& kind, const Vec3& point, const ir::Values& shared, uint32_t table,
                Var<Int>& word, Var<Float>& least) {
    // What no row changes is then worked out here, once.
    call(kind.function, joined(point, kind.rows[0], shared));
    const Int count(load_element(table, ir::Type::Int, *word));
    word = *word + 1;
    repeat(count, [&](Int) {
        ir::Values row = kind.rows[0];
        for (size_t i = 0; i < row.size(); ++i)
            row[i] = from_bits(Int(load_element(table, ir::Type::Int, *word + i))).value;
        least = min(*least, Float(call(kind.function, joined(point, row, shared))[0]));
        word = *word + row.size();
    });
}

/// Makes literals parameters of the function.
using PassIn = std::function<ir::Values(const ir::Values&)>;

Float least_of_near_parts(const std::vector<PartKind>& kinds, PartGrid grid, const Vec3& point,
                          const PassIn& constant) {
    // The size is part of the code, and so should seldom change.
    const auto size = static_cast<uint32_t>(std::bit_ceil(grid.words.size()));
    grid.words.resize(size);
    const uint32_t table = builder().add_array(
        {ir::Type::Int, size, {}, std::make_shared<std::vector<uint32_t>>(std::move(grid.words))});
    const auto place = unflatten<PartGrid::Place>(constant(flatten(grid.place)));
    const Int list(load_element(table, ir::Type::Int, PartGrid::cell_at(place, point)));
    Var<Float> least(max(from_bits(Int(load_element(table, ir::Type::Int, list))), place.least_at(point)));
    Var<Int> word(list + 1);
    for (const PartKind& kind : kinds)
        add_listed(kind, point, constant(kind.shared), table, word, least);
    return *least;
}

} // namespace

void prune_union(Field& field) {
    if (!field.slope || field.has_walls || !field.estimators.empty())
        return;
    std::vector<PartKind> common = take_apart(field.distance, field.constants);
    // A union starts from a large number, which is no part.
    std::erase_if(common, [](const PartKind& kind) {
        return kind.function.body.instructions.empty() && kind.shared.size() == 1 &&
               kind.shared[0].as_float() > 0;
    });
    const auto others = std::ranges::stable_partition(
        common, [](const PartKind& kind) { return kind.rows.size() >= least_rows; });
    const std::vector<PartKind> rare(others.begin(), others.end());
    common.erase(others.begin(), others.end());
    size_t rare_parts = 0;
    for (const PartKind& kind : rare)
        rare_parts += kind.rows.size();
    if (common.size() > most_kinds || rare_parts > most_rare_parts)
        return;
    // With no parts to leave out, all that is saved is the work in loops that does not depend on the point.
    if (common.empty() && (rare.size() != 1 || static_cast<double>(code_size(rare[0].function.body)) >
                                                   least_saving * likely_cost(field.distance.body)))
        return;

    field.constants.clear();
    const PassIn constant = [&](const ir::Values& literals) {
        field.constants.append_range(literals);
        return parameters(ir::types_of(literals));
    };
    field.distance = ir::simplify(record_values([&] {
        const auto point = parameter<Vec3>();
        std::optional<Float> least;
        if (!common.empty()) {
            PartGrid grid(common, field.slope.value_or(1));
            // The search for bounds runs out of time on so large a function.
            for (size_t axis = 0; axis < 3 && rare.empty(); ++axis) {
                field.bounds.low[axis] = std::max(field.bounds.low[axis], grid.bounds.low[axis]);
                field.bounds.high[axis] = std::min(field.bounds.high[axis], grid.bounds.high[axis]);
            }
            least = least_of_near_parts(common, std::move(grid), point, constant);
        }
        for (const PartKind& kind : rare) {
            const ir::Values shared = constant(kind.shared);
            for (const ir::Values& row : kind.rows) {
                const Float term(call(kind.function, joined(point, constant(row), shared))[0]);
                least = least ? min(*least, term) : term;
            }
        }
        return ir::Values{least.value_or(infinity).value, ir::literal(false)};
    }));
}

} // namespace isolume::field
