// Hands Assimp a mesh's files, within our limits and in a form that it reads rightly.
#pragma once

#include <assimp/DefaultIOSystem.h>

#include <map>
#include <string>
#include <vector>

namespace isolume::triangles {

class Files : public Assimp::DefaultIOSystem {
public:
    /// Throws if it cannot be read.
    const std::string& content(const std::string& path);

    Assimp::IOStream* Open(const char* path, const char* mode) override;

    /// That were asked for.
    std::vector<std::string> missing;

private:
    std::map<std::string, std::string> contents_;
};

} // namespace isolume::triangles
