#include "glsl/dialects/host.hpp"

#include "glsl/text/includes.hpp"

namespace isolume::glsl {
namespace {

/// Names that surely are not declared where they stand. That spares glslang a run for each.
std::set<std::string_view> plainly_undeclared(TokenSpan code) {
    std::set<std::string_view> used;
    std::set<std::string_view> maybe_declared{"texture", "textureLod", "textureGrad", "texelFetch"};
    for (size_t i = 1; i + 1 < code.size(); ++i) {
        if (!code[i].is_name() || code[i - 1] == ".")
            continue;
        const bool follows_type = (code[i - 1].is_name() && !code[i - 1].is_any_of({"return", "else"})) ||
                                  code[i - 1].is_any_of({"]", "}"});
        (follows_type || (code[i - 1] == "," && code[i + 1].is_any_of({"=", ",", ";", "["})) ? maybe_declared
                                                                                             : used)
            .insert(code[i].text);
    }
    std::erase_if(used, [&](std::string_view name) { return maybe_declared.contains(name); });
    return used;
}

} // namespace

HostDeclarations::HostDeclarations(const Code& code) {
    std::string text = built_in_file("hosts/common.glsl");
    if (code.dialect == Dialect::Twigl || code.dialect == Dialect::Fragmentarium)
        text += built_in_file(code.dialect == Dialect::Twigl ? "hosts/twigl.glsl" : "hosts/fragmentarium.glsl");
    const Tokens tokens = texts_.split(text, "<isolume>");
    for (size_t first = 0, end = 0; first < tokens.size(); first = end) {
        for (bool has_ended = false; !has_ended; end = skip_brackets(tokens, end))
            has_ended = tokens[end].is_any_of({";", "{"});
        const Tokens declaration(&tokens[first], tokens.data() + end);
        const auto after_name =
            std::ranges::find_if(declaration, [](const Token& token) { return !token.is_name(); });
        declarations_.emplace_back(std::prev(after_name)->text, declaration);
    }
    for (const std::string_view name : plainly_undeclared(code.tokens))
        add(name);
}

bool HostDeclarations::add(std::string_view name) {
    if (added_.contains(name))
        return false;
    for (const auto& [declared, tokens] : declarations_) {
        if (declared != name)
            continue;
        added_.insert(declared);
        for (const Token& token : tokens)
            if (token.text.starts_with("isolume_"))
                add(token.text);
    }
    return added_.contains(name);
}

std::string HostDeclarations::text() const {
    std::string line;
    for (const auto& [name, tokens] : declarations_)
        for (const Token& token : added_.contains(name) ? TokenSpan(tokens) : TokenSpan())
            line.append(token.text).append(" ");
    return line;
}

std::vector<staged::Float> host_uniform(std::string_view name, bool has_short_names, const Screen& screen) {
    const auto is = [&](std::initializer_list<std::string_view> names, std::string_view short_name = {}) {
        return Token{name}.is_any_of(names) || (has_short_names && name == short_name);
    };
    if (is({"iTime", "iGlobalTime", "time", "u_time", "uTime", "fGlobalTime", "iChannelTime"}, "t"))
        return {screen.time, screen.time, screen.time, screen.time};
    if (is({"iResolution", "resolution", "u_resolution", "uResolution", "v2Resolution"}, "r"))
        return {screen.width, screen.height, 1};
    if (is({"iFrame"}, "f"))
        return {to_float(screen.frame)};
    if (is({"iTimeDelta", "fFrameTime"}))
        return {1 / frame_rate};
    if (is({"iFrameRate"}))
        return {frame_rate};
    if (is({"iSampleRate"}))
        return {44100};
    if (is({"iDate"}))
        return {2000, 0, 1, screen.time};
    if (is({"surfaceSize"}))
        return {screen.width / screen.height, 1};
    if (is({"pixelSize"}))
        return {1 / screen.width, 1 / screen.height};
    return {};
}

std::vector<staged::Float> host_input(std::string_view name, const Pixel& pixel) {
    const auto& [at, screen] = pixel;
    if (name == "gl_FragCoord")
        return {at.x, at.y, 0.5, 1};
    if (name == "surfacePosition")
        return {(at.x - 0.5 * screen.width) / screen.height, at.y / screen.height - 0.5};
    return {at.x / screen.width, at.y / screen.height, 0, 1};
}

} // namespace isolume::glsl
