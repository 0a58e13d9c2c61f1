// Numbers that an author names at the top of a shader are parameters. They may size arrays and choose `#if`s,
// so setting one rewrites the text.
#pragma once

#include "glsl/parameter.hpp"
#include "glsl/text/tokens.hpp"

namespace isolume::glsl {

class Constants {
public:
    /// A setting with the wrong count of numbers is left for the caller to refuse.
    Constants(Texts& texts, const Settings& settings) : texts_(texts), settings_(settings) {}

    /// For the tokens after `#define`.
    void visit_define(Tokens& definition);
    /// For the whole shader, with its macros expanded.
    void visit_declarations(Tokens& code);

    std::vector<Parameter> found;

private:
    /// Lists the constant if `value` is a literal of the type, and returns what should stand for it.
    Tokens visit(const Token& name, std::string_view type, TokenSpan value);

    Texts& texts_;
    const Settings& settings_;
};

} // namespace isolume::glsl
