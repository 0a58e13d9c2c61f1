// Copies a function into a builder, instruction by instruction. Inlining is this as it stands; a pass overrides
// `rewrite` for the instructions that it changes.
#pragma once

#include "ir/builder.hpp"

namespace isolume::ir {

class Rewriter {
public:
    Rewriter(const Function& source, Builder& builder)
        : source_(source), builder_(builder), copies_(source.value_count), arrays_(source.arrays.size()) {}
    virtual ~Rewriter() = default;
    Rewriter(const Rewriter&) = delete;
    Rewriter& operator=(const Rewriter&) = delete;

    /// Adds the body to the builder's open block, and returns its results.
    Values splice(const Values& arguments) { return splice(source_.body, arguments); }

    /// Makes the whole of the builder's function from the source.
    Function run();

protected:
    /// Returns what stands for the instruction's results from here on.
    virtual Values rewrite(const Instruction& instruction);

    Values splice(const Block& block, const Values& arguments);
    Block copy(const Block& block);
    Value copy_of(Value value) const { return value.is_literal ? value : copies_[value.bits]; }
    Values copies_of(const Values& values) const;

    const Function& source() const { return source_; }
    Builder& builder() const { return builder_; }

private:
    const Function& source_;
    Builder& builder_;
    Values copies_;
    std::vector<std::optional<uint32_t>> arrays_;
};

} // namespace isolume::ir
