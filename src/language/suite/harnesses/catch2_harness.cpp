// Lists the cases of a Catch2 suite, or runs one.

#define CATCH_CONFIG_RUNNER
#define CATCH_CONFIG_ENABLE_BENCHMARKING
// A crash is left to the judge, which names its cause.
#define CATCH_CONFIG_NO_POSIX_SIGNALS
#if __has_include("catch_amalgamated.cpp")
#define CATCH_AMALGAMATED_CUSTOM_MAIN
#include "catch_amalgamated.cpp"
#elif __has_include("catch.hpp")
#include "catch.hpp"
#else
#include <catch2/catch.hpp>
#endif

#include "report.hpp"

namespace {

std::string trace;
int cases_run = 0;

#if CATCH_VERSION_MAJOR >= 3
using ListenerBase = Catch::EventListenerBase;
using Handled = void;
const Catch::TestCaseInfo &info_of(const Catch::TestCaseHandle &test) { return test.getTestCaseInfo(); }
#else
using ListenerBase = Catch::TestEventListenerBase;
using Handled = bool;
const Catch::TestCaseInfo &info_of(const Catch::TestCase &test) { return test; }
#endif

struct Listener : ListenerBase {
    using ListenerBase::ListenerBase;

    Handled assertionEnded(const Catch::AssertionStats &stats) override {
        const Catch::AssertionResult &result = stats.assertionResult;
        if (!result.isOk()) {
            const Catch::SourceLineInfo place = result.getSourceInfo();
            trace += std::string(place.file) + ":" + std::to_string(place.line) + ": " + result.getExpressionInMacro();
            trace += result.hasExpandedExpression() ? "\n  which is: " + result.getExpandedExpression() + "\n" : "\n";
            for (const Catch::MessageInfo &info : stats.infoMessages) {
                trace += "  " + info.message + "\n";
            }
        }
        return static_cast<Handled>(true);
    }

    void testCaseEnded(const Catch::TestCaseStats &stats) override {
        ++cases_run;
        ListenerBase::testCaseEnded(stats);
    }
};

CATCH_REGISTER_LISTENER(Listener)

// A pattern that matches this name alone.
std::string quoted(const std::string &name) {
    std::string pattern;
    for (char letter : name) {
        pattern += std::string("\\,[]*~\":").find(letter) == std::string::npos ? "" : "\\";
        pattern += letter;
    }
    return pattern;
}

} // namespace

int main(int count, char **arguments) {
    const minos::Report report(count, arguments);
    Catch::Session session;
    if (report.is_listing) {
        for (const auto &registered : Catch::getAllTestCasesSorted(session.config())) {
            const Catch::TestCaseInfo &test = info_of(registered);
            if (report.run_disabled || !test.isHidden()) {
                report.write({"case", test.name, test.lineInfo.file});
            }
        }
    } else if (!report.wanted.empty()) {
        session.configData().testsOrTags = {quoted(report.wanted)};
        report.write({"start", report.wanted});
        const bool passed = session.run() == 0;
        report.write({!passed ? "fail" : cases_run ? "pass" : "error", report.wanted, "", "", trace});
    }
}
