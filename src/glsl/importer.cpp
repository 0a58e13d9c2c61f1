#include "glsl/importer.hpp"

#include "glsl/control_flow.hpp"
#include "glsl/front_end.hpp"
#include "glsl/operations.hpp"
#include "glsl/storage.hpp"
#include "staged/vec3.hpp"

#include <fmt/core.h>

#include <list>

namespace isolume::glsl {
namespace {

using namespace staged;
using ir::Values;

constexpr size_t max_expanded_size = 2'000'000;

struct Pointer {
    Storage* storage;
    Offset offset;
};

class Importer {
public:
    explicit Importer(const Module& module) : module_(module), values_(module.constants) {}

    Values run(const Function& function, std::vector<Parameter>& parameters) {
        const Values point = flatten(parameter<Vec3>());
        const auto time = parameter<Float>();
        std::list<Storage> storage;
        try {
            for (const Instruction& global : module_.globals)
                declare_global(global, time, parameters, storage);
            call(module_.functions.at(module_.entry_point));
            // A `const` parameter comes by value, and any other by pointer.
            values_[function.parameters[0]] = point;
            pointers_[function.parameters[0]] = {&storage.emplace_back(point, false)};
            return call(function);
        } catch (Unsupported& problem) {
            problem.line = line_;
            throw;
        }
    }

private:
    void declare_global(const Instruction& global, Float time, std::vector<Parameter>& parameters,
                        std::list<Storage>& storage) {
        const Type& type = module_.pointee(global.type);
        const std::string name = module_.name(global.result);
        const bool is_uniform = global.operands[0] == spv::StorageClassUniformConstant;
        if (global.operands[0] == spv::StorageClassPrivate || global.operands[0] == spv::StorageClassOutput) {
            declare(global, storage);
        } else if (is_uniform && type.name == "float" && std::ranges::count(clock_names, name) > 0) {
            pointers_[global.result] = {&storage.emplace_back(flatten(time), false)};
        } else if (is_uniform && !type.scalars.empty()) {
            parameters.push_back(
                {name, type.name, global.operands.size() > 1 ? values_.at(global.operands[1]) : zeros(type)});
            pointers_[global.result] = {&storage.emplace_back(staged::parameters(type.scalars), false)};
        }
    }

    void declare(const Instruction& variable, std::list<Storage>& storage) {
        const auto constant = module_.constant_variables.find(variable.result);
        const bool is_constant = constant != module_.constant_variables.end();
        const Values initial = variable.op == spv::OpPhi      ? zeros(module_.type(variable.type))
                               : is_constant                  ? values_.at(constant->second)
                               : variable.operands.size() > 1 ? values_.at(variable.operands[1])
                                                              : zeros(module_.pointee(variable.type));
        pointers_[variable.result] = {&storage.emplace_back(initial, is_constant)};
        spend(initial.size());
    }

    Values call(const Function& function) {
        std::list<Storage> storage;
        for (const Instruction& local : function.locals)
            declare(local, storage);
        return run_function_body(
            module_, function,
            {[&](const Block& block) { run_block(block); }, [&](Id id) { return values_.at(id); }});
    }

    void run_block(const Block& block) {
        for (const Instruction& instruction : block.instructions) {
            line_ = instruction.line;
            Values result = execute(instruction);
            spend(1 + result.size() / 4);
            values_[instruction.result] = std::move(result);
        }
        for (const auto& [phi, value] : block.phi_values)
            store(phi, values_.at(value));
        line_ = block.terminator.line;
    }

    void spend(size_t size) {
        spent_ += size;
        if (spent_ + builder().value_count() > max_expanded_size)
            throw Unsupported(fmt::format(
                "the shader is too large: with its calls expanded, it passes the limit of {} operations",
                max_expanded_size));
    }

