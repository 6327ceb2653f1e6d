/* The C library's tmpfile() insists on /tmp, which all programs would share. This one uses the working directory. */

#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#ifndef __cplusplus
/* A strict dialect hides these. */
int mkstemp(char *);
FILE *fdopen(int, const char *);
#endif

__attribute__((weak)) FILE *tmpfile(void) {
    char name[] = "tmpfile-XXXXXX";
    int descriptor = mkstemp(name);
    if (descriptor < 0) {
        return NULL;
    }
    unlink(name);
    return fdopen(descriptor, "w+b");
}
