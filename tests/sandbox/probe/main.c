// A submission that tries the one thing that its input names, and prints whether it worked.
// Whatever it does is bounded, so it is harmless where the sandbox is off or broken.
// It is one unoptimised unit because every test builds it.
#pragma GCC optimize("O0")
#define _GNU_SOURCE
#include <fcntl.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <unistd.h>

#define MIB (1L << 20)

// Defines what an input of `name argument` does.
#define ATTEMPT(name)                                                               \
    static bool try_##name(const char *argument);                                   \
    __attribute__((constructor)) static void enrol_##name(void) { enrol(#name, try_##name); } \
    static bool try_##name(const char *argument)

static struct { const char *name; bool (*attempt)(const char *); } attempts[128];
static int count;

static void enrol(const char *name, bool (*attempt)(const char *)) {
    attempts[count].name = name;
    attempts[count++].attempt = attempt;
}

#include "files.h"
#include "reach.h"
#include "resources.h"

// With arguments it is a checker, and accepts if the outcome is the test's answer.
int main(int argc, char **argv) {
    char name[64] = "", argument[4096] = "", answer[8] = "";
    alarm(100);
    if (fscanf(argc > 2 ? fopen(argv[1], "r") : stdin, "%63s %4095[^\n]", name, argument) < 1) abort();
    for (int index = 0; index < count; index++) {
        if (strcmp(attempts[index].name, name) != 0) continue;
        const char *outcome = attempts[index].attempt(argument) ? "yes" : "no";
        if (argc <= 2) return puts(outcome) < 0;
        if (fscanf(fopen(argv[2], "r"), "%7s", answer) < 1) abort();
        return strcmp(answer, outcome) == 0 ? 42 : 43;
    }
    abort();
}
