// A pipe that nobody reads stands in for a stalled disk.

#include "io/files/patient_file.h"
#include "tests/support/scratch_folder.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <gmock/gmock.h>

#include <iterator>
#include <thread>

namespace driveloop {
namespace {

using namespace std::chrono_literals;

class PatientFile : public testing::Test {
public:
    void SetUp() override {
        ASSERT_EQ(mkfifo(path.c_str(), 0600), 0);
        far_end = open(path.c_str(), O_RDONLY | O_NONBLOCK);
    }
    void TearDown() override { close(far_end); }

    bool put(std::FILE* file) const {
        return std::fwrite(bytes.data(), 1, bytes.size(), file) == bytes.size() && std::fflush(file) == 0;
    }
    /// Until the writer has closed it.
    static std::string drain(std::ifstream& disk) { return {std::istreambuf_iterator<char>(disk), {}}; }

    ScratchFolder folder;
    std::string path = folder.path("stalled");
    std::string bytes = std::string(2'000'000, 'x');
    int far_end = -1;
};

TEST_F(PatientFile, ALongStallIsAnErrorThatSaysSo) {
    std::FILE* file = open_patient_file(path, {.usual = 1s});
    ASSERT_NE(file, nullptr);
    std::ifstream disk(path);
    EXPECT_FALSE(put(file));
    EXPECT_THAT(last_file_error().message(), testing::HasSubstr("the disk stalled"));
    EXPECT_EQ(std::fclose(file), EOF);
    EXPECT_FALSE(drain(disk).empty()) << "the call that was left behind ends when the disk comes back";
}

TEST_F(PatientFile, AShortStallLosesNothing) {
    std::FILE* file = open_patient_file(path);
    ASSERT_NE(file, nullptr);
    std::string taken;
    std::thread reader([&, disk = std::ifstream(path)]() mutable {
        std::this_thread::sleep_for(300ms);
        taken = drain(disk);
    });
    EXPECT_TRUE(put(file));
    EXPECT_EQ(std::fclose(file), 0);
    reader.join();
    EXPECT_EQ(taken.size(), bytes.size());
}

} // namespace
} // namespace driveloop
