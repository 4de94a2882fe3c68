#include "tests/tick_guard/guarded_run.h"
#include "tools/view/live_source.h"
#include "tools/view_host/view_host.h"

#include <gtest/gtest.h>

namespace driveloop {
namespace {

/// A view without its window.
struct Onlooker {
    explicit Onlooker(const ViewHost& host) : source(host.address().value_or(Endpoint())) {}

    void look(ViewControls controls = {}) {
        run = source.take_run().value_or(run);
        const auto moment = source.advance(0.001, [](const ViewFrame&) {});
        time = moment ? moment->after->time : -1;
        controls.run = run.number;
        source.send(controls);
    }

    LiveSource source;
    ViewRun run;
    double time = -1;
};

std::shared_ptr<ViewHost> host_of(bool drive) {
    return std::make_shared<ViewHost>(
        ViewSettings{.listen = Endpoint{loopback, 0}, .drive = drive, .silence = 0.3}, false);
}

double signal_of(const GuardedRun& run, std::string_view name) {
    return run.simulation.signals()[run.simulation.table().id(name)];
}

TEST(ViewTick, AViewDrivesAndItsSilenceStopsTheVehicleWithoutOffence) {
    const auto host = host_of(true);
    GuardedRun run({.setup = {.vehicle = "truck"}, .duration = "1000", .views = host});
    Onlooker view(*host);
    // A host that pauses this test latches the fault early, so the view arms again as a driver would.
    ASSERT_TRUE(eventually([&] {
        const bool stopped = run.ticker.latched_fault() != Fault::none;
        view.look({.pedals = {true, stopped ? 0 : 0.6},
                   .switches = {{"driver.selector", 1},
                                {"safety.arm", stopped ? 1 : 0},
                                {"safety.arm", 0},
                                {"road.grade", 0.3}}});
        run.tick(10);
        return signal_of(run, "body.speed") > 0.3 && signal_of(run, "driver.throttle") == 0.6;
    }));
    EXPECT_EQ(signal_of(run, "road.grade"), 0);
    EXPECT_TRUE(run.reaches(Fault::cockpit_silent, [] {}));
    run.tick(400);
    EXPECT_EQ(signal_of(run, "driver.throttle"), 0);
    EXPECT_EQ(run.offences, Offences());
}

TEST(ViewTick, SeveralViewsFollowOneRunAfterAnotherAndCannotDriveUnlessAllowed) {
    const auto host = host_of(false);
    Onlooker left(*host);
    Onlooker right(*host);
    for (const std::string vehicle : {"car", "semi"}) {
        GuardedRun run({.setup = {.vehicle = vehicle}, .duration = "1000", .views = host});
        const auto follows = [&](Onlooker& view) {
            view.look({.pedals = {true, 1}, .switches = {{"driver.selector", 1}}});
            return view.run.title == vehicle + " on flat" && view.time > 0.2;
        };
        EXPECT_TRUE(eventually([&] {
            run.tick(10);
            const bool one = follows(left);
            return follows(right) && one;
        }));
        EXPECT_EQ(signal_of(run, "driver.throttle") + signal_of(run, "driver.selector"), 0);
        EXPECT_EQ(run.offences, Offences());
    }
}

TEST(ViewLink, EveryCutOfAMessageIsRefusedAndSoAreControlsThatAreNotFinite) {
    const auto bytes = encode_view_message(ViewControls{.switches = {{"driver.gear", 3}}});
    ASSERT_TRUE(decode_view_message(bytes));
    for (std::size_t size = 0; size + 8 < bytes.size(); ++size) { // its last bytes may be padding
        EXPECT_FALSE(decode_view_message(std::span(bytes).first(size))) << size;
    }
    EXPECT_FALSE(decode_view_message(encode_view_message(ViewControls{.pedals = {true, std::nan("")}})));
}

} // namespace
} // namespace driveloop
