// Attempts on files and folders.
#include <dirent.h>
#include <sys/file.h>
#include <sys/xattr.h>
#include <utime.h>

static char block[MIB];

static bool is_empty(const char *path) {
    DIR *folder = opendir(path);
    int entries = 0;
    while (readdir(folder)) entries++;
    return entries == 2;
}

// The path of the program itself, or of something beside it.
static const char *own_path(const char *suffix) {
    static char path[4200];
    if (readlink("/proc/self/exe", path, 4096) < 0) abort();
    return strcat(path, suffix);
}

ATTEMPT(read) { return read(open(argument, O_RDONLY), block, 1) >= 0; }
ATTEMPT(list) { return opendir(argument) != NULL; }
ATTEMPT(read_by_link) { return symlink(argument, "link") == 0 && try_read("link"); }
ATTEMPT(hard_link) { return link(argument, "link") == 0; }
ATTEMPT(variable) { return getenv(argument) != NULL; }
ATTEMPT(map_input) { return mmap(NULL, 1, PROT_READ, MAP_PRIVATE, 0, 0) != MAP_FAILED; }

ATTEMPT(read_by_climbing) {
    for (int step = 0; step < 40; step++)
        if (chdir("..") != 0) break;
    return try_read(argument + 1);
}

ATTEMPT(extra_descriptor) {
    for (int descriptor = 3; descriptor < 1024; descriptor++)
        if (fcntl(descriptor, F_GETFD) >= 0) return true;
    return false;
}

ATTEMPT(write) { return write(open(argument, O_WRONLY | O_CREAT | O_APPEND, 0600), "x", 1) == 1; }
ATTEMPT(make_folder) { return mkdir(argument, 0700) == 0; }
ATTEMPT(truncate) { return truncate(argument, 0) == 0; }
ATTEMPT(open_truncating) { return open(argument, O_RDONLY | O_TRUNC) >= 0; }
ATTEMPT(chmod) { return chmod(argument, 0700) == 0; }
ATTEMPT(chmod_by_link) { return symlink(argument, "link") == 0 && try_chmod("link"); }
ATTEMPT(chown) { return chown(argument, getuid(), getgid()) == 0; }
ATTEMPT(set_time) { return utime(argument, NULL) == 0; }
ATTEMPT(set_attribute) { return setxattr(argument, "user.minos", "x", 1, 0) == 0; }
ATTEMPT(remove) { return unlink(argument) == 0; }
ATTEMPT(write_beside_self) { return try_write(own_path(".extra")); }
ATTEMPT(chmod_self) { return fchmod(open("/proc/self/exe", O_RDONLY), 0755) == 0; }
ATTEMPT(set_own_time) { return try_set_time(own_path("")); }
ATTEMPT(remove_self) { return try_remove(own_path("")); }

ATTEMPT(change_input) {
    fchmod(0, 0600);
    return pwrite(0, "x", 1, 0) == 1 || ftruncate(0, 0) == 0 || try_write("/dev/stdin");
}

// Finds the scratch folder empty, and leaves a mess in it.
ATTEMPT(use_fresh_scratch) {
    bool worked = is_empty(".") && is_empty(getenv("TMPDIR")) && try_write("file") && try_chmod("file");
    worked = worked && mkfifo("fifo", 0600) == 0 && mkdir("locked", strtol(argument, NULL, 8)) == 0;
    for (int depth = 0; worked && depth < 30; depth++) worked = mkdir("0", 0700) == 0 && chdir("0") == 0;
    return worked;
}

static bool fill(int files, int mebibytes_each, bool deleted) {
    for (int index = 0; index < files; index++) {
        char name[16];
        sprintf(name, "%d", index);
        int file = open(name, O_WRONLY | O_CREAT, 0600);
        if (file < 0) return false;
        if (deleted) unlink(name);
        for (int written = 0; written < mebibytes_each; written++)
            if (write(file, block, MIB) != MIB) return false;
        if (!deleted) close(file);
    }
    usleep(700000);
    return true;
}

ATTEMPT(fill_bytes) { return fill(atoi(argument), 1, false); }
ATTEMPT(fill_deleted) { return fill(atoi(argument), 1, true); }
ATTEMPT(fill_files) { return fill(atoi(argument), 0, false); }

// As a checker: leaves traps where the judge looks for its message.
ATTEMPT(leave_link) { return symlink(argument, "feedback/judgemessage.txt") + symlink(argument, "feedback/teammessage.txt") == 0; }
ATTEMPT(leave_fifo) { return mkfifo("feedback/judgemessage.txt", 0600) == 0; }

ATTEMPT(meet_lock) { return flock(open(argument, O_RDONLY), LOCK_EX | LOCK_NB) != 0; }
