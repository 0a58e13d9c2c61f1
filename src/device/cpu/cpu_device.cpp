#include "device/cpu/cpu_device.hpp"

#include "device/cpu/aligned_words.hpp"
#include "device/cpu/jit.hpp"
#include "device/cpu/memory_access.hpp"
#include "device/cpu/window.hpp"

#include <tbb/parallel_for_each.h>

#ifdef __x86_64__
#include <tbb/tick_count.h>
#include <xmmintrin.h>
#endif

namespace isolume::device {
namespace {

using namespace cpu;

class CpuBuffer : public Buffer {
public:
    explicit CpuBuffer(size_t size)
        : words_(size + padding), memory{words_.data(), static_cast<uint32_t>(size)} {}

    void write(std::span<const uint32_t> words) override {
        require(words.size() <= memory.stride, "write past the end of a buffer");
        std::ranges::copy(words, words_.begin());
    }
    void read(std::span<uint32_t> words) const override {
        require(words.size() <= memory.stride, "read past the end of a buffer");
        std::copy_n(words_.begin(), words.size(), words.begin());
    }
    void clear(size_t words) override { std::fill_n(words_.begin(), words, 0); }

private:
    AlignedWords words_;

public:
    Memory memory;
};

class CpuQueue : public Queue {
public:
    CpuQueue(uint32_t columns, uint32_t capacity) {
        // An odd number of cache lines keeps the columns out of each other's cache sets.
        memory.stride = ((capacity + padding + 15) / 16 | 1) * 16;
        words_.resize(size_t{columns} * memory.stride);
        memory.words = words_.data();
    }

    uint32_t size() const override { return memory.size; }
    void clear() override { memory.size = 0; }

    Memory memory;

private:
    AlignedWords words_;
};

struct CpuKernel : Kernel {
    Routine map;
    std::vector<ir::Texels> kept;
    WindowPasses passes{};
    size_t local_words = 0;
};

/// Denormals take x86 processors a hundred cycles, and GPUs flush them too.
class FlushDenormals {
#ifdef __x86_64__
public:
    FlushDenormals() { _mm_setcsr(saved_ | flush_results | flush_operands); }
    ~FlushDenormals() { _mm_setcsr(saved_); }
    FlushDenormals(const FlushDenormals&) = delete;
    FlushDenormals& operator=(const FlushDenormals&) = delete;

private:
    static constexpr unsigned flush_results = 1U << 15, flush_operands = 1U << 6;
    unsigned saved_ = _mm_getcsr();
#endif
};

/// A step is one long chain of dependent operations, and independent vectors fill the waits. More of them
/// also mean more code to compile and more registers to spill.
unsigned interleave_for_step(const ir::Function& step, const Target& target) {
    const size_t size = code_size(step.body);

    // With 16 registers, only the few values of an inner loop that fetches nothing fit four times.
    const bool is_crowded =
        !target.has_avx512() && (!contains(step.body, ir::Op::Loop) || !texels_of(step).empty());
    return size < 600 && !is_crowded ? 4 : size < 3000 ? 2 : 1;
}

class CpuDevice : public Device {
public:
    explicit CpuDevice(const CpuOptions& options)
        : jit_(Target::host(options.lanes), options.cache), interleave_(options.interleave) {
        require(interleave_ <= max_interleave, "interleave out of range");
    }

    std::string description() const override { return "CPU (" + jit_.target().description() + ")"; }
    /// Enough items to keep lanes full, and few enough to stay in cache.
    Traits traits() const override { return {false, 4096, size_t{1} << 31, SIZE_MAX}; }

    std::unique_ptr<Buffer> make_buffer(size_t words) override { return std::make_unique<CpuBuffer>(words); }
    std::unique_ptr<Queue> make_queue(uint32_t words_per_item, uint32_t capacity) override {
        return std::make_unique<CpuQueue>(words_per_item, capacity);
    }
    CompileStatistics statistics() const override {
        CompileStatistics statistics = jit_.statistics();
        statistics.seconds = compile_seconds_;
        return statistics;
    }

    std::vector<std::unique_ptr<Kernel>> compile(std::span<const Program> programs) override {
        struct Job {
            std::string name;
            ir::Function body;
            unsigned interleave;
            EntryPoint* result;
        };
        const tbb::tick_count start = tbb::tick_count::now();
        std::vector<Job> jobs;
        std::vector<std::unique_ptr<Kernel>> kernels;
        for (const Program& program : programs) {
            auto kernel = std::make_unique<CpuKernel>();
            const auto add = [&](const char* suffix, ir::Function body, unsigned interleave, Routine& result) {
                for (const ir::Texels& texels : ir::texels_of(body))
                    result.texels.push_back(kernel->kept.emplace_back(texels)->data());
                interleave = interleave_ != 0 ? interleave_ : interleave;
                kernel->local_words =
                    std::max(kernel->local_words, local_array_words(body) * interleave * jit_.target().lanes);
                jobs.push_back({program.name + suffix, std::move(body), interleave, &result.entry});
            };
            if (const auto* map = std::get_if<Map>(&program.code)) {
                add("", map->body, map->is_long ? interleave_for_step(map->body, jit_.target()) : 1,
                    kernel->map);
            } else {
                require(std::holds_alternative<Iterate>(program.code), "only GPUs gain from cycles");
                const auto& iterate = std::get<Iterate>(program.code);
                Iterate passes = as_passes(iterate);
                kernel->passes.state_words = static_cast<uint32_t>(iterate.step.body.parameters.size());
                add("_step", std::move(passes.step), interleave_for_step(iterate.step, jit_.target()),
                    kernel->passes.step);
                add("_finish", std::move(passes.finish), 1, kernel->passes.finish);
                add("_start", std::move(passes.start), 1, kernel->passes.start);
            }
            kernels.push_back(std::move(kernel));
        }
        tbb::parallel_for_each(
            jobs, [&](Job& job) { *job.result = jit_.compile(job.name, job.body, job.interleave); });
        compile_seconds_ += (tbb::tick_count::now() - start).seconds();
        return kernels;
    }

    void launch(const Kernel& kernel, const Arguments& arguments, uint32_t count) override {
        if (count == 0)
            return;
        const auto& code = static_cast<const CpuKernel&>(kernel);
        thread_local AlignedWords local_arrays;
        local_arrays.resize(std::max(local_arrays.size(), code.local_words));
        Frame frame{arguments.uniforms.data(), local_arrays.data()};
        bind<CpuBuffer>(arguments.buffers, frame.buffers);
        bind<CpuQueue>(arguments.queues, frame.queues);
        [[maybe_unused]] const FlushDenormals flush;
        if (code.map.entry != nullptr)
            code.map(&frame, 0, count);
        else
            run_window(code.passes, frame, count);
    }

    void launch(const Kernel& kernel, const Arguments& arguments, const Queue& items) override {
        launch(kernel, arguments, items.size());
    }

private:
    template <class Concrete, class Base>
    static void bind(std::span<Base* const> resources, std::span<Memory*> slots) {
        require(resources.size() <= user_slots, "too many buffers or queues");
        for (size_t i = 0; i < resources.size(); ++i)
            if (resources[i] != nullptr)
                slots[i] = &static_cast<Concrete*>(resources[i])->memory;
    }

    Jit jit_;
    unsigned interleave_;
    std::atomic<double> compile_seconds_ = 0;
};

} // namespace

unsigned widest_vector() { return Target::host(0).lanes; }

std::unique_ptr<Device> make_cpu_device(const CpuOptions& options) {
    return std::make_unique<CpuDevice>(options);
}

} // namespace isolume::device
