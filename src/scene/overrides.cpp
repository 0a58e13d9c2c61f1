#include "scene/overrides.hpp"

#include "base/error.hpp"

#include <fmt/core.h>

#include <charconv>
#include <regex>

namespace isolume::scene {
namespace {

constexpr size_t max_key_length = 256;

toml::table parse_value(const std::string& text, const std::string& origin) {
    try {
        return toml::parse("value = " + text, origin);
    } catch (const toml::parse_error& error) {
        // The shell has usually taken the quotes off.
        if (text.empty() || text.find_first_of("[]{}\"',\\\n") != std::string::npos)
            throw Error({origin}, fmt::format("the value is not TOML: {}", error.description()));
        return toml::parse(fmt::format("value = '{}'", text), origin);
    }
}

} // namespace

void apply_override(toml::table& root, const std::string& assignment) {
    const std::string origin = "--set " + assignment;
    const size_t equals = assignment.find('=');
    if (equals == 0 || equals > max_key_length)
        throw Error({origin}, "write it as KEY=VALUE, as in camera.fov=30");
    const std::string path = assignment.substr(0, equals);
    const std::regex part_pattern(R"([^.\[\] ]+)");
    const std::vector<std::string> parts(std::sregex_token_iterator(path.begin(), path.end(), part_pattern),
                                         {});
    toml::table parsed = parse_value(assignment.substr(equals + 1), origin);
    const toml::source_region source = parsed.source();

    toml::node* place = &root;
    for (const std::string& part : parts) {
        const bool is_last = &part == &parts.back();
        if (toml::table* table = place->as_table()) {
            const toml::key key(part, source);
            if (is_last)
                table->insert_or_assign(key, std::move(*parsed.get("value")));
            place = &table->emplace<toml::table>(key).first->second;
            continue;
        }
        toml::array* array = place->as_array();
        if (array == nullptr)
            throw Error({origin},
                        fmt::format("what comes before '{}' is a single value and has no parts", part));
        size_t index = array->size();
        if (std::from_chars(part.data(), part.data() + part.size(), index).ptr != part.data() + part.size() ||
            index >= array->size())
            throw Error({origin},
                        fmt::format("'{}' must be the number of an element, counted from 0; there are {}", part,
                                    array->size()));
        if (is_last)
            array->replace(array->cbegin() + static_cast<ptrdiff_t>(index), std::move(*parsed.get("value")));
        place = array->get(index);
    }
}

} // namespace isolume::scene
