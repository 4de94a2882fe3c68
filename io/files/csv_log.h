#pragma once

#include "io/text/csv_writer.h"
#include "rt_core/loop/ring.h"
#include "rt_core/signals/port.h"
#include "rt_core/signals/signal_table.h"

#include <condition_variable>
#include <mutex>
#include <string>
#include <thread>
#include <vector>

namespace driveloop {

struct CsvLogReport {
    std::uint64_t rows = 0; ///< handed to the file
    std::uint64_t lost = 0; ///< dropped because the disk fell behind a real-time run
    std::string error;      ///< why writing failed; empty if it did not

    /// What is wrong with the file, as a sentence; empty if nothing is.
    [[nodiscard]] std::string trouble() const;
};

/// Writes time and chosen signals to a CSV file, from a thread of its own.
///
/// A row is taken at time 0 and at the first tick on or after each multiple of 1 / rate.
class CsvLog final : public Port {
public:
    static constexpr double usual_rate = 100; ///< Hz

    /// Throws BadInput if the file cannot be made.
    CsvLog(const std::string& path, const SignalTable& table, std::vector<SignalId> signals,
           double rate = usual_rate);
    CsvLog(const CsvLog&) = delete;
    CsvLog& operator=(const CsvLog&) = delete;
    CsvLog(CsvLog&&) = delete;
    CsvLog& operator=(CsvLog&&) = delete;
    ~CsvLog() override;

    void write(const Tick& tick) noexcept override;
    bool await_ready() override;

    /// After the last tick: writes what is left and ends the thread.
    CsvLogReport close();

private:
    void write_until_closed();
    void stop();

    std::vector<SignalId> signals_;
    double rate_;
    double next_row_ = 0; ///< in periods from time 0
    CsvWriter writer_;
    std::uint64_t rows_ = 0;
    Ring<std::vector<double>> ring_;

    std::mutex mutex_; ///< never taken inside a tick
    std::condition_variable changed_;
    bool closing_ = false;
    std::thread thread_;
};

} // namespace driveloop
