#include "config/reader/vehicle/tyre_reader.h"
#include "io/text/csv_table.h"
#include "tests/support/reference_data.h"
#include "tests/support/tyres.h"

namespace driveloop {
namespace {

TirFile tir_at(const std::string& path) {
    return read_tir(read_text_file(path, tir_size_limit));
}

void expect_mfeval(const std::string& tir, const std::string& answers) {
    const MagicCoefficients coefficients = tir_at(tir).coefficients;
    const CsvTable table(read_text_file(answers, csv_size_limit));
    ASSERT_GT(table.rows(), 10U);
    for (std::size_t row = 0; row < table.rows(); ++row) {
        const auto at = [&](std::size_t column) {
            return std::stod(std::string(table.cell(row, table.columns().at(column))));
        };
        const TyreForces f = magic_steady_state(coefficients, {at(0), at(1), at(2), at(3), at(4), at(5)});
        const std::array found{f.fx, f.fy, f.mx, f.my, f.mz};
        for (std::size_t i = 0; i < found.size(); ++i) {
            EXPECT_NEAR(found.at(i), at(6 + i), 0.01) << answers << ", row " << row << ", result " << i;
        }
    }
}

TEST(MeasuredTyres, MatchMfeval) {
    const auto folder = reference_data("tyres/mfeval/");
    if (!folder) {
        GTEST_SKIP() << no_reference_data;
    }
    expect_mfeval(*folder + "MagicFormula52_Parameters.tir", *folder + "expected_mf52.csv");
    expect_mfeval(*folder + "MagicFormula61_Parameters.tir", *folder + "expected_mf61.csv");
    // The 6.2 example has the force and moment coefficients of the 6.1 one.
    expect_mfeval(*folder + "MagicFormula62_Parameters.tir", *folder + "expected_mf61.csv");
}

void expect_sensible(const Tyre& tyre) {
    const double load = nominal_load(tyre.settings());
    for (const double sense : {-1.0, 1.0}) {
        const double along = sense * tyre.steady_state({load, sense * 0.2, 0, 0, 15}, 0.9).fx / load;
        const double across = -sense * tyre.steady_state({load, 0, sense * 0.15, 0, 15}, 0.9).fy / load;
        for (const double grip : {along, across}) {
            EXPECT_GT(grip, 0.4);
            EXPECT_LT(grip, 1.4);
        }
        EXPECT_GT(sense * tyre.steady_state({load, 0, sense * 0.03, 0, 15}, 0.9).mz, 0);
    }
}

TEST(MeasuredTyres, EachGivesSensibleForcesAndCarriesAVehicle) {
    const auto folder = reference_data("tyres");
    if (!folder) {
        GTEST_SKIP() << no_reference_data;
    }
    int files = 0;
    for (const auto& entry : std::filesystem::recursive_directory_iterator(*folder)) {
        if (entry.path().extension() != ".tir") {
            continue;
        }
        SCOPED_TRACE(entry.path());
        ++files;
        const TyreSettings tyre = tyre_of(tir_at(entry.path()));
        expect_sensible(Tyre(tyre));
        WorldSettings world =
            world_of(nominal_load(tyre) > 12e3 ? "truck" : "car", {"vehicle.abs.enabled=false"});
        std::vector<TyreSettings>& tyres = world.vehicle.unit.tyres;
        const double single_width = tyres.front().width;
        for (TyreSettings& fitted : tyres) {
            fitted = side_by_side(tyre, std::round(fitted.width / single_width));
        }
        expect_to_drive(world);
        for (const double heading : {0.0, math::pi / 2, math::pi}) {
            EXPECT_LT(creep_on_slope(world, heading, 60), 1e-4) << heading;
        }
    }
    EXPECT_GE(files, 11);
}

} // namespace
} // namespace driveloop
