// The results of jobs, in words.
#pragma once

#include "api/isolume.hpp"

namespace isolume::app {

std::string closing_line(const Still& still, const std::vector<std::filesystem::path>& outputs);
std::string as_text(const Devices& devices);
std::string as_text(const Inspection& inspection);
std::string as_json(const Inspection& inspection);

} // namespace isolume::app
