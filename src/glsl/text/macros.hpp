// `#define`, and the expansion of what it defines.
#pragma once

#include "glsl/text/tokens.hpp"

#include <unordered_map>

namespace isolume::glsl {

class Macros {
public:
    explicit Macros(Texts& texts) : texts_(texts) {}

    /// From the tokens after `#define`, of which there is at least one. A later definition replaces an earlier.
    void define(TokenSpan definition);
    void undefine(std::string_view name) { macros_.erase(name); }
    bool is_defined(std::string_view name) const { return macros_.contains(name); }

    Tokens expand(TokenSpan input);

private:
    struct Macro {
        /// As it stands in the definition, which is the place to blame if our own GLSL misuses it.
        Token name;
        std::optional<std::vector<std::string_view>> parameters;
        Tokens body;
        bool is_expanding = false;
    };
    /// What is still to be read, last first. A token with no text ends the expansion of the macro on top of
    /// `open`.
    struct Pending {
        Tokens tokens;
        std::vector<Macro*> open;

        /// The next token, without taking it. Null at the end.
        const Token* peek();
        Token take();
    };

    std::vector<Tokens> take_arguments(Pending& pending, const Token& name, size_t count);
    Tokens substitute(const Macro& macro, const std::vector<Tokens>& arguments, const Token& name);
    void spend(size_t tokens, const Token& at);

    Texts& texts_;
    std::unordered_map<std::string_view, Macro> macros_;
    size_t spent_ = 0;
    int depth_ = 0;
};

} // namespace isolume::glsl
