// Assimp believes a PLY header: it makes up what a short file lacks, and allocates whatever is declared.
#pragma once

#include <string>
#include <string_view>

namespace isolume::triangles {

/// Throws unless the file holds all that its header declares.
void check_ply(std::string_view content, const std::string& name);

} // namespace isolume::triangles
