#include "ir/ir.hpp"

#include <fmt/compile.h>
#include <fmt/format.h>

#include <cmath>
#include <iterator>

namespace isolume::ir {
namespace {

char letter(Type type) { return std::string_view("bif")[static_cast<size_t>(type)]; }

void print(std::string& text, const Values& values) {
    for (const Value value : values) {
        text += ' ';
        const auto out = std::back_inserter(text);
        if (!value.is_literal)
            fmt::format_to(out, FMT_COMPILE("{}{}"), letter(value.type), value.bits);
        else if (value.type == Type::Float)
            fmt::format_to(out, FMT_COMPILE("{}f"), value.as_float());
        else if (value.type == Type::Int)
            fmt::format_to(out, FMT_COMPILE("{}"), value.bits);
        else
            text += value.bits != 0 ? "true" : "false";
    }
}

void print(std::string& text, const Block& block, size_t indent) {
    text += " {";
    print(text, block.parameters);
    for (const Instruction& instruction : block.instructions) {
        text.append("\n").append(indent + 1, ' ');
        print(text, instruction.results);
        text.append(instruction.results.empty() ? " " : " = ").append(info(instruction.op).name);
        if (instruction.op >= Op::Uniform && instruction.op <= Op::Mark)
            text += fmt::format("[{}:{}]", instruction.slot, instruction.column);
        print(text, instruction.operands);
        for (const Block& inner : instruction.blocks)
            print(text, inner, indent + 2);
    }
    text.append("\n").append(indent + 2, ' ').append("yield");
    print(text, block.yields);
    text.append("\n").append(indent, ' ').append("}");
}

} // namespace

std::string to_string(const Function& function) {
    std::string text;
    for (const Array& array : function.arrays)
        text += fmt::format("{} {}[{}] {}\n", array.texels ? "texels" : "array", letter(array.type), array.size,
                            fmt::join(array.contents, " "));
    text += "function";
    print(text, function.body, 0);
    return text + '\n';
}

} // namespace isolume::ir
