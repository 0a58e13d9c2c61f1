#include "glsl/finding/replay.hpp"

#include "glsl/spirv/snapshot.hpp"
#include "ir/rewriter.hpp"
#include "ir/simplify.hpp"
#include "staged/control.hpp"

#include <utility>

namespace isolume::glsl {
namespace {

using namespace staged;
using ir::Op;
using ir::Values;

class Replay : public ir::Rewriter {
public:
    /// Exactly one of `point` and `distance` takes the place of the march's own.
    Replay(const MarkedImage& image, const March& march, std::optional<Vec3> point,
           std::optional<Float> distance)
        : Rewriter(image.function, staged::builder()), march_(march), definitions_(image.definitions),
          point_(point), distance_(distance),
          path_(image.definitions.path_to(image.definitions.of(march.distance).instruction)) {
        path_.emplace(march.loop, march.loop->blocks.data());
        if (const ir::Instruction* level = march.level ? definitions_.of(*march.level).instruction : nullptr)
            path_.merge(definitions_.path_to(level));
    }

    using Rewriter::splice;

    FirstTurns turns{.is_reached = true};
    Float distance;
    Values snapshot;

private:
    Values rewrite(const ir::Instruction& instruction) override {
        if (is_done_)
            return zeros_like(instruction.results);
        Values results = path_.contains(&instruction) ? enter(instruction) : copy_plainly(instruction);
        substitute(instruction.results, results);
        note_threshold(instruction);
        return results;
    }

    void substitute(const Values& originals, Values& copies) {
        for (size_t i = 0; i < originals.size(); ++i) {
            if (const auto found = std::ranges::find(march_.point, originals[i]);
                point_ && found != march_.point.end())
                copies[i] = (*point_)[(found - march_.point.begin()) % 3].value;
            else if (distance_ && originals[i] == march_.distance && found == march_.point.end())
                copies[i] = distance_->value;
        }
    }

    Values copy_plainly(const ir::Instruction& instruction) {
        Values x = copies_of(instruction.operands);
        switch (instruction.op) {

        case Op::Mark: return x;
        case Op::Push: note_snapshot(instruction.operands, x); return {};
        // A mark may have kept a product from being fused.
        case Op::Add:
            return flatten(follows_mark(instruction) ? Float(x[0]) + Float(x[1])
                                                     : unfused_add(Float(x[0]), Float(x[1])));
        case Op::Sub:
            return flatten(follows_mark(instruction) ? Float(x[0]) - Float(x[1])
                                                     : unfused_sub(Float(x[0]), Float(x[1])));
        case Op::Break:
            if (open_blocks_ > 0)
                break;
            note_condition(!Bool(x[0]));
            return {};
        default: break;
        }
        ++open_blocks_;
        Values results = Rewriter::rewrite(instruction);
        --open_blocks_;
        return results;
    }

    bool follows_mark(const ir::Instruction& instruction) const {
        return std::ranges::any_of(instruction.operands, [&](ir::Value operand) {
            const ir::Instruction* source = definitions_.of(operand).instruction;
            return source != nullptr && source->op == Op::Mark;
        });
    }

    void note_snapshot(const Values& originals, const Values& copies) {
        if (!turn_ || open_blocks_ > 0 || !snapshot.empty())
            return;
        snapshot = copies;
        if (const auto at = std::ranges::find(originals, march_.distance) - originals.begin();
            std::cmp_less(at, snapshot_results))
            std::rotate(snapshot.begin(), snapshot.begin() + at, snapshot.begin() + at + 1);
    }

    void note_condition(Bool holds) {
        if (!turn_)
            turns.is_reached = turns.is_reached & holds;
    }

    Values enter(const ir::Instruction& instruction) {
        const ir::Block& block = *path_.at(&instruction);
        Values state = copies_of(instruction.operands);
        if (instruction.op == Op::If) {
            note_condition(Bool(state[0]) ^ (&block != instruction.blocks.data()));
            return splice(block, {});
        }
        if (&instruction != march_.loop) {
            splice(block, state);
            return zeros_like(instruction.results);
        }
        for (size_t turn = 0; turn < (point_ ? 1 : FirstTurns::count); ++turn) {
            turn_ = turn;
            turns.thresholds[turn] = infinity;
            substitute(block.parameters, state);
            state = splice(block, state);
            turns.points[turn] = unflatten<Vec3>(copies_of({march_.point.begin(), march_.point.begin() + 3}));
        }
        distance =
            Float(copy_of(march_.distance)) - Float(march_.level ? copy_of(*march_.level) : ir::literal(0.0F));
        is_done_ = true;
        return zeros_like(instruction.results);
    }

    void note_threshold(const ir::Instruction& instruction) {
        for (const auto& [comparison, side] : march_.hit_tests)
            if (comparison == &instruction && distance_ && turn_ && open_blocks_ == 0) {
                const Float threshold = Float(copy_of(instruction.operands[1 - side])) *
                                        abs(*distance_ / Float(copy_of(instruction.operands[side])));
                turns.thresholds[*turn_] =
                    min(turns.thresholds[*turn_], select(threshold > 0, threshold, infinity));
            }
    }

    const March& march_;
    const Definitions& definitions_;
    std::optional<Vec3> point_;
    std::optional<Float> distance_;
    Definitions::Path path_;
    /// Of those that are copied as they are.
    int open_blocks_ = 0;
    std::optional<size_t> turn_;
    bool is_done_ = false;
};

ir::Function cut_at_a_point(const MarkedImage& image, March march,
                            const std::function<Values(const Replay&)>& results) {
    march.distance = march.part.value_or(march.distance);
    return ir::simplify(record_values([&] {
        Replay replay(image, march, parameter<Vec3>(), std::nullopt);
        replay.splice(parameters_like(image.function));
        return results(replay);
    }));
}

} // namespace

ir::Function cut_distance(const MarkedImage& image, const March& march) {
    return cut_at_a_point(image, march, [](const Replay& replay) { return flatten(replay.distance); });
}

ir::Function cut_snapshot(const MarkedImage& image, const March& march) {
    return cut_at_a_point(image, march, &Replay::snapshot);
}

ir::Function cut_first_turns(const MarkedImage& image, const March& march) {
    return ir::simplify(record_values([&] {
        Replay replay(image, march, std::nullopt, parameter<Float>());
        replay.splice(parameters_like(image.function));
        return flatten(replay.turns);
    }));
}

} // namespace isolume::glsl
