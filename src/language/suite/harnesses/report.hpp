// What the C++ harnesses share: their arguments, and the report that they write.

#include <cstdio>
#include <cstdlib>
#include <initializer_list>
#include <string>

namespace minos {

class Report {
  public:
    const bool is_listing;
    const bool run_disabled;
    // One process runs one case.
    const std::string wanted;

    Report(int count, char **arguments)
        : is_listing(arguments[1] == std::string("list")), run_disabled(arguments[3] == std::string("1")),
          wanted(count > 5 ? arguments[5] : ""), file(std::fopen(arguments[2], "a")) {
        if (!file) {
            std::abort();
        }
        write({"ready"});
    }

    void write(std::initializer_list<std::string> fields) const {
        std::string line;
        for (const std::string &field : fields) {
            for (char letter : field.substr(0, 8000)) {
                line += letter == '\\' ? "\\\\" : letter == '\n' ? "\\n" : letter == '\t' ? "\\t" : std::string(1, letter);
            }
            line += '\t';
        }
        line.back() = '\n';
        std::fwrite(line.data(), 1, line.size(), file);
        std::fflush(file);
    }

  private:
    std::FILE *const file;
};

} // namespace minos
