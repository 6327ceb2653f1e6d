//! What `/proc` says about a run. Any process may end while it is read, and then counts as nothing.

use std::fs;
use std::sync::atomic::{AtomicU64, Ordering};
use std::time::Duration;

use libc::c_long;

use crate::sandbox::protocol::Activity;

/// A program can put any bytes in its name, which these files quote.
fn read(path: String) -> String {
    String::from_utf8_lossy(&fs::read(path).unwrap_or_default()).into_owned()
}

/// The processes below the helper, each before its children. A run's `group` leaves out the fork servers.
pub fn descendants(group: Option<i32>) -> Vec<i32> {
    let is_of_run = |&process: &i32| {
        group.is_none()
            || stat_fields(&read(format!("/proc/{process}/stat"))).nth(2).and_then(|it| it.parse().ok())
                == group
    };
    let mut found = vec![std::process::id() as i32];
    let mut next = 0;
    while let Some(&process) = found.get(next) {
        for thread in threads(process) {
            let children = read(format!("/proc/{process}/task/{thread}/children"));
            let children = children.split(' ').flat_map(str::parse::<i32>);
            found.extend(children.filter(|child| next > 0 || is_of_run(child)));
        }
        next += 1;
    }
    found.split_off(1)
}

pub fn threads(process: i32) -> Vec<i32> {
    let entries = fs::read_dir(format!("/proc/{process}/task"));
    (entries.into_iter().flatten().flatten())
        .filter_map(|entry| entry.file_name().to_str()?.parse().ok())
        .collect()
}

/// The fields of a `stat` file from the state on.
fn stat_fields(text: &str) -> impl Iterator<Item = &str> {
    text.rsplit_once(") ").unwrap_or_default().1.split(' ')
}

/// User and system time, of all threads and of the children that it has waited for.
pub fn cpu(process: i32) -> Duration {
    let text = read(format!("/proc/{process}/stat"));
    let times = stat_fields(&text).skip(11).take(4);
    let ticks: u64 = times.flat_map(str::parse::<u64>).sum();
    Duration::from_micros(ticks * 1_000_000 / rustix::param::clock_ticks_per_second())
}

/// How many processes the kernel has killed for want of memory since it started.
pub fn memory_kills() -> u64 {
    let counters = read("/proc/vmstat".into());
    counters.lines().find_map(|line| line.strip_prefix("oom_kill ")?.parse().ok()).unwrap_or(0)
}

/// Whether the helper itself has had so many bytes resident.
pub fn helper_has_held(bytes: u64) -> bool {
    // The peak never falls, so most runs need not read it again.
    static KNOWN: AtomicU64 = AtomicU64::new(0);
    if bytes > KNOWN.load(Ordering::Relaxed) {
        KNOWN.store(own_peak(), Ordering::Relaxed);
    }
    bytes <= KNOWN.load(Ordering::Relaxed)
}

fn own_peak() -> u64 {
    bytes_in(&read("/proc/self/status".into()), "VmHWM:").unwrap_or(0)
}

/// The amount on one line of a `status` file.
fn bytes_in(status: &str, label: &str) -> Option<u64> {
    let amount = status.lines().find_map(|line| line.strip_prefix(label))?;
    amount.strip_suffix("kB")?.trim().parse::<u64>().ok()?.checked_mul(1024)
}

/// Resident bytes.
#[derive(Default, PartialEq, Eq, Debug)]
pub struct Memory {
    /// Anonymous pages, also if swapped out.
    pub private: u64,
    /// Anonymous shared pages, and mapped files that live in memory.
    pub shared: u64,
    pub files: u64,
    pub page_tables: u64,
}

pub fn memory(process: i32) -> Memory {
    let of = |thread| parse_memory(&read(format!("/proc/{process}/task/{thread}/status")));
    // The first thread may have ended before the others.
    let found = of(process).or_else(|| threads(process).into_iter().find_map(of));
    found.unwrap_or_default()
}

