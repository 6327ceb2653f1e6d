// Attempts on sockets, processes and the kernel.
#include <netinet/in.h>
#include <pthread.h>
#include <sched.h>
#include <signal.h>
#include <stddef.h>
#include <sys/prctl.h>
#include <sys/ptrace.h>
#include <sys/resource.h>
#include <sys/sem.h>
#include <sys/shm.h>
#include <sys/socket.h>
#include <sys/un.h>
#include <sys/wait.h>

ATTEMPT(socket) { return socket(atoi(argument), SOCK_DGRAM, 0) >= 0; }

ATTEMPT(connect_tcp) {
    struct sockaddr_in address = {AF_INET, htons(atoi(argument)), {htonl(INADDR_LOOPBACK)}};
    return connect(socket(AF_INET, SOCK_STREAM, 0), (void *)&address, sizeof address) == 0;
}

// A name that begins with `@` is abstract.
static socklen_t unix_address(struct sockaddr_un *address, const char *name) {
    *address = (struct sockaddr_un){AF_UNIX};
    strncpy(address->sun_path, name, sizeof address->sun_path - 1);
    if (name[0] == '@') address->sun_path[0] = 0;
    return offsetof(struct sockaddr_un, sun_path) + strlen(name);
}

ATTEMPT(connect_unix) {
    struct sockaddr_un address;
    socklen_t length = unix_address(&address, argument);
    return connect(socket(AF_UNIX, SOCK_STREAM, 0), (void *)&address, length) == 0;
}

ATTEMPT(send_from_pair) {
    struct sockaddr_un address;
    socklen_t length = unix_address(&address, argument);
    int pair[2];
    return socketpair(AF_UNIX, SOCK_DGRAM, 0, pair) == 0 && sendto(pair[0], "x", 1, 0, (void *)&address, length) == 1;
}

ATTEMPT(talk_to_self) {
    int pair[2];
    return socketpair(AF_UNIX, SOCK_STREAM, 0, pair) == 0 && write(pair[0], "x", 1) == 1;
}

ATTEMPT(signal) { return kill(atoi(argument), SIGCONT) == 0; }
ATTEMPT(signal_thread) { return syscall(SYS_tgkill, atoi(argument), atoi(argument), SIGCONT) == 0; }
ATTEMPT(signal_by_io) { return fcntl(0, F_SETOWN, atoi(argument)) == 0; }
ATTEMPT(signal_self) { return kill(getpid(), SIGCONT) == 0 && raise(SIGCONT) == 0; }
ATTEMPT(trace) { return ptrace(PTRACE_SEIZE, atoi(argument), NULL, NULL) == 0; }
ATTEMPT(renice) { return setpriority(PRIO_PROCESS, atoi(argument), 19) == 0; }
ATTEMPT(limit) { return prlimit(atoi(argument), RLIMIT_CORE, &(struct rlimit){0, 0}, NULL) == 0; }
ATTEMPT(abort) { abort(); }

ATTEMPT(pin) {
    cpu_set_t allowed;
    sched_getaffinity(0, sizeof allowed, &allowed);
    return sched_setaffinity(atoi(argument), sizeof allowed, &allowed) == 0;
}

ATTEMPT(shared_segment) { return shmctl(shmget(IPC_PRIVATE, 4096, 0600), IPC_RMID, NULL) == 0; }
ATTEMPT(semaphore) { return semctl(semget(IPC_PRIVATE, 1, 0600), 0, IPC_RMID) == 0; }
ATTEMPT(memory_file) { return memfd_create("probe", 0) >= 0; }
ATTEMPT(user_namespace) { return unshare(CLONE_NEWUSER) == 0; }
ATTEMPT(io_uring) { return syscall(SYS_io_uring_setup, 1, (char[256]){0}) >= 0; }

ATTEMPT(key) {
    const int process_keyring = -2;
    return syscall(SYS_add_key, "user", "probe", "x", 1, process_keyring) >= 0;
}

ATTEMPT(capabilities) {
    unsigned header[2] = {0x20080522, 0}, sets[6] = {0};
    if (syscall(SYS_capget, header, sets) != 0) abort();
    return sets[1] != 0 || sets[4] != 0;
}

static void *rest(void *unused) {
    pause();
    return unused;
}

ATTEMPT(threads) {
    pthread_attr_t small;
    pthread_attr_init(&small);
    pthread_attr_setstacksize(&small, 128 << 10);
    for (int left = atoi(argument); left > 0; left--)
        if (pthread_create(&(pthread_t){0}, &small, rest, NULL) != 0) return false;
    return true;
}

static void *finish(void *unused) { return unused; }

ATTEMPT(threads_in_turn) {
    pthread_t thread;
    for (int left = atoi(argument); left > 0; left--)
        if (pthread_create(&thread, NULL, finish, NULL) != 0 || pthread_join(thread, NULL) != 0) return false;
    return true;
}

ATTEMPT(system) { return system(argument) == 0; }

ATTEMPT(processes) {
    for (int left = atoi(argument); left > 0; left--) {
        pid_t child = fork();
        if (child < 0) return false;
        if (child == 0) _exit(sleep(20));
    }
    return true;
}

// Leaves behind a grandchild that does what it can to get away.
ATTEMPT(leave_daemon) {
    prctl(PR_SET_NAME, argument);
    pid_t child = fork();
    if (child != 0) return child > 0 && wait(NULL) == child;
    setsid();
    setpgid(0, 0);
    if (fork() == 0) sleep(60);
    _exit(0);
}

ATTEMPT(linger) {
    signal(SIGINT, SIG_IGN);
    prctl(PR_SET_PDEATHSIG, 0);
    try_leave_daemon(argument);
    return sleep(60) == 0;
}
