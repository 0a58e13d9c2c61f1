// Runs the program as its users do, in a folder with one shader.
#pragma once

#include "base/files.hpp"
#include "support/scenes.hpp"

#include <fmt/format.h>
#include <gmock/gmock.h>
#include <sys/wait.h>

namespace isolume::test {

class CommandLine : public testing::Test {
protected:
    CommandLine() {
        folder.write("my ball.glsl", "uniform float size = 2.0;\nfloat ball(vec3 p) { return length(p) - size; "
                                     "}\nfloat map(vec3 p) { return ball(p * p); }");
    }

    /// Returns the exit status, and leaves all that was printed in `output`.
    int run(const std::string& command) {
        const std::string line =
            fmt::format("cd '{}' && export ISOLUME_CACHE=cache isolume='{}' && ({}) >log 2>&1",
                        (folder / "").string(), ISOLUME_PROGRAM, command);
        const int status =
            std::system(line.c_str()); // NOLINT(bugprone-command-processor, concurrency-mt-unsafe)
        output = read_file(folder / "log", 1 << 20);
        return WEXITSTATUS(status);
    }

    Folder folder;
    std::string output;
};

} // namespace isolume::test
