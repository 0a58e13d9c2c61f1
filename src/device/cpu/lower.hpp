// One lane's IR to LLVM IR for many: values that all lanes share stay scalar, and control flow becomes masks.
#pragma once

#include "device/cpu/target.hpp"
#include "ir/ir.hpp"

namespace llvm {
class Module;
}

namespace isolume::device::cpu {

/// Adds an `EntryPoint` that runs `body`, a function of the item's number with no transcendentals left in it.
/// `texels` is the order of `Frame::texels`.
void lower(const ir::Function& body, const std::vector<ir::Texels>& texels, const Target& target,
           unsigned interleave, const std::string& name, llvm::Module& module);

} // namespace isolume::device::cpu
