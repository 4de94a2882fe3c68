#include "config/reader/document.h"
#include "config/reader/udp_reader.h"

#include <gmock/gmock.h>

namespace driveloop {
namespace {

UdpSettings read(const std::string& keys) {
    const Document document = Document::parse("[udp]\n" + keys, "rig.toml", FileKind::rig);
    UdpSettings settings = read_udp(document.root().section("udp"));
    document.finish();
    return settings;
}

TEST(UdpReader, ListensOnLoopbackUnlessTold) {
    EXPECT_EQ(summarise(read("")), "UDP on 127.0.0.1:28700, with a cockpit that may be silent for 100 ms");
}

TEST(UdpReader, ListensAtAnAddressAPortOrBoth) {
    for (const auto& [listen, place] : {std::pair{"5000", "127.0.0.1:5000"},
                                        {"0", "127.0.0.1:0"},
                                        {R"("127.0.0.2")", "127.0.0.2:28700"},
                                        {R"("127.0.0.2:0")", "127.0.0.2:0"},
                                        {R"("::1")", "[::1]:28700"},
                                        {R"("[::1]:5000")", "[::1]:5000"}}) {
        EXPECT_EQ(to_string(read(std::string("listen = ") + listen).local), place);
    }
}

TEST(UdpReader, ReadsARigOnANetwork) {
    const UdpSettings settings = read(R"(listen = "192.0.2.1"
        allow = ["192.0.2.2"]
        cockpit = false
        send.platform = { to = "192.0.2.3:5000", signals = "motion.*", rate = "60 Hz" })");
    EXPECT_EQ(summarise(settings),
              "UDP on 192.0.2.1:28700, without a cockpit, sending to 192.0.2.3:5000 at 60 Hz");
    EXPECT_EQ(to_string(settings.allow.at(0)), "192.0.2.2");
}

TEST(UdpReader, RefusesWhatIsUnsafeOrCannotWork) {
    const std::vector<std::pair<std::string, std::string>> cases{
        {R"(listen = "0.0.0.0")", "any host that reaches 0.0.0.0 could drive the rig"},
        {R"(listen = "rig.local")", "is not an IP address"},
        {R"(allow = "0.0.0.0")", "is not the address of a host"},
        {R"(allow = "192.0.2.2")", "cannot reach a link that listens on loopback"},
        {R"(send.a = { to = "192.0.2.3:5", signals = "*" })", "cannot be reached from 127.0.0.1"},
        {R"(send.a = { to = "127.0.0.1", signals = "*" })", "IP address and port"},
        {R"(send.a = { to = "127.0.0.1:5" })", "needs signals"},
        {"listen = 70000", "port"},
        {"timeout = 100", "timeout"}};
    for (const auto& entry : cases) {
        EXPECT_THAT([&] { read(entry.first); },
                    testing::ThrowsMessage<BadInput>(testing::AllOf(testing::StartsWith("rig.toml:2: "),
                                                                    testing::HasSubstr(entry.second))));
    }
}

} // namespace
} // namespace driveloop
