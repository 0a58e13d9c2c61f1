#include "glsl/spirv/importer.hpp"

#include "glsl/spirv/control_flow.hpp"
#include "glsl/spirv/operations.hpp"
#include "glsl/spirv/pixel_operations.hpp"
#include "glsl/spirv/snapshot.hpp"
#include "glsl/spirv/storage.hpp"
#include "glsl/text/repairs.hpp"
#include "ir/simplify.hpp"
#include "staged/memory.hpp"
#include "staged/vec3.hpp"

#include <fmt/core.h>

#include <list>
#include <ranges>
#include <utility>

namespace isolume::glsl {
namespace {

using namespace staged;
using ir::Values;

constexpr size_t max_expanded_size = 2'000'000;
constexpr size_t max_marked_scalars = 32;

/// To numbers, or to a sampler.
struct Pointer {
    Storage* storage = nullptr;
    Offset offset;
    const Channel* channel = nullptr;
};

/// As many of the numbers as the type holds, and then zeros.
Values converted(const std::vector<Float>& numbers, const Type& type) {
    Values values = zeros(type);
    for (size_t i = 0; i < std::min(values.size(), numbers.size()); ++i)
        if (values[i].type != ir::Type::Bool)
            values[i] = values[i].type == ir::Type::Float ? numbers[i].value : to_int(numbers[i]).value;
    return values;
}

class Importer {
public:
    Importer(const Pass& pass, std::vector<Label>* labels, const Function* watched = nullptr)
        : pass_(pass), module_(*pass.module), labels_(labels), watched_(watched), values_(module_.constants),
          pixel_(parameter<Pixel>()) {
        for (const Parameter& uniform : pass.uniforms)
            uniforms_[uniform.name] = parameters(ir::types_of(uniform.value));
    }

    Values run_main() {
        has_neighbours_ = labels_ == nullptr;
        return run([&] {
            call(*find_main(module_));
            return color();
        });
    }

    /// `body` runs once the globals are set up.
    Values run(const std::function<Values()>& body) {
        std::list<Storage> storage;
        try {
            for (const Instruction& global : module_.globals)
                declare_global(global, storage);
            call(module_.functions.at(module_.entry_point));
            return body();
        } catch (const Unsupported& problem) {
            throw Error(pass_.code.locate(line_), problem.what());
        }
    }

    /// For a function of vec3s. A `const` parameter comes by value, and any other by pointer.
    Values call_at(const Function& function, std::span<const Vec3> arguments) {
        std::list<Storage> storage;
        for (const auto [parameter, argument] : std::views::zip(function.parameters, arguments)) {
            values_[parameter] = flatten(argument);
            pointers_[parameter] = {&storage.emplace_back(flatten(argument), false)};
        }
        return call(function);
    }

    Values take_snapshot(const Values& results) const {
        Values values = as_floats(results);
        values.resize(snapshot_results, ir::literal(std::numeric_limits<float>::quiet_NaN()));
        for (const Instruction* global : snapshot_globals(module_))
            values.append_range(load_whole(global->result));
        return values;
    }

    void restore(const Values& snapshot) {
        for (auto next = snapshot.begin() + snapshot_results;
             const Instruction* global : snapshot_globals(module_)) {
            const auto first = std::exchange(next, next + std::ssize(module_.pointee(global->type).scalars));
            store(global->result, {first, next});
        }
    }

private:
    void declare_global(const Instruction& global, std::list<Storage>& storage) {
        const Type& type = module_.pointee(global.type);
        const std::string name = module_.name(global.result);
        const auto hold = [&](const Values& values) {
            pointers_[global.result] = {&storage.emplace_back(values, false)};
        };
        const uint32_t kind = global.operands[0];
        if (kind == spv::StorageClassPrivate || kind == spv::StorageClassOutput)
            declare(global, storage);
        else if (kind == spv::StorageClassInput)
            hold(converted(host_input(name, pixel_), type));
        else if (pass_.channels.contains(name))
            pointers_[global.result] = {.channel = &pass_.channels.at(name)};
        else if (uniforms_.contains(name))
            hold(uniforms_.at(name));
        else if (kind == spv::StorageClassUniformConstant)
            hold(converted(name == "iChannelResolution"
                               ? channel_sizes()
                               : host_uniform(name, pass_.has_short_names, pixel_.screen),
                           type));
        if ((kind == spv::StorageClassOutput && output_ == 0) || name.starts_with("isolume_color"))
            output_ = global.result;
    }

