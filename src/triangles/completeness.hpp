// Assimp makes up what a short file lacks, and allocates whatever a header declares. These look first.
#pragma once

#include <string>
#include <string_view>

namespace isolume::triangles {

/// Throws unless the file holds all that its header declares.
void check_ply(std::string_view content, const std::string& name);

/// OBJ declares nothing, so this throws only if the file stops within a vertex or a face.
void check_obj(std::string_view content, const std::string& name);

} // namespace isolume::triangles
