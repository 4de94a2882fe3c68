#include "io/vecto/vecto_file.h"
#include "tests/support/drive.h"
#include "tests/support/reference_data.h"

#include <gmock/gmock.h>

namespace driveloop {
namespace {

TEST(Vecto, ColumnsAreFoundByNameOrPlaceAndRowsInAnyOrder) {
    for (const std::string text :
         {"# made up\n<n>,<Mfull>,<Mdrag>,<PT1>\n1200,900,-60,0.3\n600,500,-30,0.2\n",
          "Motoring torque;Engine speed;Full load torque\n-30;600;500\n-60;1200;900\n",
          "Drehzahl [1/min],Volllast [Nm],Schlepp [Nm]\n600,500,-30\n1200,900,-60\n"}) {
        const auto columns = read_vecto({"engine.vfld", text}, VectoKind::full_load);
        EXPECT_THAT(columns[0],
                    testing::ElementsAre(testing::DoubleEq(600 * rpm), testing::DoubleEq(1200 * rpm)));
        EXPECT_THAT(columns[1], testing::ElementsAre(500, 900));
        EXPECT_THAT(columns[2], testing::ElementsAre(-30, -60));
    }
    EXPECT_THAT(
        [] { read_vecto({"engine.vfld", "n,Mfull,Mdrag\n600,500,-30\n900,700,40\n"}, VectoKind::full_load); },
        testing::ThrowsMessage<BadInput>(
            testing::HasSubstr("engine.vfld:3: motoring torque has the wrong sign")));
}

TEST(Vecto, EveryPublicComponentFileDrivesTheTruck) {
    const auto folder = reference_data("drivetrain/vecto");
    if (!folder) {
        GTEST_SKIP() << no_reference_data;
    }
    int files = 0;
    for (const auto& entry : std::filesystem::directory_iterator(*folder)) {
        const std::string path = entry.path().string();
        const auto kind = vecto_kind(path);
        if (!kind) {
            continue;
        }
        constexpr std::array tables{"engine", "converter", "shifts", "retarder"};
        Overrides overrides{std::string("vehicle.") + tables.at(static_cast<std::size_t>(*kind)) +
                            ".file=" + path};
        if (path.ends_with("325kW_breakpoints.vfld")) {
            overrides.insert(overrides.end(), {"vehicle.engine.governed_speed=1900 rpm",
                                               "vehicle.engine.no_load_speed=2100 rpm",
                                               "vehicle.remove=[shifts.quick_up, shifts.quick_down]"});
        }
        Drive drive(world_of("truck", overrides), {{"driver.selector", 1}, {"driver.throttle", 1}});
        drive.run(40);
        EXPECT_GT(drive["body.speed"], 20) << path;
        ++files;
    }
    EXPECT_GE(files, 7);
}

TEST(Vecto, TheTrucksOwnTablesAreThoseOfItsSourceFiles) {
    const auto folder = reference_data("drivetrain/vecto");
    if (!folder) {
        GTEST_SKIP() << no_reference_data;
    }
    const InputValues flat_out{{"driver.selector", 1}, {"driver.throttle", 1}};
    Drive shipped(world_of("truck"), flat_out);
    Drive from_files(world_of("truck", {"vehicle.engine.file=" + *folder + "/175kW.vfld",
                                        "vehicle.converter.file=" + *folder + "/TorqueConverter.vtcc"}),
                     flat_out);
    shipped.run(30);
    from_files.run(30);
    EXPECT_NEAR(shipped["body.distance"], from_files["body.distance"], 0.01);
}

} // namespace
} // namespace driveloop
