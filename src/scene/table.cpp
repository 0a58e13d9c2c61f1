#include "scene/table.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace isolume::scene {

Location locate(const toml::source_region& source) {
    const std::string file = source.path ? *source.path : std::string("the command line");
    if (file.starts_with("--") || !source.path)
        return {file};
    return {file, static_cast<int>(source.begin.line), static_cast<int>(source.begin.column)};
}

void Entry::refuse(std::string_view requirement) const {
    throw Error(where(), fmt::format("'{}' must {}", key_, requirement));
}

double Entry::number(const Limits& limits) const {
    if (!node_.is_number())
        refuse("be a number");
    const double value =
        node_.is_integer() ? static_cast<double>(node_.as_integer()->get()) : node_.as_floating_point()->get();
    if (value <= limits.high && (limits.excludes_low ? value > limits.low : value >= limits.low))
        return value;
    refuse(fmt::format("be {} {:g} and at most {:g}, not {:g}", limits.excludes_low ? "more than" : "at least",
                       limits.low, limits.high, value));
}

uint32_t Entry::whole_number(int64_t low, int64_t high) const {
    const std::optional<int64_t> value = node_.is_number() ? node_.value<int64_t>() : std::nullopt;
    if (!value || *value < low || *value > high)
        refuse(fmt::format("be a whole number from {} to {}", low, high));
    return static_cast<uint32_t>(*value);
}

bool Entry::boolean() const {
    if (!node_.is_boolean())
        refuse("be true or false");
    return node_.as_boolean()->get();
}

const std::string& Entry::text() const {
    if (!node_.is_string())
        refuse("be text in quotes");
    return node_.as_string()->get();
}

Triple Entry::triple(const Limits& limits) const {
    const std::vector<Entry> parts = list("be three numbers, as in [1, 2, 3]", 3);
    return {parts[0].number(limits), parts[1].number(limits), parts[2].number(limits)};
}

Triple Entry::triple_or_number(const Limits& limits) const {
    return node_.is_number() ? Triple{1, 1, 1} * number(limits) : triple(limits);
}

Triple Entry::direction() const {
    const Triple value = triple(limits::coordinate);
    if (length(value) == 0)
        refuse("not be all zeros: it is a direction");
    return normalize(value);
}

std::array<Triple, 2> Entry::corners() const {
    const std::vector<Entry> both = list("be two corners, as in [[-1, -1, -1], [1, 1, 1]]", 2);
    const std::array box{both[0].triple(limits::coordinate), both[1].triple(limits::coordinate)};
    if (!std::ranges::equal(box[0], box[1], std::less{}))
        refuse("have its first corner below its second on every axis");
    return box;
}

std::filesystem::path Entry::file(const std::filesystem::path& folder) const {
    const std::filesystem::path path = folder / text();
    if (std::error_code error; !std::filesystem::is_regular_file(path, error))
        throw Error(where(), fmt::format("there is no file '{}'", path.string()));
    return path;
}

std::vector<Entry> Entry::list(std::string_view requirement, size_t count) const {
    const toml::array* array = node_.as_array();
    if (array == nullptr || (count != 0 && array->size() != count))
        refuse(requirement);
    std::vector<Entry> entries;
    entries.reserve(array->size());
    for (const toml::node& element : *array)
        entries.emplace_back(element, key_);
    return entries;
}

const toml::table& Entry::as_table() const {
    if (!node_.is_table())
        refuse("be a table of keys and values");
    return *node_.as_table();
}

void Entry::for_each_member(const std::function<void(const std::string&, const Entry&)>& visit) const {
    for (const auto& [key, value] : as_table())
        visit(std::string(key.str()), Entry(value, key.str()));
}

void Entry::table(const std::function<void(Table&)>& read) const {
    Table reader(as_table());
    read(reader);
    reader.finish();
}

void Entry::refuse_choice(const std::vector<std::string>& names) const {
    constexpr size_t most_to_list = 8;
    if (names.empty() || names.size() > most_to_list)
        throw Error(
            where(),
            fmt::format("there is no {} '{}'{}", key_, text(),
                        names.empty() ? "" : fmt::format("; did you mean '{}'?", nearest_name(text(), names))));
    refuse(fmt::format("be one of '{}', not '{}'", fmt::join(names, "', '"), text()));
}

std::optional<Entry> Table::get(std::string_view key) {
    asked_.push_back(key);
    const toml::node* node = table_.get(key);
    return node != nullptr ? std::optional(Entry(*node, key)) : std::nullopt;
}

std::optional<Entry> Table::need(std::string_view key) {
    if (missing_.empty() && !table_.contains(key))
        missing_ = key;
    return get(key);
}

void Table::read(std::string_view key, double& target, const Limits& limits) {
    if (const auto entry = get(key))
        target = entry->number(limits);
}

void Table::read(std::string_view key, Triple& target, const Limits& limits) {
    if (const auto entry = get(key))
        target = entry->triple(limits);
}

void Table::read(std::string_view key, bool& target) {
    if (const auto entry = get(key))
        target = entry->boolean();
}

void Table::read_color(std::string_view key, Triple& target, const Limits& limits) {
    if (const auto entry = get(key))
        target = entry->triple_or_number(limits);
}

void Table::finish() const {
    const std::vector<std::string> known(asked_.begin(), asked_.end());
    for (const auto& [key, value] : table_) {
        if (std::ranges::contains(asked_, key.str()))
            continue;
        // Without its type, we cannot know which keys a table should have.
        const std::string& nearest = nearest_name(key.str(), known);
        if (missing_ != "type" || std::ranges::is_permutation(key.str(), missing_))
            throw Error(locate(key.source()),
                        fmt::format("unknown key '{}'; did you mean '{}'?", key.str(), nearest));
    }
    if (!missing_.empty())
        throw Error(locate(table_.source()), fmt::format("the key '{}' is missing", missing_));
}

} // namespace isolume::scene
