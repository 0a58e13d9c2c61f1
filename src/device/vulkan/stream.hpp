// Launches in order. They are submitted many at a time, in submissions that are kept short: one that runs out
// of time stalls, and the next goes on from there.
#pragma once

#include "device/vulkan/gate.hpp"
#include "device/vulkan/pipeline.hpp"

namespace isolume::device::vulkan {

struct Launch {
    /// Null if there is only the gate.
    std::shared_ptr<const Pipeline> pipeline;
    /// One for each of the pipeline's slots.
    std::vector<std::shared_ptr<const Allocation>> buffers;
    /// With the header.
    std::vector<uint32_t> uniforms;
    Gate gate;
};

class Stream {
public:
    /// `seconds` is how long a submission should take.
    Stream(Context& context, std::shared_ptr<const Pipeline> gate, double seconds);

    const std::shared_ptr<const Allocation>& control() const { return control_; }
    /// A word of the control buffer, for the size of a queue. It starts at zero.
    uint32_t take_counter();
    void return_counter(uint32_t word) { free_counters_.push_back(word); }
    void clear_counter(uint32_t word);
    uint32_t read_counter(uint32_t word);

    void add(Launch launch);
    /// Returns once all that was added has run.
    void finish();

private:
    void append(Launch launch);
    void record(VkCommandBuffer commands, size_t first, bool resumes);
    void bind(VkCommandBuffer commands, const Pipeline& pipeline,
              std::span<const std::shared_ptr<const Allocation>> buffers, size_t first_word) const;
    void adjust_deadline(double seconds, bool has_stalled);

    Context& context_;
    std::shared_ptr<const Pipeline> gate_;
    double seconds_;
    std::shared_ptr<const Allocation> control_;
    /// The mirror is the host's copy of the control buffer, as the last submission left it.
    Allocation mirror_, uniforms_;
    Owned<VkDescriptorPool> descriptors_;
    std::vector<Launch> launches_;
    std::vector<uint32_t> cleared_, free_counters_;
    uint32_t next_counter_ = control::first_queue_size;
    /// At first, about a millisecond on a slow GPU.
    uint32_t deadline_ = 1U << 15;
    uint32_t futile_submissions_ = 0;
};

} // namespace isolume::device::vulkan
