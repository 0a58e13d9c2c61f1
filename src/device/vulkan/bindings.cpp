#include "device/vulkan/bindings.hpp"

#include "ir/rewriter.hpp"
#include "staged/maths.hpp"

#include <map>

namespace isolume::device::vulkan {
namespace {

using namespace staged;
using ir::Op;

class Binder : public ir::Rewriter {
public:
    Binder(const ir::Function& source, std::vector<uint32_t>& tables)
        : Rewriter(source, staged::builder()), tables_(tables) {}

private:
    ir::Values rewrite(const ir::Instruction& instruction) override {
        const uint32_t slot = instruction.slot;
        const ir::Values x = copies_of(instruction.operands);
        const auto header = [&](uint32_t word) {
            return Int(builder().uniform(2 * slot + word, ir::Type::Int));
        };
        const auto place = [&](Int item, uint32_t column) { return header(1) * column + item; };
        switch (instruction.op) {
        case Op::Uniform: return {builder().uniform(header_words + slot, instruction.results[0].type)};
        case Op::QueueLoad:
            return {load_word(slots::first_queue + slot, place(Int(x[0]), instruction.column),
                              instruction.results[0].type)};
        case Op::QueueStore:
            store_word(slots::first_queue + slot, place(Int(x[0]), instruction.column), x[1]);
            return {};
        case Op::Push: {
            const Int item = claim(header(0));
            for (uint32_t column = 0; column < x.size(); ++column)
                store_word(slots::first_queue + slot, place(item, column), x[column]);
            return {};
        }
        case Op::ArrayLoad:
            if (const ir::Array& array = source().arrays[slot]; array.is_table())
                return {load_word(slots::tables, unsigned_min(Int(x[0]), array.size - 1) + start_of(array),
                                  array.type)};
            [[fallthrough]];
        default: return Rewriter::rewrite(instruction);
        }
    }

    uint32_t start_of(const ir::Array& array) {
        const std::vector<uint32_t>& words = array.texels ? *array.texels : array.contents;
        const auto [entry, is_new] = starts_.try_emplace(&words, tables_.size());
        if (is_new)
            tables_.insert(tables_.end(), words.begin(), words.end());
        return entry->second;
    }

    std::vector<uint32_t>& tables_;
    std::map<const std::vector<uint32_t>*, uint32_t> starts_;
};

} // namespace

Bound bind_memory(const ir::Function& body) {
    Bound bound;
    bound.body = record_values([&] { return Binder(body, bound.tables).splice(parameters_like(body)); });
    return bound;
}

ir::Value load_word(uint32_t slot, Int word, ir::Type type) {
    return builder().add({.op = Op::Load, .operands = {word.value}, .slot = slot}, {type})[0];
}

void store_word(uint32_t slot, Int word, ir::Value value) {
    builder().add({.op = Op::Store, .operands = {word.value, value}, .slot = slot});
}

Int claim(Int word) {
    return Int(
        builder().add({.op = Op::Claim, .operands = {word.value}, .slot = slots::control}, {ir::Type::Int})[0]);
}

} // namespace isolume::device::vulkan
