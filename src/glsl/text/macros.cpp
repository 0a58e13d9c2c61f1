#include "glsl/text/macros.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <utility>

namespace isolume::glsl {
namespace {

constexpr size_t max_expansion = 4'000'000;
constexpr int max_nesting = 200;

} // namespace

void Macros::define(TokenSpan definition) {
    Macro macro{definition[0]};
    TokenSpan body = definition.subspan(1);
    if (!body.empty() && body[0] == "(" && !body[0].follows_space) {
        const size_t end = skip_brackets(body, 0);
        macro.parameters.emplace();
        for (const Token& token : body.first(end))
            if (token.is_name())
                macro.parameters->push_back(token.text);
        body = body.subspan(end);
    }
    macro.body.assign(body.begin(), body.end());
    macros_[definition[0].text] = std::move(macro);
}

const Token* Macros::Pending::peek() {
    for (; !tokens.empty() && tokens.back().text.empty(); tokens.pop_back()) {
        open.back()->is_expanding = false;
        open.pop_back();
    }
    return tokens.empty() ? nullptr : &tokens.back();
}

Token Macros::Pending::take() {
    const Token token = tokens.back();
    tokens.pop_back();
    return token;
}

void Macros::spend(size_t tokens, const Token& at) {
    spent_ += tokens;
    if (spent_ > max_expansion)
        throw Error(at.where(),
                    fmt::format("the shader is too large: expanding its macros passes the limit of {} tokens",
                                max_expansion));
}

Tokens Macros::expand(TokenSpan input) {
    Pending pending{{input.rbegin(), input.rend()}};
    Tokens output;
    while (pending.peek() != nullptr) {
        Token token = pending.take();
        const auto found = token.is_spent ? macros_.end() : macros_.find(token.text);
        Macro* macro = found == macros_.end() ? nullptr : &found->second;
        token.is_spent |= macro != nullptr && macro->is_expanding;
        if (macro == nullptr || token.is_spent ||
            (macro->parameters && (pending.peek() == nullptr || *pending.peek() != "("))) {
            output.push_back(token == "__LINE__" ? token.replaced_by(texts_.keep(std::to_string(token.line)))
                                                 : token);
            continue;
        }
        const Tokens replacement =
            substitute(*macro,
                       macro->parameters ? take_arguments(pending, token.is_built_in() ? macro->name : token,
                                                          macro->parameters->size())
                                         : std::vector<Tokens>{},
                       token);
        macro->is_expanding = true;
        pending.open.push_back(macro);
        pending.tokens.emplace_back();
        pending.tokens.insert(pending.tokens.end(), replacement.rbegin(), replacement.rend());
    }
    return output;
}

std::vector<Tokens> Macros::take_arguments(Pending& pending, const Token& name, size_t count) {
    std::vector<Tokens> arguments(1);
    pending.take();
    for (int depth = 0;;) {
        if (pending.peek() == nullptr)
            throw Error(name.where(),
                        fmt::format("the call of the macro '{}' has no closing bracket", name.text));
        const Token token = pending.take();
        spend(1, name);
        depth += token == "(" ? 1 : token == ")" ? -1 : 0;
        if (depth < 0)
            break;
        if (depth == 0 && token == ",")
            arguments.emplace_back();
        else
            arguments.back().push_back(token);
    }
    if (arguments.size() != count && (count != 0 || arguments.size() > 1 || !arguments[0].empty()))
        throw Error(name.where(), fmt::format("the macro '{}' takes {} arguments, not {}", name.text, count,
                                              arguments.size()));
    return arguments;
}

Tokens Macros::substitute(const Macro& macro, const std::vector<Tokens>& arguments, const Token& name) {
    if (++depth_ > max_nesting)
        throw Error(name.where(), fmt::format("macros nest deeper than the limit of {}", max_nesting));
    const std::span<const std::string_view> parameters =
        macro.parameters ? *macro.parameters : std::span<const std::string_view>{};
    std::map<size_t, Tokens> expanded;
    Tokens result;
    bool may_paste = false;
    for (size_t i = 0; i < macro.body.size(); ++i) {
        if (macro.body[i] == "##")
            continue;
        const bool is_pasted_on = i > 0 && macro.body[i - 1] == "##";
        const bool stays_raw = is_pasted_on || (i + 1 < macro.body.size() && macro.body[i + 1] == "##");
        const auto index =
            static_cast<size_t>(std::ranges::find(parameters, macro.body[i].text) - parameters.begin());
        const Token own = name.replaced_by(macro.body[i].text);
        if (index < parameters.size() && !stays_raw && !expanded.contains(index))
            expanded[index] = expand(arguments[index]);
        TokenSpan part = index == parameters.size() ? TokenSpan(&own, 1)
                         : stays_raw                ? TokenSpan(arguments[index])
                                                    : TokenSpan(expanded[index]);
        spend(part.size() + 1, name);
        if (is_pasted_on && may_paste && !part.empty()) {
            spend(result.back().text.size() + part[0].text.size(), name);
            result.back() = name.replaced_by(texts_.keep(std::string(result.back().text).append(part[0].text)));
            part = part.subspan(1);
        }
        may_paste = !part.empty() || (is_pasted_on && may_paste);
        result.insert(result.end(), part.begin(), part.end());
    }
    --depth_;
    return result;
}

} // namespace isolume::glsl
