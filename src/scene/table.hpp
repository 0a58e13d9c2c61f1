// Checked access to TOML. Every error says where, and a key that nothing asks for is one.
#pragma once

#include "base/error.hpp"
#include "scene/limits.hpp"
#include "scene/transform.hpp"

#include <toml++/toml.h>

#include <filesystem>
#include <functional>
#include <map>

namespace isolume::scene {

Location locate(const toml::source_region& source);

class Table;

/// A value, and the key that it stands under.
class Entry {
public:
    Entry(const toml::node& node, std::string_view key) : node_(node), key_(key) {}

    const toml::node& node() const { return node_; }
    Location where() const { return locate(node_.source()); }
    [[noreturn]] void refuse(std::string_view requirement) const;

    double number(const Limits& limits) const;
    uint32_t whole_number(int64_t low, int64_t high) const;
    bool boolean() const;
    const std::string& text() const;
    Triple triple(const Limits& limits) const;
    /// One number stands for three equal ones.
    Triple triple_or_number(const Limits& limits) const;
    /// Of unit length.
    Triple direction() const;
    std::array<Triple, 2> corners() const;
    /// The name of a file that exists, relative to `folder`.
    std::filesystem::path file(const std::filesystem::path& folder) const;
    /// `count` elements, or any number if that is 0.
    std::vector<Entry> list(std::string_view requirement, size_t count = 0) const;
    /// A table whose keys are the user's to choose.
    void for_each_member(const std::function<void(const std::string&, const Entry&)>& visit) const;
    /// Lets `read` take what it wants of a table, and then refuses any other key.
    void table(const std::function<void(Table&)>& read) const;

    template <class T> const T& choice(const std::map<std::string, T>& options) const {
        if (const auto found = options.find(text()); found != options.end())
            return found->second;
        std::vector<std::string> names;
        for (const auto& option : options)
            names.push_back(option.first);
        refuse_choice(names);
    }

private:
    [[noreturn]] void refuse_choice(const std::vector<std::string>& names) const;
    const toml::table& as_table() const;

    const toml::node& node_;
    std::string_view key_;
};

class Table {
public:
    explicit Table(const toml::table& table) : table_(table) {}

    std::optional<Entry> get(std::string_view key);
    /// If the key is missing, `finish` says so, unless it finds a misspelling first.
    std::optional<Entry> need(std::string_view key);
    /// These leave `target` as it is if the key is missing.
    void read(std::string_view key, double& target, const Limits& limits);
    void read(std::string_view key, Triple& target, const Limits& limits);

    void read(std::string_view key, bool& target);
    /// One number stands for a grey.
    void read_color(std::string_view key, Triple& target, const Limits& limits);

    void finish() const;

private:
    const toml::table& table_;
    std::vector<std::string_view> asked_;
    std::string_view missing_;
};

} // namespace isolume::scene
