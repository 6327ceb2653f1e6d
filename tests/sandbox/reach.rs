//! Promises 3, 4 and 6: a run reaches nothing and shares nothing, and starts only what it may.

use std::fs::{self, File};
use std::net::TcpListener;
use std::os::linux::net::SocketAddrExt;
use std::os::unix::net::{SocketAddr, UnixDatagram, UnixListener};

use crate::arena::{Arena, Bystander, assert_refused, eventually, sandboxed, unprotected, with_namespaces};
use crate::common::assert_verdict;
use crate::lifetime::{PATIENCE, named, unique_name};

#[test]
fn no_listener_is_reached() {
    let tcp = TcpListener::bind("127.0.0.1:0").unwrap();
    let port = tcp.local_addr().unwrap().port();
    let name = format!("minos-test-{}", std::process::id());
    let address = SocketAddr::from_abstract_name(&name).unwrap();
    let _listeners = (UnixListener::bind_addr(&address).unwrap(), UnixDatagram::bind_addr(&address).unwrap());
    let named = std::cell::RefCell::new(Vec::new());
    assert_refused(|arena| {
        named.borrow_mut().push(UnixListener::bind(arena.path("socket")).unwrap());
        vec![
            format!("connect_tcp {port}"),
            format!("connect_unix @{name}"),
            format!("connect_unix {}", arena.path("socket").display()),
            format!("send_from_pair @{name}"),
            format!("socket {}", libc::AF_NETLINK),
        ]
    });
}

#[test]
fn no_socket_of_any_family_is_made() {
    let families = [libc::AF_UNIX, libc::AF_INET, libc::AF_INET6, libc::AF_PACKET, libc::AF_VSOCK];
    let attempts = families.map(|family| format!("socket {family}"));
    sandboxed().for_each(|arena| arena.expect("no", &attempts));
}

#[test]
fn no_other_process_is_reached() {
    let bystanders = std::cell::RefCell::new(Vec::new());
    assert_refused(|arena| {
        let bystander = Bystander::start(arena);
        let id = bystander.0.id();
        bystanders.borrow_mut().push(bystander);
        let ways = ["signal", "signal_thread", "signal_by_io", "renice", "limit", "pin"];
        let mut attempts = ways.map(|way| format!("{way} {id}")).to_vec();
        attempts.extend(["cmdline", "environ"].map(|file| format!("read /proc/{id}/{file}")));
        attempts
    });
}

/// As in a container, whose first process has a group that began outside, and so has no number there.
#[test]
fn a_signal_to_a_process_with_no_group_is_refused() {
    let in_container = r#"exec unshare --pid --fork --mount-proc sh -c '"$@"; exit' sh "$@""#;
    let Some(mut arena) = with_namespaces() else { return };
    arena.level = "landlock";
    arena.pose("no", &["signal 1"]);
    let judge = &mut arena.minos_after(in_container, &["judge", "problem", "probe", "--json"]);
    assert_verdict(&arena.judgement(judge), "AC");
}

/// Many systems refuse some of these by themselves, so they are not tried without the sandbox.
#[test]
fn tracing_and_kernel_extras_are_refused() {
    for arena in sandboxed() {
        let bystander = Bystander::start(&arena);
        let trace = format!("trace {}", bystander.0.id());
        arena.expect("no", &[&trace, "user_namespace", "io_uring", "key"]);
    }
}

/// Only a process in the session of a terminal can have that terminal as its own.
#[test]
fn a_program_is_outside_the_judges_session() {
    // Seen from here, since a PID namespace shows every outer session as 0.
    let session = |process: i32| {
        let stat = fs::read_to_string(format!("/proc/{process}/stat")).unwrap();
        stat.rsplit_once(") ").unwrap().1.split(' ').nth(3).unwrap().to_owned()
    };
    for arena in sandboxed() {
        let name = unique_name();
        arena.pose("yes", &[format!("linger {name}")]);
        let mut judge = arena.start(&mut arena.judge("probe"));
        assert!(eventually(PATIENCE, || !named(&name).is_empty()));
        let sessions = [named(&name)[0].as_raw_pid(), judge.id() as i32].map(session);
        judge.kill().unwrap();
        arena.finish(judge);
        assert_ne!(sessions[0], sessions[1]);
    }
}

#[test]
fn a_program_still_reaches_itself() {
    for arena in sandboxed() {
        let results =
            arena.expect_verdicts(&[("abort", "RTE"), ("signal_self", "AC"), ("talk_to_self", "AC")]);
        assert!(results[0]["message"].as_str().unwrap().contains("abort"), "{}", results[0]);
    }
}

#[test]
fn no_memory_or_lock_is_shared() {
    let locked = std::cell::RefCell::new(Vec::new());
    // The one lock that a program could meet is on a file that it can open: its own.
    assert_refused(|arena| {
        arena.expect("yes", &["signal_self"]);
        for entry in walkdir::WalkDir::new(arena.path("cache")).into_iter().flatten() {
            if entry.file_name() == "minos.out" {
                let file = File::open(entry.path()).unwrap();
                file.lock().unwrap();
                locked.borrow_mut().push(file);
            }
        }
        vec!["meet_lock /proc/self/exe", "shared_segment", "semaphore"]
    });
}

#[test]
fn threads_work_up_to_a_cap_and_processes_do_not() {
    sandboxed().for_each(|arena| arena.expect("yes", &["threads 200", "threads_in_turn 600"]));
    assert_refused(|_| vec!["threads 600", "processes 1", "system true"]);
}

#[test]
fn a_checker_starts_processes_up_to_a_cap() {
    let pipelines = "system i=0; while [ $i -lt 100 ]; do echo | : | : || exit 1; i=$((i+1)); done";
    let script = "system echo 'exit 0' > script && chmod +x script && ./script";
    for arena in sandboxed().map(Arena::probe_as_checker) {
        arena.expect("yes", &["processes 100", pipelines, script]);
        // So many interpreters would meet the memory limit first.
        if !arena.is_forked {
            arena.expect("no", &["processes 700"]);
        }
    }
    unprotected().probe_as_checker().expect("yes", &["processes 700"]);
}
