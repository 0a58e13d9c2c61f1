#include "triangles/completeness.hpp"

#include "base/error.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <map>
#include <ranges>
#include <spanstream>
#include <vector>

namespace isolume::triangles {
namespace {

/// In bytes. `count` is 0 but for a list.
struct Property {
    size_t count, value;
};

struct Element {
    std::string name;
    uint64_t count = 0;
    std::vector<Property> properties;
};

/// 0 for no type.
size_t size_of(const std::string& type) {
    static const std::map<std::string, size_t> sizes{
        {"char", 1},  {"uchar", 1},   {"int8", 1},   {"uint8", 1},  {"short", 2}, {"ushort", 2},
        {"int16", 2}, {"uint16", 2},  {"int", 4},    {"uint", 4},   {"int32", 4}, {"uint32", 4},
        {"float", 4}, {"float32", 4}, {"double", 8}, {"float64", 8}};
    return sizes.contains(type) ? sizes.at(type) : 0;
}

class Body {
public:
    Body(std::string_view rest, std::string format) : rest_(rest), format_(std::move(format)) {}

    /// Returns whether a whole one was there.
    bool skip(const Element& element) {
        for (const Property& property : element.properties)
            for (uint64_t left = property.count == 0 ? 1 : take(property.count); left > 0 && !has_run_out_;
                 --left)
                take(property.value);
        return !has_run_out_;
    }

private:
    /// Returns its value, if it is a whole number.
    uint64_t take(size_t bytes) {
        uint64_t value = 0;
        if (format_ == "ascii") {
            const auto is_space = [](char letter) { return letter <= ' '; };
            rest_ = {std::ranges::find_if_not(rest_, is_space), rest_.end()};
            bytes = std::max<size_t>(std::ranges::find_if(rest_, is_space) - rest_.begin(), 1);
            std::from_chars(rest_.data(), rest_.data() + rest_.size(), value);
        } else {
            for (size_t i = 0; i < std::min(bytes, rest_.size()); ++i)
                value = value << 8 |
                        static_cast<uint8_t>(
                            rest_[format_ == "binary_big_endian" ? i : std::min(bytes, rest_.size()) - 1 - i]);
        }
        has_run_out_ |= bytes > rest_.size();
        rest_.remove_prefix(std::min(bytes, rest_.size()));
        return value;
    }

    std::string_view rest_;
    std::string format_;
    bool has_run_out_ = false;
};

} // namespace

void check_ply(std::string_view content, const std::string& name) {
    const size_t end = content.find('\n', std::min(content.find("end_header"), content.size()));
    if (end == std::string_view::npos)
        throw Error({name}, "the PLY header has no end: the file is cut short, or is no PLY file");
    std::ispanstream header(content.substr(0, end));
    std::string format;
    std::vector<Element> elements;
    for (std::string line; std::getline(header, line);) {
        std::ispanstream words(line);
        std::string keyword;
        std::string first;
        words >> keyword >> first;
        if (keyword == "format") {
            format = first;
        } else if (keyword == "element") {
            words >> elements.emplace_back(first).count;
        } else if (keyword == "property" && !elements.empty()) {
            std::string count_type;
            if (first == "list")
                words >> count_type >> first;
            if (size_of(first) == 0)
                throw Error({name}, fmt::format("PLY has no type '{}'", first));
            elements.back().properties.emplace_back(size_of(count_type), size_of(first));
        }
    }
    Body body(content.substr(end + 1), format);
    for (const Element& element : elements)
        for (uint64_t done = 0; done < element.count; ++done)
            if (element.properties.empty() || !body.skip(element))
                throw Error(
                    {name},
                    fmt::format("the file is cut short: it ends after {} of the {} of '{}' that it declares",
                                done, element.count, element.name));
}

void check_obj(std::string_view content, const std::string& name) {
    std::ispanstream line(content.substr(content.rfind('\n') + 1));
    const auto words = std::views::istream<std::string>(line) |
                       std::views::take_while([](const std::string& word) { return word[0] != '#'; }) |
                       std::ranges::to<std::vector>();
    if (words.empty() || (words[0] != "v" && words[0] != "f"))
        return;
    if (words.size() < 4 || words.back().ends_with('/') ||
        std::ranges::count(words.back(), '/') != std::ranges::count(words[1], '/'))
        throw Error({name}, "the file is cut short: its last line is not whole");
}

} // namespace isolume::triangles
