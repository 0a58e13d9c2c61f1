// IR to machine code in this process, by way of the disk cache.
#pragma once

#include "base/cache.hpp"
#include "device/cpu/abi.hpp"
#include "device/cpu/target.hpp"
#include "device/device.hpp"

#include <map>
#include <mutex>

namespace llvm::orc {
class LLJIT;
}

namespace isolume::device::cpu {

class Jit {
public:
    Jit(Target target, Cache cache);
    ~Jit();
    Jit(const Jit&) = delete;
    Jit& operator=(const Jit&) = delete;

    /// `body` is a function of the item's number. Threads may compile at the same time.
    EntryPoint compile(const std::string& name, const ir::Function& body, unsigned interleave);

    const Target& target() const { return target_; }
    CompileStatistics statistics() const;

private:
    Target target_;
    Cache cache_;
    std::unique_ptr<llvm::orc::LLJIT> linker_;
    mutable std::mutex mutex_;
    std::map<std::string, EntryPoint> loaded_;
    CompileStatistics statistics_;
};

} // namespace isolume::device::cpu
