#include "device/vulkan/gate.hpp"

#include "device/vulkan/bindings.hpp"
#include "staged/maths.hpp"
#include "staged/memory.hpp"

namespace isolume::device::vulkan {
namespace {

using namespace staged;

Int read(Int word) { return Int(load_word(slots::control, word)); }
void write(Int word, Int value) { store_word(slots::control, word, value.value); }

void begin_launch(const Gate& gate) {
    for (const Int word : gate.cleared)
        branch(word != control::none, [&] { write(word, 0); });
    write(control::item_count, choose(
                                   gate.count_word == control::none, [&] { return gate.count; },
                                   [&] { return read(gate.count_word); }));
    for (uint32_t cursor = 0; cursor < control::cursor_count; ++cursor)
        write(control::first_cursor + cursor * control::cursor_spacing, 0);
}

void pass(const Gate& gate, const Target& target) {
    branch(gate.is_first, [&] {
        write(control::stalled_at, control::none);
        write(control::is_unfinished, 0);
        write(control::clock, 0);
        write(control::deadline, gate.deadline);
        write(control::groups + 1, 1);
        write(control::groups + 2, 1);
    });
    const Bool is_open = read(control::is_unfinished) == 0;
    branch((!is_open) & (read(control::stalled_at) == control::none),
           [&] { write(control::stalled_at, gate.launch - 1); });
    branch(is_open & !gate.resumes, [&] { begin_launch(gate); });
    const Int groups = (read(control::item_count) + (group_size - 1)) / group_size;
    write(control::groups, select(is_open, unsigned_min(groups, target.groups), 0));
}

} // namespace

ir::Function make_gate(const Target& target) {
    return record<Int>([&](Int thread) { branch(thread == 0, [&] { pass(uniform<Gate>(0), target); }); });
}

} // namespace isolume::device::vulkan
