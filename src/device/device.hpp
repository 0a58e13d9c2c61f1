// What the renderer needs of a processor: memory, and kernels to run on it.
#pragma once

#include "base/error.hpp"
#include "device/program.hpp"

#include <memory>
#include <span>

namespace isolume::device {

/// The base of all that a device hands out. It is valid only with that device, and must not outlive it.
class Resource {
public:
    Resource() = default;
    virtual ~Resource() = default;
    Resource(const Resource&) = delete;
    Resource& operator=(const Resource&) = delete;
};

/// 32-bit words, zero at first.
class Buffer : public Resource {
public:
    virtual void write(std::span<const uint32_t> words) = 0;
    virtual void read(std::span<uint32_t> words) const = 0;
    /// Zeroes at least so many words from the start.
    virtual void clear(size_t words) = 0;
};

/// Items of equal size, which kernels append. With no words to an item, it is a counter.
class Queue : public Resource {
public:
    virtual uint32_t size() const = 0;
    virtual void clear() = 0;
};

class Kernel : public Resource {};

/// Of buffers, and of queues.
inline constexpr unsigned user_slots = 24;

/// What a kernel's slots stand for in one launch. Slots that it does not use may be null.
struct Arguments {
    std::span<const uint32_t> uniforms;
    std::span<Buffer* const> buffers;
    std::span<Queue* const> queues;
};

struct CompileStatistics {
    int compiled = 0;
    int from_cache = 0;
    double seconds = 0;
};

struct Traits {
    /// Only one thread may use it. Work is queued, and to read a buffer or a queue's size waits for all of it.
    bool is_gpu = false;
    /// A power of two: enough items in a launch to keep it busy.
    uint32_t launch_items = 0;
    /// The most that one buffer or queue may hold, and that all together should.
    size_t buffer_words = 0, memory_words = 0;
};

/// The device is missing, lost or out of memory. After this, its resources can only be destroyed.
class DeviceFailure : public Error {
public:
    using Error::Error;
};

/// The device is in order, but this work is beyond one of its limits.
class UnsuitableWork : public DeviceFailure {
public:
    using DeviceFailure::DeviceFailure;
};

class Device : public Resource {
public:
    virtual std::string description() const = 0;
    virtual Traits traits() const = 0;

    virtual std::unique_ptr<Buffer> make_buffer(size_t words) = 0;
    /// Kernels must not push more than `capacity` items.
    virtual std::unique_ptr<Queue> make_queue(uint32_t words_per_item, uint32_t capacity) = 0;

    virtual std::vector<std::unique_ptr<Kernel>> compile(std::span<const Program> programs) = 0;
    virtual CompileStatistics statistics() const = 0;

    /// Runs items 0 to `count` - 1, in no particular order. Threads may launch at the same time, each writing
    /// to memory of its own.
    virtual void launch(const Kernel& kernel, const Arguments& arguments, uint32_t count) = 0;
    /// Runs as many items as the queue holds by then, without waiting to learn how many that is.
    virtual void launch(const Kernel& kernel, const Arguments& arguments, const Queue& items) = 0;
};

} // namespace isolume::device