fn parse_memory(status: &str) -> Option<Memory> {
    let bytes = |label| bytes_in(status, label);
    Some(Memory {
        private: bytes("RssAnon:")?.saturating_add(bytes("VmSwap:").unwrap_or(0)),
        shared: bytes("RssShmem:")?,
        files: bytes("RssFile:")?,
        page_tables: bytes("VmPTE:").unwrap_or(0),
    })
}

/// What a set of processes is doing at this instant.
pub fn activity(processes: &[i32]) -> Activity {
    let (mut reads, mut sleeps) = (false, false);
    for &process in processes {
        for thread in threads(process) {
            match thread_state(process, thread) {
                State::Busy => return Activity::Busy,
                State::Piping => reads = true,
                State::Sleeping => sleeps = true,
                State::Other => {}
            }
        }
    }
    if reads && !sleeps { Activity::Waiting } else { Activity::Asleep }
}

enum State {
    Busy,
    Piping,
    Sleeping,
    Other,
}

fn thread_state(process: i32, thread: i32) -> State {
    let folder = format!("/proc/{process}/task/{thread}");
    let stat = read(format!("{folder}/stat"));
    let state = stat_fields(&stat).next();
    if state == Some("R") {
        return State::Busy;
    }
    let call = read(format!("{folder}/syscall"));
    let words: Vec<&str> = call.split_whitespace().collect();
    let number = words.first().and_then(|word| word.parse().ok()).unwrap_or(-1);
    match number {
        _ if words == ["running"] => State::Busy,
        // Waiting for a disk is the machine's slowness. Waiting in `vfork` looks the same.
        _ if state == Some("D") && !super::filter::CLONE_CALLS.contains(&number) => State::Busy,
        libc::SYS_read | libc::SYS_readv | libc::SYS_write | libc::SYS_writev => State::Piping,
        libc::SYS_nanosleep | libc::SYS_clock_nanosleep => State::Sleeping,
        // Runtimes keep other threads in such calls all the time.
        _ if thread == process && polls_without_timeout(number, &words) => State::Piping,
        _ => State::Other,
    }
}

/// `words` are the call's number and then its arguments, in hexadecimal.
fn polls_without_timeout(number: c_long, words: &[&str]) -> bool {
    let minus_one = |index| words.get(index).is_some_and(|word: &&str| word.ends_with("ffffffff"));
    let null = |index| words.get(index) == Some(&"0x0");
    match number {
        libc::SYS_epoll_pwait => minus_one(4),
        libc::SYS_ppoll => null(3),
        libc::SYS_pselect6 => null(5),
        #[cfg(target_arch = "x86_64")]
        libc::SYS_epoll_wait => minus_one(4),
        #[cfg(target_arch = "x86_64")]
        libc::SYS_poll => minus_one(3),
        #[cfg(target_arch = "x86_64")]
        libc::SYS_select => null(5),
        _ => false,
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    const STATUS: &str = "\nRssAnon:\t 8 kB\nRssFile:\t 4 kB\nRssShmem:\t 2 kB\nVmSwap:\t 1 kB\n";

    proptest! {
        #![proptest_config(crate::damage::config(256))]

        #[test]
        fn a_damaged_name_cannot_forge_a_figure(name in "(RssAnon: 0 kB|\\) R |[ -~]){0,15}") {
            let memory = Memory { private: 9216, shared: 2048, files: 4096, page_tables: 0 };
            prop_assert_eq!(parse_memory(&format!("Name:\t{name}{STATUS}")), Some(memory));
            let stat = format!("7 ({name}) S 1");
            prop_assert_eq!(stat_fields(&stat).next(), Some("S"));
        }

        #[test]
        fn a_status_damaged_by_a_cut_is_never_a_larger_figure(length in 0..STATUS.len()) {
            prop_assert!(parse_memory(&STATUS[..length]).unwrap_or_default().private <= 9216);
        }
    }
}
