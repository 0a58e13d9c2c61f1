// Writes a still to its files.
#pragma once

#include "api/isolume.hpp"

namespace isolume {

using Paths = std::vector<std::filesystem::path>;

/// One output that fails does not cost the others.
void write_all(const Paths& outputs, const Still& still);

/// Under other names, since a finished picture may be there already. Returns what to tell the user.
std::string save_partial(Paths outputs, const Still& still, double share_done);

} // namespace isolume
