#include "device/vulkan/stream.hpp"

#include <chrono>

namespace isolume::device::vulkan {
namespace {

constexpr uint32_t max_launches = 64;
/// No device asks for uniforms to be aligned to more than 256 bytes.
constexpr size_t uniform_alignment = 64;
constexpr size_t words_per_launch = uniform_alignment + max_uniform_words;
static_assert(staged::word_count<Gate> + header_words <= uniform_alignment);

constexpr double least_deadline = 1 << 10, last_deadline = 1 << 30;
constexpr double most_growth = 4;
/// After so many submissions in a row that overrun with next to no work, they may take longer, up to this.
constexpr uint32_t most_futile_submissions = 8;
constexpr double longest_seconds = 0.5;

} // namespace

Stream::Stream(Context& context, std::shared_ptr<const Pipeline> gate, double seconds)
    : context_(context), gate_(std::move(gate)), seconds_(seconds),
      control_(std::make_shared<Allocation>(context.allocate(control::words))),
      mirror_(context.allocate_on_host(control::words)),
      uniforms_(context.allocate(max_launches * words_per_launch)) {
    const std::array sizes{
        VkDescriptorPoolSize{VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER, 2 * max_launches},
        VkDescriptorPoolSize{VK_DESCRIPTOR_TYPE_STORAGE_BUFFER, (slots::uniforms + 1) * max_launches}};
    descriptors_ = context.create(context.vk.CreateDescriptorPool, context.vk.DestroyDescriptorPool,
                                  {.sType = VK_STRUCTURE_TYPE_DESCRIPTOR_POOL_CREATE_INFO,
                                   .maxSets = 2 * max_launches,
                                   .poolSizeCount = sizes.size(),
                                   .pPoolSizes = sizes.data()});
}

uint32_t Stream::take_counter() {
    if (free_counters_.empty()) {
        if (next_counter_ == control::words)
            throw UnsuitableWork("the scene has too many fields for a GPU");
        free_counters_.push_back(next_counter_++);
    }
    const uint32_t word = free_counters_.back();
    free_counters_.pop_back();
    clear_counter(word);
    return word;
}

void Stream::clear_counter(uint32_t word) {
    cleared_.push_back(word);
    if (cleared_.size() == Gate{}.cleared.size())
        add({});
}

uint32_t Stream::read_counter(uint32_t word) {
    if (std::ranges::contains(cleared_, word))
        return 0;
    finish();
    return mirror_.mapped[word];
}

void Stream::append(Launch launch) {
    cleared_.resize(launch.gate.cleared.size(), control::none);
    std::ranges::copy(cleared_, launch.gate.cleared.begin());
    cleared_.clear();
    launch.gate.launch = launches_.size();
    launches_.push_back(std::move(launch));
}

void Stream::add(Launch launch) {
    append(std::move(launch));
    if (launches_.size() + 1 == max_launches)
        finish();
}

void Stream::finish() {
    if (launches_.empty())
        return;
    // A last gate sees whether the last launch was finished.
    append({});
    for (uint32_t stalled_at = control::none;;) {
        const bool resumes = stalled_at != control::none;
        const auto start = std::chrono::steady_clock::now();
        context_.submit([&](VkCommandBuffer commands) { record(commands, resumes ? stalled_at : 0, resumes); });
        if (mirror_.mapped[control::was_cut] != 0)
            throw UnsuitableWork("the shader's loops run too long at one point for this GPU");
        stalled_at = mirror_.mapped[control::stalled_at];
        adjust_deadline(std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count(),
                        stalled_at != control::none);
        if (stalled_at == control::none)
            break;
    }
    launches_.clear();
}

void Stream::adjust_deadline(double seconds, bool has_stalled) {
    if (!has_stalled && seconds < seconds_)
        return;
    // Just to wake all threads and park them again can take a weak device longer than it is given.
    futile_submissions_ = deadline_ == least_deadline && seconds > seconds_ ? futile_submissions_ + 1 : 0;
    if (futile_submissions_ == most_futile_submissions)
        seconds_ = std::max(seconds_, std::min(most_growth * seconds, longest_seconds));
    const double reached = std::min(mirror_.mapped[control::clock], deadline_);
    deadline_ = static_cast<uint32_t>(
        std::clamp(std::max(reached, deadline_ / most_growth) * std::min(seconds_ / seconds, most_growth),
                   least_deadline, last_deadline));
}

void Stream::record(VkCommandBuffer commands, size_t first, bool resumes) {
    const Instance& vk = context_.vk;
    check(vk.ResetDescriptorPool(context_.device(), descriptors_.get(), 0));
    for (size_t i = first; i < launches_.size(); ++i) {
        Launch& launch = launches_[i];
        launch.gate.is_first = i == first;
        launch.gate.resumes = i == first && resumes;
        launch.gate.deadline = deadline_;
        std::vector<uint32_t> words(header_words);
        staged::pack(launch.gate, words);
        const auto update = [&](size_t at, std::span<const uint32_t> uniforms) {
            vk.CmdUpdateBuffer(commands, uniforms_.buffer.get(), 4 * (i * words_per_launch + at),
                               uniforms.size_bytes(), uniforms.data());
        };
        update(0, words);
        if (launch.pipeline)
            update(uniform_alignment, launch.uniforms);
    }
    context_.barrier(commands);
    for (size_t i = first; i < launches_.size(); ++i) {
        bind(commands, *gate_, {&control_, 1}, i * words_per_launch);
        vk.CmdDispatch(commands, 1, 1, 1);
        context_.barrier(commands);
        if (const Launch& launch = launches_[i]; launch.pipeline) {
            bind(commands, *launch.pipeline, launch.buffers, i * words_per_launch + uniform_alignment);
            vk.CmdDispatchIndirect(commands, control_->buffer.get(), VkDeviceSize{4} * control::groups);
            context_.barrier(commands);
        }
    }
    const VkBufferCopy used{.size = VkDeviceSize{4} * next_counter_};
    vk.CmdCopyBuffer(commands, control_->buffer.get(), mirror_.buffer.get(), 1, &used);
}

void Stream::bind(VkCommandBuffer commands, const Pipeline& pipeline,
                  std::span<const std::shared_ptr<const Allocation>> buffers, size_t first_word) const {
    const Instance& vk = context_.vk;
    VkDescriptorSetLayout layout = pipeline.bindings.get();
    const VkDescriptorSetAllocateInfo one{.sType = VK_STRUCTURE_TYPE_DESCRIPTOR_SET_ALLOCATE_INFO,
                                          .descriptorPool = descriptors_.get(),
                                          .descriptorSetCount = 1,
                                          .pSetLayouts = &layout};
    VkDescriptorSet set = nullptr;
    check(vk.AllocateDescriptorSets(context_.device(), &one, &set));
    const auto describe = [&](uint32_t slot, VkDescriptorType type, const VkDescriptorBufferInfo& range) {
        const VkWriteDescriptorSet write{.sType = VK_STRUCTURE_TYPE_WRITE_DESCRIPTOR_SET,
                                         .dstSet = set,
                                         .dstBinding = slot,
                                         .descriptorCount = 1,
                                         .descriptorType = type,
                                         .pBufferInfo = &range};
        vk.UpdateDescriptorSets(context_.device(), 1, &write, 0, nullptr);
    };
    describe(slots::uniforms, VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER,
             {uniforms_.buffer.get(), 4 * first_word, VkDeviceSize{4} * pipeline.uniform_words});
    for (size_t i = 0; i < buffers.size(); ++i)
        describe(pipeline.slots[i], VK_DESCRIPTOR_TYPE_STORAGE_BUFFER,
                 {buffers[i]->buffer.get(), 0, VK_WHOLE_SIZE});
    vk.CmdBindPipeline(commands, VK_PIPELINE_BIND_POINT_COMPUTE, pipeline.handle.get());
    vk.CmdBindDescriptorSets(commands, VK_PIPELINE_BIND_POINT_COMPUTE, pipeline.layout.get(), 0, 1, &set, 0,
                             nullptr);
}

} // namespace isolume::device::vulkan
