#include "glsl/text/preprocessor.hpp"

#include "glsl/text/condition.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

namespace isolume::glsl {
namespace {

constexpr size_t max_include_depth = 32;
constexpr size_t max_tokens_read = 8'000'000;
constexpr size_t max_tokens = 1'000'000;

std::string spelled(TokenSpan tokens) {
    std::string text;
    for (const Token& token : tokens)
        text.append(token.follows_space && !text.empty() ? " " : "").append(token.text);
    return text;
}

const Token& name_after(TokenSpan line) {
    if (line.size() < 2 || !line[1].is_name())
        throw Error(line[0].where(), fmt::format("'#{}' needs a name", line[0].text));
    return line[1];
}

} // namespace

Preprocessor::Preprocessor(Texts& texts, Hooks hooks) : hooks_(std::move(hooks)), macros_(texts) {

    macros_.define(texts.split("__FILE__ 0", "<isolume>"));
}

Tokens Preprocessor::run(TokenSpan tokens) {
    run_file(tokens);
    flush();
    return std::exchange(output_, {});
}

void Preprocessor::flush() {
    std::ranges::copy(macros_.expand(std::exchange(unexpanded_, {})), std::back_inserter(output_));
    if (output_.size() > max_tokens)
        throw Error(output_.back().where(),
                    fmt::format("the shader is too large: it passes the limit of {} tokens", max_tokens));
}

void Preprocessor::run_file(TokenSpan tokens) {
    open_files_.push_back(tokens.data());
    std::vector<Conditional> open;
    while (!tokens.empty()) {
        const TokenSpan line = first_line(tokens);
        tokens = tokens.subspan(line.size());
        const bool is_active = open.empty() || open.back().is_active;
        if (line[0] != "#" && is_active)
            unexpanded_.insert(unexpanded_.end(), line.begin(), line.end());
        else if (line[0] == "#" && line.size() > 1 && !run_conditional(line.subspan(1), open) && is_active)
            run_directive(line.subspan(1));
    }
    if (!open.empty())
        throw Error(open.back().opened_by.where(), "this has no '#endif'");
    open_files_.pop_back();
}

bool Preprocessor::run_conditional(TokenSpan line, std::vector<Conditional>& open) {
    if (line[0].is_any_of({"if", "ifdef", "ifndef"})) {
        const bool is_skipped = !open.empty() && !open.back().is_active;
        const bool is_active = !is_skipped && holds(line);
        open.push_back({line[0], is_active, is_active || is_skipped});
        return true;
    }
    if (!line[0].is_any_of({"elif", "else", "endif"}))
        return false;
    if (open.empty())
        throw Error(line[0].where(), fmt::format("this '#{}' has no '#if'", line[0].text));
    Conditional& current = open.back();
    current.is_active = !current.was_active && (line[0] != "elif" || holds(line));
    current.was_active |= current.is_active;
    if (line[0] == "endif")
        open.pop_back();
    return true;
}

bool Preprocessor::holds(TokenSpan line) {
    if (line[0].is_any_of({"ifdef", "ifndef"}))
        return macros_.is_defined(name_after(line).text) == (line[0] == "ifdef");
    Tokens expression;
    for (size_t i = 1; i < line.size(); ++i) {
        if (line[i] != "defined") {
            expression.push_back(line[i]);
            continue;
        }
        const size_t brackets = i + 1 < line.size() && line[i + 1] == "(" ? 1 : 0;
        const bool is_defined =
            i + brackets + 1 < line.size() && macros_.is_defined(line[i + brackets + 1].text);
        expression.push_back(line[i].replaced_by(is_defined ? "1" : "0"));
        i += 1 + 2 * brackets;
    }
    return condition_holds(macros_.expand(expression), line[0]);
}

void Preprocessor::run_directive(TokenSpan line) {
    const Token& directive = line[0];
    if (directive == "define") {
        flush();
        name_after(line);
        Tokens definition(line.begin() + 1, line.end());
        hooks_.on_define(definition);
        macros_.define(definition);
    } else if (directive == "undef") {
        flush();
        macros_.undefine(name_after(line).text);
    } else if (directive == "include") {
        include(line);
    } else if (directive == "pragma" && mentions(line, "once")) {
        included_once_.insert(open_files_.back());
    } else if (directive == "error") {
        throw Error(directive.where(), "#" + spelled(line));
    } else if (!directive.is_any_of({"version", "extension", "pragma", "line"})) {
        throw Error(directive.where(), fmt::format("unknown directive '#{}'", directive.text));
    }
}

void Preprocessor::include(TokenSpan line) {
    const std::string quoted = spelled(line.subspan(1));
    if (quoted.size() < 3 ||
        !((quoted[0] == '"' && quoted.back() == '"') || (quoted[0] == '<' && quoted.back() == '>')))
        throw Error(line[0].where(), "write it as #include \"name.glsl\"");
    const TokenSpan file = hooks_.include(quoted.substr(1, quoted.size() - 2), line[1]);
    if (included_once_.contains(file.data()))
        return;
    tokens_read_ += file.size();
    if (open_files_.size() > max_include_depth)
        throw Error(line[1].where(),
                    fmt::format("includes nest deeper than the limit of {}; does a file include itself?",
                                max_include_depth));
    if (tokens_read_ > max_tokens_read)
        throw Error(
            line[1].where(),
            fmt::format("the shader is too large: its includes pass the limit of {} tokens", max_tokens_read));
    run_file(file);
}

} // namespace isolume::glsl
