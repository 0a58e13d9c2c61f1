#include "device/vulkan/vulkan_device.hpp"

#include "device/vulkan/bindings.hpp"
#include "device/vulkan/stream.hpp"
#include "device/vulkan/worker.hpp"
#include "ir/simplify.hpp"
#include "staged/memory.hpp"

#include <fmt/format.h>
#include <tbb/parallel_for.h>
#include <tbb/tick_count.h>

namespace isolume::device {
namespace {

using namespace staged;
using namespace vulkan;

/// Launches that are still queued share in what they use.
using Shared = std::shared_ptr<const Allocation>;

struct GpuKernel : Kernel {
    std::shared_ptr<const Pipeline> pipeline;
    Shared tables;
};

struct GpuQueue : Queue {
    GpuQueue(Stream& stream, Shared items, uint32_t stride)
        : stream(stream), items(std::move(items)), stride(stride) {}
    ~GpuQueue() override { stream.return_counter(counter); }

    uint32_t size() const override { return stream.read_counter(counter); }
    void clear() override { stream.clear_counter(counter); }

    Stream& stream;
    Shared items;
    uint32_t stride, counter = stream.take_counter();
};

struct GpuBuffer : Buffer {
    GpuBuffer(Device& device, Context& context, Stream& stream, const Kernel& zeroing, size_t size)
        : device(device), context(context), stream(stream), zeroing(zeroing), size(size) {}

    void write(std::span<const uint32_t> words) override {
        require(words.size() <= size, "write past the end of a buffer");
        stream.finish();
        context.upload(*memory, words);
    }

    void read(std::span<uint32_t> words) const override {
        require(words.size() <= size, "read past the end of a buffer");
        stream.finish();
        context.download(*memory, words);
    }

    /// By a kernel, since only those are held back when an earlier launch stalls.
    void clear(size_t words) override {
        device.launch(zeroing, {.buffers = std::array<Buffer*, 1>{this}},
                      static_cast<uint32_t>((words + 3) / 4));
    }

    Device& device;
    Context& context;
    Stream& stream;
    const Kernel& zeroing;
    size_t size;
    Shared memory = std::make_shared<Allocation>(context.allocate(size));
};

/// Vulkan does not say how many threads a GPU holds. More than that only cost their parking places.
uint32_t groups_for(Gpu::Kind kind) {
    return kind == Gpu::Kind::Discrete ? 2048 : kind == Gpu::Kind::Software ? 8 : 256;
}

class VulkanDevice : public Device {
public:
    VulkanDevice(std::unique_ptr<Instance> instance, Adapter adapter, const GpuOptions& options)
        : instance_(std::move(instance)), adapter_(std::move(adapter)), cache_(options.cache),
          context_(*instance_, adapter_), target_{.groups = groups_for(adapter_.gpu.kind),
                                                  .cuts_loops = adapter_.gpu.name.starts_with("llvmpipe")},
          stream_(context_, build(bind_memory(make_gate(target_)).body), options.submission_seconds) {
        const std::array helpers{
            map("zero", [](Int item) { BufferRef<std::array<Int, 4>>{0}.store(item, {}); }),
            // It gives the rounding error of the product if the two are fused, and else 0.
            map("fused", [](Int item) {
                BufferRef<Float>{0}.store(item, fma(uniform<Float>(0), uniform<Float>(0), uniform<Float>(1)));
            })};
        helpers_ = VulkanDevice::compile(helpers);
        GpuBuffer result(*this, context_, stream_, *helpers_[0], 1);
        std::vector<uint32_t> words;
        pack(std::array<Float, 2>{1 + 0x1p-13F, -1 - 0x1p-12F}, words);
        VulkanDevice::launch(*helpers_[1], {words, std::array<Buffer*, 1>{&result}}, 1);
        result.read({words.data(), 1});
        target_.fuses_fma = words[0] != 0;
        if (!target_.fuses_fma && !adapter_.has_doubles)
            throw DeviceFailure(adapter_.gpu.name +
                                " cannot be used: it has neither fused multiply-add nor doubles");
    }

    std::string description() const override { return "GPU (" + adapter_.gpu.name + ")"; }

    /// Half of the memory is left to the desktop, and half of the rest to the scene.
    Traits traits() const override {
        return {true, 8 * target_.threads(), adapter_.max_buffer_bytes / 4, adapter_.gpu.memory_bytes / 4 / 4};
    }

    CompileStatistics statistics() const override { return statistics_; }

    std::unique_ptr<Buffer> make_buffer(size_t words) override {
        return std::make_unique<GpuBuffer>(*this, context_, stream_, *helpers_[0], words);
    }

    std::unique_ptr<Queue> make_queue(uint32_t words_per_item, uint32_t capacity) override {
        return std::make_unique<GpuQueue>(
            stream_, words_per_item == 0 ? nullptr : allocate(size_t{words_per_item} * capacity), capacity);
    }