    std::vector<Float> channel_sizes() const {
        std::vector<Float> sizes;
        for (int index = 0; index < 4; ++index) {
            const auto found = pass_.channels.find(fmt::format("iChannel{}", index));
            const bool is_bound = found != pass_.channels.end();
            sizes.insert(sizes.end(), {is_bound ? found->second.texture.width : 1,
                                       is_bound ? found->second.texture.height : 1, 1});
        }
        return sizes;
    }

    Values color() const {
        Values color = output_ != 0 ? load_whole(output_) : Values{};
        std::erase_if(color, [](ir::Value value) { return value.type != ir::Type::Float; });
        color.resize(4, ir::literal(0.0F));
        return select(*discarded_, Values(4, ir::literal(0.0F)), color);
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
        const Function* caller = std::exchange(running_, &function);
        Values result =
            run_function_body(module_, function,
                              {[&](const Block& block) { run_block(block); },
                               [&](Id id) { return values_.at(id); }, [&] { discarded_ = true; }, open_loops_});
        running_ = caller;
        return result;
    }

    bool is_marking() const { return labels_ != nullptr && open_loops_ > 0; }

    Values mark(const Values& values, const Label& label) {
        labels_->push_back(label);
        return builder().add(
            {.op = ir::Op::Mark, .operands = values, .slot = static_cast<uint32_t>(labels_->size() - 1)},
            ir::types_of(values));
    }

    /// Any vec3 that a loop makes may be the point of a march.
    Values mark_point(const Values& values, const Type& type) {
        if (!is_marking() || type.name != "vec3" || std::ranges::any_of(values, &ir::Value::is_literal) ||
            (points_.contains(values[0].bits) && values[1].bits == values[0].bits + 1 &&
             values[2].bits == values[0].bits + 2))
            return values;
        Values marked = mark(values, {Label::Kind::Point, running_});
        points_.insert(marked[0].bits);
        return marked;
    }

    Values mark_results(Values values, const Values& before, const Function& function) {
        for (size_t i = 0; i < values.size(); ++i)
            if (values[i].type == ir::Type::Float && !values[i].is_literal &&
                (i >= before.size() || values[i] != before[i]))
                values[i] = mark({values[i]}, {Label::Kind::Result, &function})[0];
        return values;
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
        case spv::OpImage:
        case spv::OpImageTexelPointer:
        case spv::OpLoad:
            if (pointer(operands[0]).channel == nullptr)
                return load(operands[0], instruction.type);
            pointers_[instruction.result] = pointer(operands[0]);
            return {};
        case spv::OpMemoryBarrier: return {};
        case spv::OpStore:
            if (!module_.constant_variables.contains(operands[0]))
                store(operands[0], mark_point(values_.at(operands[1]), module_.type_of(operands[1])));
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
        default: return calculate(instruction);
        }
    }

    Values calculate(const Instruction& instruction) {
        const spv::Op op = instruction.op;
        const auto operands = instruction.operands;
        if (op == spv::OpImageWrite || op == spv::OpAtomicStore)
            return {};
        if (instruction.type == 0)
            throw Unsupported("this statement is not supported");
        const Type& type = module_.type(instruction.type);
        if (op >= spv::OpAtomicLoad && op <= spv::OpAtomicXor)
            return zeros(type);
        if (is_derivative(op))
            return has_neighbours_ ? apply_derivative(op, values_.at(operands[0]), pixel_.at) : zeros(type);
        if (is_image_operation(op)) {
            const bool has_offset =
                operands.size() > 3 &&
                (operands[2] & (spv::ImageOperandsConstOffsetMask | spv::ImageOperandsOffsetMask)) != 0;
            return apply_image_operation(
                op, channel(operands[0]), operands.size() > 1 ? values_.at(operands[1]) : Values{},
                has_offset && op <= spv::OpImageFetch ? values_.at(operands.back()) : Values{}, type);
        }
        const Values result =
            apply_operator(op, values_of(operands), type, module_.is_precise(instruction.result));
        return op == spv::OpFAdd || op == spv::OpFSub ? mark_point(result, type) : result;
    }

    const Channel& channel(Id sampler) const {
        if (!pointers_.contains(sampler) || pointers_.at(sampler).channel == nullptr)
            throw Unsupported("a sampler must be a uniform of its own, and not part of a struct");
        return *pointers_.at(sampler).channel;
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
        throw Unsupported("blocks of uniforms are not supported; declare each uniform on its own");
    }

