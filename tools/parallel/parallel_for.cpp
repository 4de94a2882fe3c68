#include "tools/parallel/parallel_for.h"

#include "io/text/problems.h"
#include "io/text/strings.h"

#include <fmt/core.h>
#include <sched.h>
#include <unistd.h>

#include <algorithm>
#include <charconv>
#include <chrono>
#include <exception>
#include <iostream>
#include <mutex>
#include <optional>
#include <thread>
#include <vector>

namespace driveloop {
namespace {

/// Hands out the items, and keeps what became of them.
class WorkList {
public:
    WorkList(std::size_t count, const ParallelOptions& options)
        : count_(count), options_(&options), shows_(!options.progress.empty() && isatty(STDERR_FILENO) == 1) {
    }

    void work_through(const std::function<void(std::size_t)>& work) {
        while (const auto index = take()) {
            try {
                work(*index);
                count_done();
            } catch (...) {
                keep_error(*index);
            }
        }
    }

    /// Call it after all threads have ended.
    std::size_t finish() const {
        std::cerr << (shown_ ? "\r\x1b[K" : "");
        if (error_) {
            std::rethrow_exception(error_);
        }
        return done_;
    }

private:
    std::optional<std::size_t> take() {
        const std::scoped_lock lock(mutex_);
        if (next_ == count_ || error_ || (options_->stop != nullptr && *options_->stop)) {
            return std::nullopt;
        }
        return next_++;
    }

    void keep_error(std::size_t index) {
        const std::scoped_lock lock(mutex_);
        if (!error_ || index < error_index_) {
            error_ = std::current_exception();
            error_index_ = index;
        }
    }

    void count_done() {
        const std::scoped_lock lock(mutex_);
        const auto done = static_cast<double>(++done_);
        const double elapsed =
            std::chrono::duration<double>(std::chrono::steady_clock::now() - began_).count();
        if (shows_ && elapsed >= next_show_) {
            next_show_ = elapsed + 0.2;
            shown_ = true;
            std::cerr << fmt::format("\r{} of {} {}, about {:.0f} s to go\x1b[K", done_, count_,
                                     options_->progress,
                                     elapsed * (static_cast<double>(count_) - done) / done);
        }
    }

    std::size_t count_;
    const ParallelOptions* options_;
    bool shows_;
    std::mutex mutex_;
    std::size_t next_ = 0;
    std::size_t done_ = 0;
    std::exception_ptr error_;
    std::size_t error_index_ = 0;
    bool shown_ = false;
    std::chrono::steady_clock::time_point began_ = std::chrono::steady_clock::now();
    double next_show_ = 0.5; ///< s after it began
};

} // namespace

unsigned usable_cores() {
    cpu_set_t allowed{};
    if (sched_getaffinity(0, sizeof allowed, &allowed) == 0) {
        return static_cast<unsigned>(CPU_COUNT(&allowed));
    }
    return std::max(1U, std::thread::hardware_concurrency());
}

unsigned parse_jobs(const std::string& text) {
    constexpr unsigned most_jobs = 1024;
    unsigned jobs = 0;
    const char* end = text.data() + text.size();
    if (!text.empty() &&
        (std::from_chars(text.data(), end, jobs).ptr != end || jobs < 1 || jobs > most_jobs)) {
        throw BadInput(
            {"--jobs"}, in_quotes(text) + " is not a number of jobs",
            fmt::format("Give a whole number from 1 to {}, or leave it out to use all cores.", most_jobs));
    }
    return jobs;
}

std::size_t parallel_for(std::size_t count, const std::function<void(std::size_t)>& work,
                         const ParallelOptions& options) {
    WorkList list(count, options);
    const std::size_t jobs = std::min<std::size_t>(count, options.jobs > 0 ? options.jobs : usable_cores());
    {
        std::vector<std::jthread> others;
        for (std::size_t job = 1; job < jobs; ++job) {
            others.emplace_back([&] { list.work_through(work); });
        }
        list.work_through(work);
    }
    return list.finish();
}

} // namespace driveloop