    std::vector<std::unique_ptr<Kernel>> compile(std::span<const Program> programs) override {
        struct Compiled {
            std::shared_ptr<const Pipeline> pipeline;
            std::vector<uint32_t> tables;
            uint32_t parked_words = 0;
        };
        const tbb::tick_count start = tbb::tick_count::now();
        std::vector<Compiled> all(programs.size());
        tbb::parallel_for(size_t{0}, programs.size(), [&](size_t i) {
            const Worker worker = make_worker(programs[i], target_);
            Bound bound = bind_memory(worker.body);
            all[i] = {build(bound.body), std::move(bound.tables), worker.parked_words};
        });
        std::vector<std::unique_ptr<Kernel>> kernels;
        for (const Compiled& compiled : all) {
            ++(compiled.pipeline->was_cached ? statistics_.from_cache : statistics_.compiled);
            auto kernel = std::make_unique<GpuKernel>();
            kernel->pipeline = compiled.pipeline;
            if (!compiled.tables.empty()) {
                kernel->tables = allocate(compiled.tables.size());
                context_.upload(*kernel->tables, compiled.tables);
            }
            if (compiled.parked_words > parked_words_) {
                parked_words_ = compiled.parked_words;
                parking_ = allocate(size_t{parked_words_} * target_.threads());
            }
            kernels.push_back(std::move(kernel));
        }
        statistics_.seconds += (tbb::tick_count::now() - start).seconds();
        return kernels;
    }

    void launch(const Kernel& kernel, const Arguments& arguments, uint32_t count) override {
        if (count > 0)
            enqueue(kernel, arguments, {.count = count});
    }

    void launch(const Kernel& kernel, const Arguments& arguments, const Queue& items) override {
        enqueue(kernel, arguments, {.count_word = static_cast<const GpuQueue&>(items).counter});
    }

private:
    Shared allocate(size_t words) { return std::make_shared<Allocation>(context_.allocate(words)); }

    std::shared_ptr<const Pipeline> build(const ir::Function& body) const {
        return std::make_shared<Pipeline>(context_, cache_, lower(ir::simplify(body), target_));
    }

    void enqueue(const Kernel& kernel, const Arguments& arguments, const Gate& gate) {
        const auto& code = static_cast<const GpuKernel&>(kernel);
        require(arguments.queues.size() <= user_slots, "too many queues");
        Launch launch{.pipeline = code.pipeline, .uniforms = std::vector<uint32_t>(header_words), .gate = gate};
        std::array<Shared, slots::uniforms> bound;
        for (size_t i = 0; i < arguments.buffers.size(); ++i)
            if (const auto* buffer = static_cast<const GpuBuffer*>(arguments.buffers[i]))
                bound.at(i) = buffer->memory;
        for (size_t i = 0; i < arguments.queues.size(); ++i)
            if (const auto* queue = static_cast<const GpuQueue*>(arguments.queues[i])) {
                bound.at(slots::first_queue + i) = queue->items;
                launch.uniforms[2 * i] = queue->counter;
                launch.uniforms[2 * i + 1] = queue->stride;
            }
        bound[slots::control] = stream_.control();
        bound[slots::parking] = parking_;
        bound[slots::tables] = code.tables;
        for (const uint32_t slot : code.pipeline->slots)
            require(launch.buffers.emplace_back(bound.at(slot)) != nullptr,
                    "a kernel uses a slot that is not bound");
        launch.uniforms.insert(launch.uniforms.end(), arguments.uniforms.begin(), arguments.uniforms.end());
        launch.uniforms.resize(code.pipeline->uniform_words);
        stream_.add(std::move(launch));
    }

    std::unique_ptr<Instance> instance_;
    Adapter adapter_;
    Cache cache_;
    Context context_;
    Target target_;
    Stream stream_;
    Shared parking_;
    uint32_t parked_words_ = 0;
    std::vector<std::unique_ptr<Kernel>> helpers_;
    CompileStatistics statistics_;
};

} // namespace

std::vector<Gpu> list_gpus() {
    std::vector<Gpu> gpus;
    std::ranges::transform(Adapter::list(Instance()), std::back_inserter(gpus), &Adapter::gpu);
    return gpus;
}

std::unique_ptr<Device> make_vulkan_device(const GpuOptions& options) {
    auto instance = std::make_unique<Instance>();
    const std::vector<Adapter> adapters = Adapter::list(*instance);
    if (options.index >= adapters.size())
        throw Error(
            fmt::format("there is no GPU {}; 'isolume devices' lists those that there are", options.index));
    const Gpu& gpu = adapters[options.index].gpu;
    if (options.accepts && !options.accepts(gpu))
        return nullptr;
    if (!gpu.missing.empty())
        throw DeviceFailure(
            fmt::format("{} cannot be used: it lacks {}; a newer driver may help", gpu.name, gpu.missing));
    return std::make_unique<VulkanDevice>(std::move(instance), adapters[options.index], options);
}

} // namespace isolume::device