    Values execute(const Instruction& instruction) {
        const auto operands = instruction.operands;
        switch (instruction.op) {
        case spv::OpPhi: return load(instruction.result, instruction.type);
        case spv::OpLoad: return load(operands[0], instruction.type);
        case spv::OpStore:
            if (!module_.constant_variables.contains(operands[0]))
                store(operands[0], values_.at(operands[1]));
            return {};
        case spv::OpAccessChain:
            pointers_[instruction.result] = follow(operands[0], operands.subspan(1));
            return {};
        case spv::OpFunctionCall: return call_with(module_.functions.at(operands[0]), operands.subspan(1));
        case spv::OpExtInst: return call_builtin(instruction);
        case spv::OpCompositeExtract: {
            const auto first = values_.at(operands[0]).begin() + offset_of(operands[0], operands.subspan(1));
            return {first, first + std::ssize(module_.type(instruction.type).scalars)};
        }
        case spv::OpCompositeInsert: {
            Values whole = values_.at(operands[1]);
            std::ranges::copy(values_.at(operands[0]),
                              whole.begin() + offset_of(operands[1], operands.subspan(2)));
            return whole;
        }
        case spv::OpVectorShuffle: {
            const Operands sources = values_of(operands.first(2));
            Values picked;
            for (const uint32_t i : operands.subspan(2))
                picked.push_back(i < sources[0].size() ? sources[0][i] : sources[1].at(i - sources[0].size()));
            return picked;
        }
        default:
            if (instruction.type == 0)
                throw Unsupported("this statement is not supported in a distance function");
            return apply_operator(instruction.op, values_of(operands), module_.type(instruction.type),
                                  module_.is_precise(instruction.result));
        }
    }

    Operands values_of(std::span<const Id> ids) const {
        Operands values;
        for (const Id id : ids)
            values.push_back(values_.contains(id) ? values_.at(id) : Values{});
        return values;
    }

    ptrdiff_t offset_of(Id composite, std::span<const uint32_t> indices) const {
        const Type* type = &module_.type_of(composite);
        ptrdiff_t offset = 0;
        for (const uint32_t index : indices) {
            const auto [part, start] = module_.part(*type, index);
            type = part;
            offset += start;
        }
        return offset;
    }

    const Pointer& pointer(Id id) const {
        if (const auto found = pointers_.find(id); found != pointers_.end())
            return found->second;
        const std::string name = module_.name(id);
        if (module_.type(module_.type_of(id).members[0]).scalars.empty())
            throw Unsupported(fmt::format("'{}' is a texture, and a distance function cannot read one", name));
        if (name.empty())
            throw Unsupported("blocks of uniforms are not supported; declare each uniform on its own");
        throw Unsupported(fmt::format("'{}' is an input that a distance function does not have", name));
    }

    Pointer follow(Id base, std::span<const Id> indices) const {
        Pointer result = pointer(base);
        const Type* type = &module_.type(module_.type_of(base).members[0]);
        for (const Id id : indices) {
            const Int index(values_.at(id)[0]);
            const bool is_struct = type->kind == spv::OpTypeStruct;
            const auto [part, start] = module_.part(*type, is_struct ? index.get() : 0);
            result.offset = is_struct ? result.offset.plus(start)
                                      : result.offset.indexed(index, type->count,
                                                              static_cast<uint32_t>(part->scalars.size()));
            type = part;
        }
        return result;
    }

    Values load(Id from, Id type) const {
        return pointer(from).storage->load(pointer(from).offset, module_.type(type));
    }
    void store(Id to, const Values& values) { pointer(to).storage->store(pointer(to).offset, values); }

    /// GLSL has no recursion, so one entry for each id serves all calls.
    Values call_with(const Function& function, std::span<const Id> arguments) {
        for (size_t i = 0; i < arguments.size(); ++i) {
            if (module_.type(function.parameter_types[i]).kind == spv::OpTypePointer)
                pointers_[function.parameters[i]] = pointer(arguments[i]);
            else
                values_[function.parameters[i]] = values_.at(arguments[i]);
        }
        return call(function);
    }

    Values call_builtin(const Instruction& instruction) {
        const auto arguments = instruction.operands.subspan(2);
        const bool has_output = module_.type_of(arguments.back()).kind == spv::OpTypePointer;
        Values results = apply_builtin(instruction.operands[1],
                                       values_of(arguments.first(arguments.size() - (has_output ? 1 : 0))));
        if (has_output) {
            store(arguments.back(), {results.begin() + std::ssize(results) / 2, results.end()});
            results.resize(results.size() / 2);
        }
        return results;
    }

    const Module& module_;
    std::unordered_map<Id, Values> values_;
    std::unordered_map<Id, Pointer> pointers_;
    size_t spent_ = 0;
    int line_ = 0;
};

} // namespace

ir::Function import_function(const Module& module, const Function& function,
                             std::vector<Parameter>& parameters) {
    return record_values([&] { return Importer(module).run(function, parameters); });
}

} // namespace isolume::glsl
