// Lists the cases of a GoogleTest suite, or runs one.

#include <gtest/gtest.h>

#include "report.hpp"

namespace {

void run(const minos::Report &report, const testing::TestInfo &test) {
    testing::GTEST_FLAG(filter) = report.wanted;
    testing::GTEST_FLAG(also_run_disabled_tests) = report.run_disabled;
    report.write({"start", report.wanted});
    const bool passed = RUN_ALL_TESTS() == 0;
    const testing::TestResult &result = *test.result();
    std::string trace;
    for (int index = 0; index < result.total_part_count(); ++index) {
        const testing::TestPartResult &part = result.GetTestPartResult(index);
        if (part.failed()) {
            const std::string file = part.file_name() ? part.file_name() : "";
            trace += (file.empty() ? "" : file + ":" + std::to_string(part.line_number()) + ": ") + part.message() + "\n";
        }
    }
    const char *status = !passed ? "fail" : !test.should_run() || result.Skipped() ? "skip" : "pass";
    report.write({status, report.wanted, "", "", trace});
}

} // namespace

int main(int count, char **arguments) {
    const minos::Report report(count, arguments);
    int only_the_name = 1;
    testing::InitGoogleTest(&only_the_name, arguments);
    const testing::UnitTest &all = *testing::UnitTest::GetInstance();
    for (int suite = 0; suite < all.total_test_suite_count(); ++suite) {
        for (int index = 0; index < all.GetTestSuite(suite)->total_test_count(); ++index) {
            const testing::TestInfo &test = *all.GetTestSuite(suite)->GetTestInfo(index);
            const std::string name = std::string(test.test_suite_name()) + "." + test.name();
            if (report.is_listing) {
                report.write({"case", name, test.file()});
            } else if (name == report.wanted) {
                run(report, test);
                return 0;
            }
        }
    }
}
