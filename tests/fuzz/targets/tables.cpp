// CSV files of inputs, cycles, tables, logged drives, points and soil bins; VECTO's files; and .tir files
// with their points.

#include "config/reader/ground/slip_points.h"
#include "config/reader/setup.h"
#include "io/files/ground_points.h"
#include "io/files/logged_drive.h"
#include "io/vecto/vecto_file.h"
#include "tests/fuzz/targets/parsers.h"
#include "tests/fuzz/targets/truck.h"
#include "tools/check/csv_check.h"
#include "tools/compare/trace.h"
#include "tools/tyre/tyre_points.h"

namespace driveloop::fuzz {
namespace {

void read_log(const TextFile& file) {
    const LoggedDrive drive(file, {.quantity = Quantity::time});
    Problems problems;
    for (const CsvColumn& column : drive.table().columns()) {
        const ColumnRequest request{column.name, quantity_of(column.unit).value_or(Quantity::number)};
        if (const auto series = drive.column(request, problems); series && !series->empty()) {
            static_cast<void>(drive.origin_at(smoothed(*series, 0.5).at(1)));
        }
    }
    problems.throw_if_any();
}

/// By the columns that a new comparison names.
void read_compared(const Parts& parts) {
    static const ComparisonSettings setup =
        read_comparison(load_setup({.scenario = DRIVELOOP_SOURCE_DIR "/config/templates/comparison.toml",
                                    .kind = FileKind::comparison}));
    read_trace(write_files(parts), setup);
}

void read_table(const CsvTable& table) {
    const std::string kind = kind_of_csv(table);
    kind == "inputs"  ? check_inputs(table, truck_signals())
    : kind == "cycle" ? check_cycle(table)
                      : check_table(table);
}

} // namespace

void read_csv_file(const Parts& parts) {
    const TextFile file = parts.front().text();
    if (file.name == "log.csv") {
        read_log(file);
    } else if (file.name == "compared.csv") {
        read_compared(parts);
    } else if (file.name == "places.csv") {
        read_ground_points(CsvTable(file));
    } else if (file.name == "soil_bin.csv") {
        read_slip_points(CsvTable(file));
    } else {
        read_table(CsvTable(file));
    }
}

void read_vecto_file(const Parts& parts) {
    const TextFile file = parts.front().text();
    if (const auto kind = vecto_kind(file.name)) {
        summarise_vecto(file, *kind);
    } else if (file.name.ends_with(".vdri")) {
        read_table(CsvTable(file));
    }
}

void read_tyre_file(const Parts& parts) {
    const TextFile file = parts.front().text();
    const TyreRig rig(file.name, read_tir(file));
    static_cast<void>(rig.summary());
    evaluate_points(rig, CsvTable(parts.back().text()));
}

std::vector<Parts> table_seeds() {
    std::vector<Parts> all = files_in("config/templates", ".csv");
    all.push_back({files_in("tests/support", ".tir").at(0).front(),
                   {"points.csv", "Fz_N,kappa,alpha_rad,gamma_rad,Vx_mps\n4000,0.1,0.05,0.01,20\n"}});
    return all;
}

} // namespace driveloop::fuzz
