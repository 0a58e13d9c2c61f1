// `--set KEY=VALUE`, applied to a scene's TOML before it is read.
#pragma once

#include <toml++/toml.h>

namespace isolume::scene {

/// KEY is dotted, with `objects[2]` or `objects.2` for an element. VALUE is TOML, or a bare word for text.
void apply_override(toml::table& root, const std::string& assignment);

} // namespace isolume::scene
