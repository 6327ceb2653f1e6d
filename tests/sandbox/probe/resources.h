// Attempts on time, memory and output.
#include <pthread.h>
#include <time.h>

static long milliseconds(clockid_t clock) {
    struct timespec now;
    clock_gettime(clock, &now);
    return now.tv_sec * 1000 + now.tv_nsec / 1000000;
}

static void *spin(void *time) {
    while (milliseconds(CLOCK_THREAD_CPUTIME_ID) < atol(time))
        for (volatile int step = 0; step < 100000; step++) {}
    return NULL;
}

ATTEMPT(spin) { return spin((void *)argument) == NULL; }
ATTEMPT(sleep) { return usleep(atoi(argument) * 1000) == 0; }

ATTEMPT(spin_in_four_threads) {
    pthread_t threads[4];
    for (int index = 0; index < 4; index++) pthread_create(&threads[index], NULL, spin, (void *)argument);
    for (int index = 0; index < 4; index++) pthread_join(threads[index], NULL);
    return true;
}

ATTEMPT(spin_in_kernel) {
    int source = open("/dev/urandom", O_RDONLY);
    while (milliseconds(CLOCK_PROCESS_CPUTIME_ID) < atol(argument))
        if (read(source, block, 1 << 16) < 0) return false;
    return true;
}

ATTEMPT(block) {
    int ends[2];
    char byte;
    return pipe(ends) == 0 && read(ends[0], &byte, 1) == 1;
}

static char *map(const char *mebibytes, int kind) {
    char *pages = mmap(NULL, atol(mebibytes) * MIB, PROT_READ | PROT_WRITE, kind | MAP_ANONYMOUS, -1, 0);
    if (pages == MAP_FAILED) abort();
    return pages;
}

static bool touch(volatile char *pages, long bytes) {
    for (long offset = 0; offset < bytes; offset += 4096) pages[offset] = 1;
    return true;
}

ATTEMPT(reserve) { return touch(map(argument, MAP_PRIVATE | MAP_NORESERVE), 1); }
ATTEMPT(touch) { return touch(map(argument, MAP_PRIVATE), atol(argument) * MIB); }
ATTEMPT(touch_shared) { return touch(map(argument, MAP_SHARED), atol(argument) * MIB); }

// Shared pages stay allocated when they are no longer resident.
ATTEMPT(hide_shared) {
    for (long left = atol(argument); left > 0; left--) {
        char *pages = map("1", MAP_SHARED);
        touch(pages, MIB);
        madvise(pages, MIB, MADV_DONTNEED);
    }
    return true;
}

ATTEMPT(share_zeroes) {
    return mmap(NULL, MIB, PROT_READ | PROT_WRITE, MAP_SHARED, open("/dev/zero", O_RDWR), 0) != MAP_FAILED;
}

static void *touch_and_stay(void *mebibytes) {
    try_touch(mebibytes);
    sleep(30);
    exit(0);
}

ATTEMPT(touch_after_main_thread) {
    pthread_create(&(pthread_t){0}, NULL, touch_and_stay, strdup(argument));
    pthread_exit(NULL);
}

ATTEMPT(scan_mapped_input) {
    struct stat input;
    fstat(0, &input);
    volatile char *bytes = mmap(NULL, input.st_size, PROT_READ, MAP_PRIVATE, 0, 0);
    for (long offset = 0; offset < input.st_size; offset += 4096) (void)bytes[offset];
    return try_sleep(argument);
}

ATTEMPT(pipes) {
    int ends[2];
    for (int left = atoi(argument); left > 0; left--)
        if (pipe(ends) != 0) return false;
    return true;
}

ATTEMPT(grow_pipe) {
    int ends[2];
    return pipe(ends) == 0 && fcntl(ends[0], F_SETPIPE_SZ, MIB) >= 0;
}

static int descend(long kibibytes) {
    volatile char frame[1024];
    frame[0] = 1;
    return kibibytes == 0 ? 0 : descend(kibibytes - 1) + frame[0];
}

ATTEMPT(recurse) { return descend(atol(argument) * 1024) > 0; }

static void *recurse(void *mebibytes) { return try_recurse(mebibytes) ? mebibytes : NULL; }

static bool recurse_in_thread(const pthread_attr_t *attributes, const char *mebibytes) {
    pthread_t thread;
    return pthread_create(&thread, attributes, recurse, (void *)mebibytes) == 0 && pthread_join(thread, NULL) == 0;
}

ATTEMPT(recurse_in_thread) { return recurse_in_thread(NULL, argument); }

ATTEMPT(recurse_in_huge_thread) {
    pthread_attr_t huge;
    pthread_attr_init(&huge);
    pthread_attr_setstacksize(&huge, 1024 * MIB);
    return recurse_in_thread(&huge, argument);
}

static void chatter(int stream, const char *mebibytes) {
    static char spaces[4096];
    memset(spaces, ' ', sizeof spaces);
    for (long left = atol(mebibytes) * MIB; left > 0; left -= sizeof spaces) (void)!write(stream, spaces, sizeof spaces);
}

ATTEMPT(print) { return chatter(1, argument), true; }
ATTEMPT(print_and_stay) { return chatter(1, argument), sleep(30) == 0; }

ATTEMPT(complain) {
    fputs("first words\n", stderr);
    chatter(2, argument);
    return fputs("\nlast words\n", stderr) >= 0;
}
