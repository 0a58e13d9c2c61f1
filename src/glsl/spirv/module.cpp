#define SPV_ENABLE_UTILITY_CODE
#include "glsl/spirv/module.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace isolume::glsl {
namespace {

constexpr size_t header_words = 5;
constexpr size_t max_scalars_in_a_type = 65536;

std::vector<Instruction> split(std::span<const uint32_t> words) {
    std::vector<Instruction> code;
    int line = 0;
    for (words = words.subspan(header_words); !words.empty(); words = words.subspan(words[0] >> 16)) {
        Instruction instruction{.op = static_cast<spv::Op>(words[0] & 0xffff), .line = line};
        bool has_result = false;
        bool has_type = false;
        spv::HasResultAndType(instruction.op, &has_result, &has_type);
        size_t next = 1;
        instruction.type = has_type ? words[next++] : 0;
        instruction.result = has_result ? words[next++] : 0;
        instruction.operands = words.subspan(next, (words[0] >> 16) - next);
        if (instruction.op == spv::OpLine)
            line = static_cast<int>(instruction.operands[1]);
        else if (instruction.op != spv::OpNoLine)
            code.push_back(instruction);
    }
    return code;
}

bool ends_block(spv::Op op) { return op >= spv::OpBranch && op <= spv::OpUnreachable; }

} // namespace

ir::Values zeros(const Type& type) {
    ir::Values values;
    for (const ir::Type scalar : type.scalars)
        values.push_back(ir::literal(scalar, 0));
    return values;
}

Module::Module(std::vector<uint32_t> words) : words_(std::move(words)) {
    const std::vector<Instruction> code = split(words_);
    Function* function = nullptr;
    Block* block = nullptr;
    for (const Instruction& instruction : code) {
        if (instruction.type != 0)
            value_types_[instruction.result] = instruction.type;
        if (instruction.op == spv::OpFunction) {
            const std::string mangled = name(instruction.result);
            function = &functions[instruction.result];
            *function = {mangled.substr(0, mangled.find('(')), instruction.line, instruction.type};
        } else if (function == nullptr) {
            declare(instruction);
        } else if (instruction.op == spv::OpFunctionParameter) {
            function->parameters.push_back(instruction.result);
            function->parameter_types.push_back(instruction.type);
        } else if (instruction.op == spv::OpLabel) {
            block = &blocks[instruction.result];
            if (function->first_block == 0)
                function->first_block = instruction.result;
        } else if (instruction.op == spv::OpVariable) {
            function->locals.push_back(instruction);
        } else if (instruction.op == spv::OpSelectionMerge || instruction.op == spv::OpLoopMerge) {
            block->merge = instruction;
        } else if (ends_block(instruction.op)) {
            block->terminator = instruction;
        } else if (instruction.op != spv::OpFunctionEnd) {
            block->instructions.push_back(instruction);
        }
        if (instruction.op == spv::OpFunctionCall)
            function->callees.push_back(instruction.operands[0]);
        if (instruction.op == spv::OpPhi) {
            function->locals.push_back(instruction);
            for (size_t i = 0; i < instruction.operands.size(); i += 2)
                blocks[instruction.operands[i + 1]].phi_values.emplace_back(instruction.result,
                                                                            instruction.operands[i]);
        }
    }
    find_constant_variables(code);
}

std::pair<const Type*, uint32_t> Module::part(const Type& composite, uint32_t index) const {
    if (composite.kind != spv::OpTypeStruct) {
        const Type& element = type(composite.members[0]);
        return {&element, std::min(index, composite.count - 1) * element.scalars.size()};
    }
    size_t offset = 0;
    for (uint32_t member = 0; member < index; ++member)
        offset += type(composite.members[member]).scalars.size();
    return {&type(composite.members[index]), offset};
}

void Module::declare(const Instruction& instruction) {
    const auto operands = instruction.operands;
    if (instruction.op == spv::OpEntryPoint)
        entry_point = operands[1];
    else if (instruction.op == spv::OpName)
        names_[operands[0]] = reinterpret_cast<const char*>(&operands[1]);
    else if (instruction.op == spv::OpDecorate && operands[1] == spv::DecorationNoContraction)
        precise_.insert(operands[0]);
    else if (instruction.op == spv::OpVariable)
        globals.push_back(instruction);
    else if (instruction.type != 0)
        declare_constant(instruction);
    else if (instruction.result != 0)
        declare_type(instruction);
}

