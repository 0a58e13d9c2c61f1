// Directives. They are ours to run, and not glslang's, so that their work is limited, places stay exact, and
// what browsers let pass does pass.
#pragma once

#include "glsl/text/macros.hpp"

#include <functional>
#include <set>

namespace isolume::glsl {

class Preprocessor {
public:
    struct Hooks {
        /// The tokens of the file that an `#include` names, which the token stands for in messages.
        std::function<TokenSpan(const std::string& name, const Token& at)> include;
        /// May change the tokens that follow a `#define`.
        std::function<void(Tokens&)> on_define;
    };

    Preprocessor(Texts& texts, Hooks hooks);

    /// Macros stay defined from one call to the next.
    Tokens run(TokenSpan tokens);
    bool is_defined(std::string_view name) const { return macros_.is_defined(name); }

private:
    struct Conditional {
        Token opened_by;
        bool is_active, was_active;
    };

    void run_file(TokenSpan tokens);
    /// Returns false if the directive is of another kind.
    bool run_conditional(TokenSpan line, std::vector<Conditional>& open);
    bool holds(TokenSpan line);
    void run_directive(TokenSpan line);
    void include(TokenSpan line);
    /// Expands the code so far, before a directive changes the macros.
    void flush();

    Hooks hooks_;
    Macros macros_;
    Tokens unexpanded_, output_;
    /// Files, by their first token.
    std::vector<const Token*> open_files_;
    std::set<const Token*> included_once_;
    size_t tokens_read_ = 0;
};

} // namespace isolume::glsl
