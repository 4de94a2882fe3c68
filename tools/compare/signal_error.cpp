#include "tools/compare/signal_error.h"

#include <algorithm>
#include <cmath>

namespace driveloop {
namespace {

bool counts(const ComparedSignal& compared, const Trace& trace, double time) {
    if (!compared.only_while) {
        return true;
    }
    const double value = trace.columns[compared.only_while->column].at(time, true);
    return value >= compared.only_while->least && value <= compared.only_while->most;
}

SignalError pair_up(const ComparisonSettings& setup, const Trace& trace, const ComparedSignal& compared,
                    const TimeSeries& model, Stretch stretch) {
    const ColumnMap& map = setup.columns[compared.column];
    const TimeSeries& column = trace.columns[compared.column];
    SignalError error{setup.table[compared.signal], map.request.name};
    const bool heading = error.signal.name.ends_with(".yaw");
    TimeSeries logged;
    TimeSeries simulated;
    for (std::size_t row = 0; row < column.times.size() && !model.empty(); ++row) {
        const double time = column.times[row];
        if (time < stretch.from || time > std::min(stretch.to, model.times.back()) ||
            !counts(compared, trace, time)) {
            continue;
        }
        const double value =
            map.delay == 0 ? map.convert(column.values[row]) : trace.value(setup, compared.column, time);
        logged.times.push_back(time);
        logged.values.push_back(value);
        // The model's heading wraps at ±π, and a log's may not.
        simulated.values.push_back(heading ? value + std::remainder(model.at(time) - value, 2 * math::pi)
                                           : model.at(time));
    }
    error.times = simulated.times = logged.times;
    error.logged = smoothed(logged, compared.smoothing).values;
    error.simulated = smoothed(simulated, compared.smoothing).values;
    return error;
}

void measure(const ComparedSignal& compared, SignalError& error) {
    double squares = 0;
    error.peak_time = error.times.front();
    for (std::size_t i = 0; i < error.times.size(); ++i) {
        const double miss = std::abs(error.simulated[i] - error.logged[i]);
        squares += miss * miss;
        error.peak_time = miss > error.peak ? error.times[i] : error.peak_time;
        error.peak = std::max(error.peak, miss);
        error.logged_peak = std::max(error.logged_peak, std::abs(error.logged[i]));
    }
    error.rms = std::sqrt(squares / static_cast<double>(error.times.size()));
    error.rms_limit = std::max(compared.tolerance, compared.relative_tolerance * error.logged_peak);
    error.peak_limit = compared.peak_tolerance;
    error.fit_scale = compared.fit_scale > 0 ? compared.fit_scale
                      : error.rms_limit > 0  ? error.rms_limit
                                             : error.peak_limit;
}

} // namespace

std::vector<SignalError> measure_errors(const ComparisonSettings& setup, const Trace& trace,
                                        const ReplayedDrive& drive, Stretch stretch) {
    std::vector<SignalError> errors;
    for (const ComparedSignal& compared : setup.compared) {
        SignalError error = pair_up(setup, trace, compared, drive.signals.at(compared.signal), stretch);
        if (error.times.size() >= 2) {
            measure(compared, error);
            errors.push_back(std::move(error));
        }
    }
    return errors;
}

} // namespace driveloop