void Module::declare_type(const Instruction& instruction) {
    const auto operands = instruction.operands;
    Type declared{.kind = instruction.op, .name = name(instruction.result)};
    const auto append = [&](Id member, size_t count) {
        const std::vector<ir::Type>& scalars = type(member).scalars;
        if (declared.scalars.size() + count * scalars.size() > max_scalars_in_a_type)
            throw Unsupported(
                fmt::format("an array is larger than the limit of {} numbers", max_scalars_in_a_type));
        declared.members.push_back(member);
        declared.count = static_cast<uint32_t>(count);
        for (size_t i = 0; i < count && !scalars.empty(); ++i)
            declared.scalars.insert(declared.scalars.end(), scalars.begin(), scalars.end());
        return type(member).name;
    };
    switch (instruction.op) {
    case spv::OpTypeBool:
        declared = {.kind = instruction.op, .name = "bool", .scalars = {ir::Type::Bool}};
        break;
    case spv::OpTypeInt:
        if (operands[0] != 32)
            throw Unsupported("integers of other sizes than 32 bits are not supported");
        declared = {
            .kind = instruction.op, .name = operands[1] != 0 ? "int" : "uint", .scalars = {ir::Type::Int}};
        break;
    case spv::OpTypeFloat:
        if (operands[0] < 32)
            throw Unsupported("16-bit floats are not supported");
        declared = {.kind = instruction.op,
                    .name = "float",
                    .scalars = {ir::Type::Float},
                    .is_double = operands[0] == 64};
        break;
    case spv::OpTypeVector: {
        const std::string element = append(operands[0], operands[1]);
        declared.name = fmt::format("{}vec{}", element.substr(0, element == "float" ? 0 : 1), declared.count);
        break;
    }
    case spv::OpTypeMatrix: {
        const char rows = append(operands[0], operands[1]).back();
        declared.name = fmt::format("mat{}", declared.count);
        if (declared.name.back() != rows)
            declared.name += {'x', rows};
        break;
    }
    case spv::OpTypeArray: {
        const uint32_t count = constants.at(operands[1]).at(0).bits;
        declared.name = fmt::format("{}[{}]", append(operands[0], count), count);
        break;
    }
    case spv::OpTypeStruct:
        for (const Id member : operands)
            append(member, 1);
        break;
    case spv::OpTypeImage: declared.dimensions = static_cast<spv::Dim>(operands[1]); break;
    case spv::OpTypeSampledImage: declared.dimensions = type(operands[0]).dimensions; break;
    case spv::OpTypePointer: declared.members = {operands[1]}; break;
    default: break;
    }
    types_[instruction.result] = std::move(declared);
}

void Module::declare_constant(const Instruction& instruction) {
    const auto operands = instruction.operands;
    ir::Values value = zeros(type(instruction.type));
    switch (instruction.op) {
    case spv::OpConstantTrue:
    case spv::OpSpecConstantTrue: value = {ir::literal(true)}; break;
    case spv::OpConstant:
    case spv::OpSpecConstant:
        value[0].bits = operands[0];
        if (type(instruction.type).is_double)
            value = {ir::literal(
                static_cast<float>(std::bit_cast<double>(uint64_t{operands[1]} << 32 | operands[0])))};
        break;
    case spv::OpConstantComposite:
    case spv::OpSpecConstantComposite:
        value.clear();
        for (const Id member : operands)
            value.insert(value.end(), constants.at(member).begin(), constants.at(member).end());
        break;
    case spv::OpSpecConstantOp: throw Unsupported("arithmetic on specialisation constants is not supported");
    default: break;
    }
    constants[instruction.result] = std::move(value);
}

/// glslang copies a constant array into a variable to index it. Found again, it can be a table.
void Module::find_constant_variables(const std::vector<Instruction>& code) {
    std::unordered_map<Id, Id> roots;
    std::unordered_set<Id> written;
    const auto write = [&](Id pointer) {
        const Id root = roots.contains(pointer) ? roots[pointer] : pointer;
        constant_variables.erase(root);
        return written.insert(root).second;
    };
    Id function = 0;
    Id block = 0;
    for (const Instruction& instruction : code) {
        const auto operands = instruction.operands;
        if (instruction.op == spv::OpFunction) {
            function = instruction.result;
        } else if (instruction.op == spv::OpLabel) {
            block = instruction.result;
        } else if (instruction.op == spv::OpAccessChain) {
            roots[instruction.result] = roots.contains(operands[0]) ? roots[operands[0]] : operands[0];
        } else if (instruction.op == spv::OpFunctionCall || instruction.op == spv::OpExtInst) {
            for (const Id argument : operands.subspan(instruction.op == spv::OpExtInst ? 2 : 1))
                write(argument);
        } else if (instruction.op == spv::OpStore && write(operands[0]) && !roots.contains(operands[0]) &&
                   constants.contains(operands[1])) {
            const Function& owner = functions.at(function);
            const bool is_initialiser =
                block == owner.first_block &&
                (function == entry_point ||
                 std::ranges::contains(owner.locals, operands[0], &Instruction::result));
            if (is_initialiser || name(operands[0]) == "indexable")
                constant_variables[operands[0]] = operands[1];
        }
    }
}

} // namespace isolume::glsl
