/* Reads calls and writes results, as C or as C++. `wire.rs` has the format of the two files. */
#include <stdio.h>
#include <stdlib.h>

#include "caller.h"

static FILE *calls, *results;

static int letter(void) {
    int next = getc(calls);
    while (next == ' ' || next == '\n') next = getc(calls);
    return next;
}

minos_long minos_int(void) {
    minos_long number = 0;
    letter();
    return fscanf(calls, "%lld", &number) == 1 ? number : 0;
}

double minos_float(void) {
    double number = 0;
    letter();
    return fscanf(calls, "%lf", &number) == 1 ? number : 0;
}

static int digit(void) {
    int next = getc(calls);
    return next <= ' ' ? -1 : next <= '9' ? next - '0' : next - 'a' + 10;
}

char *minos_text(void) {
    size_t length = 0, room = 16;
    char *text;
    int high;
    if (letter() == 'n') return NULL;
    text = (char *)minos_allocate((minos_long)room);
    while ((high = digit()) >= 0) {
        if (length + 2 > room && !(text = (char *)realloc(text, room *= 2))) abort();
        text[length++] = (char)(high * 16 + digit());
    }
    text[length] = 0;
    return text;
}

int minos_null(void) {
    int next = letter();
    if (next != 'n') ungetc(next, calls);
    return next == 'n';
}

void *minos_allocate(minos_long bytes) {
    void *memory = calloc(bytes > 0 ? (size_t)bytes : 1, 1);
    if (!memory) abort();
    return memory;
}

void minos_put_int(minos_long number) { fprintf(results, " i%lld", number); }
void minos_put_unsigned(unsigned long long number) { fprintf(results, " i%llu", number); }
void minos_put_float(double number) { fprintf(results, " f%.17g", number); }
void minos_put_bool(int truth) { fprintf(results, " b%d", truth != 0); }
void minos_put_letter(char only) { minos_put_bytes(&only, 1); }
void minos_put_count(char kind, minos_long count) { fprintf(results, " %c%lld", kind, count > 0 ? count : 0); }
void minos_put_missing(void) { fprintf(results, " %c", '!'); }

void minos_put_bytes(const char *bytes, minos_long length) {
    minos_long at;
    fprintf(results, " %c", 's');
    for (at = 0; at < length; at++) {
        putc("0123456789abcdef"[bytes[at] >> 4 & 15], results);
        putc("0123456789abcdef"[bytes[at] & 15], results);
    }
}

void minos_put_text(const char *text) {
    /* Volatile, or the loop becomes a call of strlen, which may be the student's. */
    volatile minos_long length = 0;
    while (text && text[length]) length = length + 1;
    if (text) minos_put_bytes(text, length);
    else fprintf(results, " %c", 'n');
}

int main(void) {
    minos_long left = 0, index = 0;
    calls = fopen("minos.calls", "r");
    results = fopen("minos.results", "w");
    if (!calls || !results || fscanf(calls, "%lld", &left) != 1) return 1;
    while (left-- > 0 && fscanf(calls, "%lld %*s %*s %*s", &index) == 1) {
        minos_call(index);
        putc('\n', results);
        fflush(results);
    }
    fflush(stdout);
    _Exit(0);
}
