#include "device/cpu/jit.hpp"

#include "base/error.hpp"
#include "device/cpu/lower.hpp"
#include "ir/simplify.hpp"
#include "staged/transcendentals.hpp"

#include <fmt/core.h>
#include <fstream>
#include <llvm/CodeGen/MachineModuleInfo.h>
#include <llvm/CodeGen/Passes.h>
#include <llvm/CodeGen/TargetPassConfig.h>
#include <llvm/Config/llvm-config.h>
#include <llvm/ExecutionEngine/Orc/LLJIT.h>
#include <llvm/IR/LegacyPassManager.h>
#include <llvm/IR/Verifier.h>
#include <llvm/Support/CommandLine.h>
#include <llvm/Support/TargetSelect.h>
#include <llvm/Target/TargetMachine.h>
#include <unistd.h>

namespace isolume::device::cpu {
namespace {

void check(llvm::Error error) {
    if (error)
        throw Error("cannot generate machine code: " + llvm::toString(std::move(error)));
}

template <class T> T check(llvm::Expected<T> result) {
    check(result.takeError());
    return std::forward<T>(*result);
}

llvm::orc::JITTargetMachineBuilder machine_for(const Target& target) {
    llvm::orc::JITTargetMachineBuilder machine{llvm::Triple(target.triple)};
    machine.setCPU(target.cpu).setFeatures(target.features);
    machine.setRelocationModel(llvm::Reloc::PIC_).setCodeModel(llvm::CodeModel::Small);
    machine.getOptions().AllowFPOpFusion = llvm::FPOpFusion::Strict;
    return machine;
}

/// Some of LLVM's passes take time with the square of a function's size.
constexpr size_t largest_optimised_size = 150'000;
/// Reordering pays only in a tight loop. Elsewhere it makes more to spill, and doubles the time to compile.
constexpr size_t largest_scheduled_size = 1000;

bool start_llvm() {
    // This pass takes minutes on a large shader, and finds nothing to gain in ours.
    if (llvm::cl::Option* option = llvm::cl::getRegisteredOptions().lookup("disable-x86-domain-reassignment"))
        option->addOccurrence(0, option->ArgStr, "true");
    return !llvm::InitializeNativeTarget() && !llvm::InitializeNativeTargetAsmPrinter();
}

std::string emit_object(llvm::Module& module, llvm::TargetMachine& machine, bool schedules) {
    llvm::SmallString<0> object;
    llvm::raw_svector_ostream stream(object);
    // The manager owns all that it is given.
    llvm::legacy::PassManager passes;
    llvm::TargetPassConfig* config = machine.createPassConfig(passes);
    auto* machine_code = new llvm::MachineModuleInfoWrapperPass(&machine);
    passes.add(config);
    passes.add(machine_code);
    config->setDisableVerify(true);
    if (!schedules)
        config->disablePass(&llvm::MachineSchedulerID);
    require(!config->addISelPasses(), "LLVM cannot select instructions");
    config->addMachinePasses();
    config->setInitialized();
    require(!machine.addAsmPrinter(passes, stream, nullptr, llvm::CodeGenFileType::ObjectFile,
                                   machine_code->getMMI().getContext()),
            "LLVM cannot write an object");
    passes.run(module);
    return std::string(object);
}

/// Our own passes have simplified the code and it is already wide, so LLVM only selects and allocates.
std::string generate_object(const std::string& name, const ir::Function& body, const Target& target,
                            unsigned interleave) {
    ir::verify(body);
    const size_t size = code_size(body.body);
    const bool is_huge = size > largest_optimised_size;
    const auto machine =
        check(machine_for(target)
                  .setCodeGenOptLevel(is_huge ? llvm::CodeGenOptLevel::None : llvm::CodeGenOptLevel::Default)
                  .createTargetMachine());
    llvm::LLVMContext context;
    context.setDiscardValueNames(true);
    llvm::Module module(name, context);
    module.setDataLayout(machine->createDataLayout());
    module.setTargetTriple(machine->getTargetTriple());
    lower(ir::simplify(staged::expand_transcendentals(body)), ir::texels_of(body), target, interleave, name,
          module);
    require(!llvm::verifyModule(module, &llvm::errs()), "malformed LLVM IR");
    return emit_object(module, *machine, contains(body.body, ir::Op::Loop) && size <= largest_scheduled_size);
}

/// perf looks for the names of generated code in a file of this name.
void name_for_perf(const std::string& name, EntryPoint entry, size_t most_bytes) {
    // NOLINTNEXTLINE(concurrency-mt-unsafe): nothing sets the environment
    if (std::getenv("ISOLUME_PERF_MAP") != nullptr)
        std::ofstream(fmt::format("/tmp/perf-{}.map", ::getpid()), std::ios::app)
            << fmt::format("{:x} {:x} {}\n", reinterpret_cast<uintptr_t>(entry), most_bytes, name);
}

} // namespace

Jit::Jit(Target target, Cache cache) : target_(std::move(target)), cache_(std::move(cache)) {
    static const bool failed = !start_llvm();
    require(!failed, "LLVM has no back end for this processor");
    linker_ = check(llvm::orc::LLJITBuilder()
                        .setJITTargetMachineBuilder(machine_for(target_))
                        .setPlatformSetUp(llvm::orc::setUpInactivePlatform)
                        .create());
}

Jit::~Jit() = default;

EntryPoint Jit::compile(const std::string& name, const ir::Function& body, unsigned interleave) {
    const std::string key =
        fmt::format("LLVM {} {} {} {} {}x{} {}\n{}", LLVM_VERSION_STRING, target_.triple, target_.cpu,
                    target_.features, target_.lanes, interleave, name, ir::to_string(body));
    std::unique_lock lock(mutex_);
    if (const auto found = loaded_.find(key); found != loaded_.end())
        return found->second;
    lock.unlock();
    bool compiled = false;
    const std::string object = cache_.get(key, [&] {
        compiled = true;
        return generate_object(name, body, target_, interleave);
    });
    lock.lock();
    if (!loaded_.contains(key)) {
        ++(compiled ? statistics_.compiled : statistics_.from_cache);
        llvm::orc::JITDylib& library = check(linker_->createJITDylib(std::to_string(loaded_.size())));
        check(linker_->addObjectFile(library, llvm::MemoryBuffer::getMemBufferCopy(object)));
        loaded_[key] = check(linker_->lookup(library, name)).toPtr<EntryPoint>();
        name_for_perf(name, loaded_[key], object.size());
    }
    return loaded_[key];
}

CompileStatistics Jit::statistics() const {
    const std::scoped_lock lock(mutex_);
    return statistics_;
}

} // namespace isolume::device::cpu