    Pointer follow(Id base, std::span<const Id> indices) const {
        Pointer result = pointer(base);
        if (result.channel != nullptr)
            return result;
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
    Values load_whole(Id variable) const { return load(variable, module_.type_of(variable).members[0]); }

    void store(Id to, const Values& values) { pointer(to).storage->store(pointer(to).offset, values); }

    /// GLSL has no recursion, so one entry for each id serves all calls.
    Values call_with(const Function& function, std::span<const Id> arguments) {
        bool takes_a_point = arguments.empty();
        std::vector<std::pair<Id, Values>> variables;
        for (size_t i = 0; i < arguments.size(); ++i) {
            const Type& type = module_.type(function.parameter_types[i]);
            const bool is_pointer = type.kind == spv::OpTypePointer;
            if (is_pointer || type.scalars.empty())
                pointers_[function.parameters[i]] = pointer(arguments[i]);
            else
                values_[function.parameters[i]] = values_.at(arguments[i]);
            const size_t size = (is_pointer ? module_.type(type.members[0]) : type).scalars.size();
            takes_a_point |= size >= 3;
            if (is_marking() && is_pointer && size > 0 && size <= max_marked_scalars &&
                pointer(arguments[i]).channel == nullptr)
                variables.emplace_back(arguments[i], load(arguments[i], type.members[0]));
        }
        if (function.name == "isolume_sample")
            return flatten(channel(arguments[0]).sample(unflatten<Vec3>(load_whole(arguments[1]))));
        Values results = call(function);
        if (!is_marking() || !takes_a_point)
            return results;
        for (const auto& [variable, before] : variables)
            store(variable, mark_results(load_whole(variable), before, function));
        results = mark_results(results, {}, function);
        if (&function == watched_) {
            Values written = results;
            // The first is the point.
            for (const auto& [variable, before] : variables | std::views::drop(1))
                if (load_whole(variable) != before)
                    written.append_range(load_whole(variable));
            push_item(0, take_snapshot(written));
        }
        return results;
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

    const Pass& pass_;
    const Module& module_;
    std::vector<Label>* labels_;
    const Function* watched_;
    std::unordered_map<Id, Values> values_;
    Pixel pixel_;
    std::map<std::string, Values> uniforms_;
    Var<Bool> discarded_;
    Id output_ = 0;
    const Function* running_ = nullptr;
    int open_loops_ = 0;
    /// A field has no pixels beside it to take differences with.
    bool has_neighbours_ = false;
    /// The first value of each marked point.
    std::unordered_set<uint32_t> points_;
    std::unordered_map<Id, Pointer> pointers_;
    size_t spent_ = 0;
    int line_ = 0;
};

} // namespace

const Function* find_main(const Module& module) {
    for (const auto& [id, function] : module.functions)
        if (function.name == main_name && function.parameters.empty())
            return &function;
    return nullptr;
}

ir::Function import_image(const Pass& pass, std::vector<Label>* labels, const Function* watched) {
    return ir::simplify(record_values([&] { return Importer(pass, labels, watched).run_main(); }));
}

ir::Function import_distance(const Pass& pass, const Function& function) {
    return ir::simplify(record_values([&] {
        const std::array point{parameter<Vec3>()};
        Importer importer(pass, nullptr);
        const Values results = importer.run([&] { return importer.call_at(function, point); });
        return Values{*std::ranges::find(results, ir::Type::Float, &ir::Value::type)};
    }));
}

ir::Function import_snapshot(const Pass& pass, const Function* function) {
    return ir::simplify(record_values([&] {
        const std::array point{parameter<Vec3>()};
        Importer importer(pass, nullptr);
        return importer.run([&] {
            return importer.take_snapshot(function != nullptr ? importer.call_at(*function, point) : Values{});
        });
    }));
}

ir::Function import_paint(const Pass& pass, const Function& function) {
    const std::vector<ir::Type> snapshot_types = ir::types_of(import_snapshot(pass, nullptr).body.yields);
    return ir::simplify(record_values([&] {
        const auto place = parameter<std::array<Vec3, 2>>();
        const Values snapshot = parameters(snapshot_types);
        Importer importer(pass, nullptr);
        return importer.run([&] {
            importer.restore(snapshot);
            return as_floats(importer.call_at(function, place));
        });
    }));
}

} // namespace isolume::glsl
