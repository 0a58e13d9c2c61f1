// A SPIR-V module from glslang, indexed. Composite values are flat lists of scalars, matrices by column.
#pragma once

#include "ir/ir.hpp"

#include <spirv/unified1/spirv.hpp>

#include <map>
#include <span>
#include <stdexcept>
#include <unordered_map>
#include <unordered_set>

namespace isolume::glsl {

using Id = uint32_t;

/// Something in the shader that we cannot run.
struct Unsupported : std::runtime_error {
    using runtime_error::runtime_error;
};

struct Instruction {
    spv::Op op = spv::OpNop;
    Id type = 0, result = 0;
    std::span<const uint32_t> operands;
    int line = 0;
};

struct Type {
    spv::Op kind = spv::OpNop;
    std::string name;
    /// A struct's members; else the one type that this points to or has `count` of.
    std::vector<Id> members;
    uint32_t count = 0;
    std::vector<ir::Type> scalars;
    bool is_double = false;
    /// Of a sampler or an image.
    spv::Dim dimensions = spv::Dim2D;
};

struct Block {
    std::vector<Instruction> instructions;
    Instruction merge, terminator;
    /// The phis of other blocks, each with the value that it takes when control comes from here.
    std::vector<std::pair<Id, Id>> phi_values;
};

struct Function {
    std::string name;
    int line = 0;
    Id result_type = 0, first_block = 0;
    std::vector<Id> parameters, parameter_types;
    /// Variables and phis.
    std::vector<Instruction> locals;
    std::vector<Id> callees;
};

class Module {
public:
    explicit Module(std::vector<uint32_t> words);
    Module(const Module&) = delete;
    Module& operator=(const Module&) = delete;

    const Type& type(Id id) const { return types_.at(id); }
    const Type& pointee(Id pointer_type) const { return type(type(pointer_type).members[0]); }
    /// The type of a part of a composite, and the scalar at which it starts.
    std::pair<const Type*, uint32_t> part(const Type& composite, uint32_t index) const;
    const Type& type_of(Id value) const { return type(value_types_.at(value)); }
    std::string name(Id id) const { return names_.contains(id) ? names_.at(id) : std::string(); }
    /// Whether the shader says `precise` of this result.
    bool is_precise(Id id) const { return precise_.contains(id); }

    Id entry_point = 0;
    std::map<Id, Function> functions;
    std::unordered_map<Id, Block> blocks;
    std::unordered_map<Id, ir::Values> constants;
    std::vector<Instruction> globals;
    /// Variables that hold one constant from before their first use to the end, with that constant.
    std::unordered_map<Id, Id> constant_variables;

private:
    void declare(const Instruction& instruction);
    void declare_type(const Instruction& instruction);
    void declare_constant(const Instruction& instruction);
    void find_constant_variables(const std::vector<Instruction>& code);

    std::vector<uint32_t> words_;
    std::unordered_map<Id, Type> types_;
    std::unordered_map<Id, Id> value_types_;
    std::unordered_map<Id, std::string> names_;
    std::unordered_set<Id> precise_;
};

/// Zeros of the type's shape.
ir::Values zeros(const Type& type);

} // namespace isolume::glsl
