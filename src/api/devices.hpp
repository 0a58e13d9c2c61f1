// Chooses the device for a job, and another if that one fails.
#pragma once

#include "api/isolume.hpp"
#include "api/prepared.hpp"
#include "device/device.hpp"

namespace isolume {

/// A rough guess at how long this machine's threads would take. It depends on no timing, so that one command
/// always picks one device.
double guess_cpu_seconds(const PreparedScene& prepared);

/// Runs the job on the device that the options ask for. Where a GPU cannot finish it, runs it again on the CPU,
/// unless that GPU was asked for and has failed: then this throws `DeviceFailure`.
/// Fills in the still's `device`, `threads` and `kernels_compiled`, and adds to its warnings.
void run_on_a_device(const Options& options, double cpu_seconds, Still& still,
                     const std::function<void(device::Device&)>& job);

} // namespace isolume
