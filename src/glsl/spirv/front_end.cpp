#include "glsl/spirv/front_end.hpp"

#include "glsl/dialects/host.hpp"

#include <fmt/core.h>
#include <glslang/MachineIndependent/localintermediate.h>
#include <glslang/Public/ResourceLimits.h>
#include <glslang/Public/ShaderLang.h>
#include <glslang/SPIRV/GlslangToSpv.h>

#include <cstring>
#include <ranges>
#include <regex>
#include <set>

namespace isolume::glsl {
namespace {

/// glslang's first error.
struct Complaint {
    int line = 0;
    std::string token, reason;
};

Complaint read_log(const std::string& log) {
    constexpr size_t max_length = 600;
    const std::string first = log.substr(std::min(log.find("ERROR: "), log.size()), max_length);
    std::smatch parts;
    if (std::regex_search(first, parts, std::regex(R"(^ERROR: [^:]*:(\d{1,9}): '(.*?)' : *(.*?) *(\n|$))")))
        return {std::stoi(parts[1]), parts[2], parts[3]};
    if (std::regex_search(first, parts, std::regex(R"(Recursion detected:\s*(\w+)\(.*calling (\w+))")))
        return {0, parts[1], fmt::format("calls '{}' recursively, which GLSL does not allow", parts.str(2))};
    return {0, "", first.substr(0, first.find('\n'))};
}

[[noreturn]] void refuse(const Code& code, const Complaint& complaint) {
    // glslang names the token that it has reached, which may be well past the one that it complains of.
    const auto tokens = code.tokens |
                        std::views::take(complaint.line > 0 ? complaint.line : std::ssize(code.tokens)) |
                        std::views::reverse;
    const auto named = std::ranges::find(tokens, complaint.token, &Token::text);
    const auto line = named != tokens.end() ? static_cast<int>(tokens.end() - named) : complaint.line;
    throw Error(code.locate(line), complaint.token.empty()
                                       ? complaint.reason
                                       : fmt::format("'{}': {}", complaint.token, complaint.reason));
}

/// glslang looks for missing bodies only below `main`, and crashes on the others.
class MissingBodies : glslang::TIntermTraverser {
public:
    std::optional<Complaint> find(const glslang::TIntermediate& code) {
        code.getTreeRoot()->traverse(this);
        for (const auto& [signature, line] : calls_)
            if (!defined_.contains(signature))
                return Complaint{line, signature.substr(0, signature.find('(')), "is declared but has no body"};
        return std::nullopt;
    }

private:
    bool visitAggregate(glslang::TVisit /*visit*/, glslang::TIntermAggregate* node) override {
        if (node->getOp() == glslang::EOpFunction)
            defined_.emplace(node->getName());
        else if (node->getOp() == glslang::EOpFunctionCall && node->isUserDefined())
            calls_.emplace_back(node->getName(), node->getLoc().line);
        return true;
    }

    std::set<std::string> defined_;
    std::vector<std::pair<std::string, int>> calls_;
};

/// Returns the complaint, or fills `spirv`.
std::optional<Complaint> run_glslang(const std::string& text, std::vector<uint32_t>& spirv) {
    static const bool started = glslang::InitializeProcess();
    require(started, "glslang did not start");
    constexpr int version = 460;
    constexpr auto rules = static_cast<EShMessages>(EShMsgSpvRules | EShMsgKeepUncalled);
    glslang::TShader shader(EShLangFragment);
    const char* characters = text.c_str();
    shader.setStrings(&characters, 1);
    shader.setEnvInput(glslang::EShSourceGlsl, EShLangFragment, glslang::EShClientOpenGL, 100);
    shader.setEnvClient(glslang::EShClientOpenGL, glslang::EShTargetOpenGL_450);
    shader.setEnvTarget(glslang::EShTargetSpv, glslang::EShTargetSpv_1_0);
    shader.setAutoMapLocations(true);
    shader.setAutoMapBindings(true);
    if (!shader.parse(GetDefaultResources(), version, false, rules))
        return read_log(shader.getInfoLog());
    if (auto complaint = MissingBodies().find(*shader.getIntermediate()))
        return complaint;
    glslang::TProgram program;
    program.addShader(&shader);
    if (!program.link(rules))
        return read_log(program.getInfoLog());
    glslang::SpvOptions options;
    options.generateDebugInfo = true;
    glslang::GlslangToSpv(*program.getIntermediate(EShLangFragment), spirv, &options);
    return std::nullopt;
}

std::string one_token_to_a_line(TokenSpan tokens) {
    std::string text;
    for (const Token& token : tokens)
        text.append(token.text).append("\n");
    return text;
}

/// Drivers let a global constant start from a uniform or a call. Returns whether there was such a `const` to
/// drop.
bool drop_const(Tokens& tokens, const Complaint& complaint) {
    if (!complaint.reason.contains("const") || complaint.reason.contains("l-value"))
        return false;
    for (ptrdiff_t i = std::min<ptrdiff_t>(complaint.line, std::ssize(tokens)) - 2; i >= 0 && tokens[i] != ";";
         --i)
        if (tokens[i] == "const") {
            tokens[i].text = " ";
            return true;
        }
    return false;
}

std::vector<uint32_t> compile(const Code& code) {
    constexpr int max_runs = 100;
    HostDeclarations host(code);
    Tokens tokens = code.tokens;
    for (int run = 0;; ++run) {
        std::vector<uint32_t> spirv;
        const std::optional<Complaint> complaint =
            run_glslang(fmt::format("#version 460\n#line 0\nvoid main() {{}} {}\n{}", host.text(),
                                    one_token_to_a_line(tokens)),
                        spirv);
        if (!complaint)
            return spirv;
        const bool is_missing = complaint->reason.starts_with("undeclared") ||
                                complaint->reason.starts_with("no matching overloaded");
        if (run == max_runs || !(is_missing ? host.add(complaint->token) : drop_const(tokens, *complaint)))
            refuse(code, *complaint);
    }
}

} // namespace

std::vector<uint32_t> compile_to_spirv(const Code& code, const Cache& cache) {
    const glslang::Version version = glslang::GetVersion();
    const std::string key = fmt::format("glslang {}.{}.{} {}\n{}", version.major, version.minor, version.patch,
                                        describe(code.dialect), one_token_to_a_line(code.tokens));
    const std::string bytes = cache.get(key, [&] {
        const std::vector<uint32_t> words = compile(code);
        return std::string(reinterpret_cast<const char*>(words.data()), words.size() * sizeof(uint32_t));
    });
    std::vector<uint32_t> words(bytes.size() / sizeof(uint32_t));
    std::memcpy(words.data(), bytes.data(), bytes.size());
    return words;
}

} // namespace isolume::glsl
