#include "base/files.hpp"

#include "base/error.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <unistd.h>

#include <array>
#include <cctype>
#include <cerrno>
#include <fstream>
#include <random>

namespace isolume {
namespace {

namespace fs = std::filesystem;

[[noreturn]] void fail(const fs::path& path, std::string_view action, int code) {
    throw Error({path.string()}, fmt::format("cannot {}: {}", action, std::generic_category().message(code)));
}

/// A new file beside its destination, removed again unless it is committed.
class TemporaryFile {
public:
    explicit TemporaryFile(const fs::path& destination) : name_(destination) {
        // Renaming onto a symbolic link would replace the link and not the file that it names.
        std::error_code error;
        target_ = fs::weakly_canonical(fs::absolute(destination), error);
        if (error)
            fail(name_, "write", error.value());
        if (fs::exists(target_) && !fs::is_regular_file(target_))
            throw Error({name_.string()}, "cannot write: it is a folder or a device, not a file");
        if (fs::exists(target_) && ::access(target_.c_str(), W_OK) != 0)
            fail(name_, "write", errno);
        std::random_device random;
        path_ = target_.parent_path() / fmt::format(".isolume-{:08x}{:08x}.tmp", random(), random());
        descriptor_ = ::open(path_.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
        if (descriptor_ < 0)
            fail(name_, "write", errno);
    }
    TemporaryFile(const TemporaryFile&) = delete;
    TemporaryFile& operator=(const TemporaryFile&) = delete;
    ~TemporaryFile() {
        ::close(descriptor_);
        ::unlink(path_.c_str());
    }

    const fs::path& path() const { return path_; }

    void commit(Durability durability) {
        if (fs::exists(target_))
            fs::permissions(path_, fs::status(target_).permissions());
        if (durability == Durability::Durable && ::fsync(descriptor_) != 0)
            fail(name_, "write", errno);
        if (::rename(path_.c_str(), target_.c_str()) != 0)
            fail(name_, "write", errno);
    }

private:
    fs::path name_, target_, path_;
    int descriptor_ = -1;
};

} // namespace

std::string lower_case_extension(const fs::path& path) {
    std::string extension = path.extension().string();
    for (char& letter : extension)
        letter = static_cast<char>(std::tolower(static_cast<unsigned char>(letter)));
    return extension;
}

std::string read_file(const fs::path& path, size_t max_bytes) {
    const auto check_size = [&](uintmax_t bytes) {
        if (bytes > max_bytes)
            throw Error({path.string()},
                        fmt::format("the file is larger than the limit of {} MB", max_bytes >> 20));
    };
    std::ifstream file(path, std::ios::binary);
    std::string content;
    if (file && fs::is_regular_file(path)) {
        check_size(fs::file_size(path));
        content.reserve(fs::file_size(path));
    }
    // A pipe's size is known only at its end.
    std::array<char, 65536> chunk{};
    while (file.read(chunk.data(), chunk.size()) || file.gcount() > 0)
        check_size(content.append(chunk.data(), static_cast<size_t>(file.gcount())).size());
    if (!file.eof())
        fail(path, "read", errno);
    return content;
}

void check_writable(const fs::path& path) { const TemporaryFile probe(path); }

void write_atomically(const fs::path& path, Durability durability,
                      const std::function<void(std::ofstream&)>& write) {
    TemporaryFile temporary(path);
    std::ofstream stream(temporary.path(), std::ios::binary);
    write(stream);
    stream.close();
    if (!stream)
        fail(path, "write", errno);
    temporary.commit(durability);
}

} // namespace isolume
