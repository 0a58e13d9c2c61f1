// The two kinds of failure: bad input throws `Error`; a broken invariant stops the program.
#pragma once

#include <source_location>
#include <span>
#include <stdexcept>
#include <string>
#include <string_view>

namespace isolume {

/// A place in a user's file. Lines and columns count from 1; 0 means unknown.
struct Location {
    std::string file;
    int line = 0;
    int column = 0;
};

/// A job that cannot be done as asked. The message is written for the user.
class Error : public std::runtime_error {
public:
    explicit Error(const std::string& message) : std::runtime_error(message) {}
    Error(const Location& where, const std::string& message);
};

[[noreturn]] void broken_invariant(std::string_view what,
                                   std::source_location where = std::source_location::current());

inline void require(bool holds, std::string_view what,
                    std::source_location where = std::source_location::current()) {
    if (!holds)
        broken_invariant(what, where);
}

/// The candidate that `word` is most likely a misspelling of. There must be at least one.
const std::string& nearest_name(std::string_view word, std::span<const std::string> candidates);

} // namespace isolume
