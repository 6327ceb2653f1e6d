//! Starts a run as a copy of an interpreter that has already started.
//!
//! A server is part of the toolchain, and never holds anything of a run. It has two sockets:
//!
//! - On [`CONTROL`] it writes a byte when it is ready. For each number of the `clone` call and its flags
//!   that it then reads, it makes a copy of itself and writes the copy's id.
//! - On [`ORDERS`] the copy reads the run's descriptors, and a list in Python's `marshal` format: the
//!   run's command, and the system calls that confine it. It exits if any of them fails.
//!
//! The copy is the helper's own child, and from then on is watched like any other run.

use std::collections::BTreeMap;
use std::ffi::{OsString, c_long};
use std::fs::{self, File};
use std::io::{self, IoSlice};
use std::os::fd::{AsFd, BorrowedFd, OwnedFd};
use std::os::unix::ffi::OsStrExt;
use std::time::{Duration, Instant};

use anyhow::{Result, bail, ensure};
use rustix::event::{PollFd, PollFlags};
use rustix::net::{AddressFamily, SocketFlags, SocketType, socketpair};

use super::child::Child;
use super::filter::Filter;
use super::gate::Gate;
use super::spawn::{self, Role, Spawner};
use super::{Walls, procfs};
use crate::sandbox::helper::stderr::Stderr;
use crate::sandbox::helper::{self, TICK};
use crate::sandbox::protocol::RunSpec;
use crate::sandbox::{ForkServer, Limits, streams};

const CONTROL: i32 = 3;
const ORDERS: i32 = 4;
/// A copy's descriptors get the lowest free numbers: its three streams, and then this one of the walls.
pub const ENTRANCE: i32 = ORDERS + 4;
const LONGEST_ORDER: usize = 32 << 10;
/// How many servers a helper keeps.
const MOST_SERVERS: usize = 6;
/// So that a site which runs for weeks notices an upgraded library.
const LIFETIME: Duration = Duration::from_secs(300);
const PATIENCE: Duration = Duration::from_secs(20);

/// A system call for a copy to make: its number, and then its arguments.
pub type Call = Vec<Word>;

pub enum Word {
    Number(i32),
    /// Passed by its address.
    Bytes(Vec<u8>),
    Null,
    List(Vec<Word>),
}

pub fn call(number: c_long, arguments: impl IntoIterator<Item = Word>) -> Call {
    [Word::Number(number as i32)].into_iter().chain(arguments).collect()
}

impl Word {
    fn marshal(&self, into: &mut Vec<u8>) {
        let mut start = |kind: u8, number: i32| into.extend([kind].into_iter().chain(number.to_le_bytes()));
        match self {
            Word::Number(number) => start(b'i', *number),
            Word::Null => into.push(b'N'),
            Word::Bytes(bytes) => {
                start(b's', bytes.len() as i32);
                into.extend(bytes);
            }
            Word::List(words) => {
                start(b'(', words.len() as i32);
                words.iter().for_each(|word| word.marshal(into));
            }
        }
    }
}

/// All that an interpreter takes in as it starts.
#[derive(PartialEq)]
struct Key {
    server: ForkServer,
    environment: BTreeMap<String, OsString>,
    toolchain: Vec<OsString>,
    stack: u64,
}

struct Entry {
    key: Key,
    since: Instant,
    /// `None` if it cannot start, so that it is not tried for each run.
    server: Option<Server>,
}

/// The most recently used is last.
#[derive(Default)]
pub struct ForkServers(Vec<Entry>);

impl ForkServers {
    /// Readies the job's server, if it has one that works. Call it before the job's files are in place.
    pub fn prepare(
        &mut self,
        job: &RunSpec,
        spawner: &mut Spawner,
        walls: &dyn Walls,
        filter: &Filter,
    ) -> bool {
        // A server's streams are set up for files, and a conversation has pipes.
        let Some(server) = job.fork_server.as_ref().filter(|_| job.peer_wall.is_none()) else { return false };
        let environment = helper::environment(job, walls.home()).into_iter();
        let key = Key {
            server: server.clone(),
            environment: environment.map(|(name, value)| (name.into(), value)).collect(),
            toolchain: job.toolchain.clone(),
            stack: helper::stack_size(&job.limits),
        };
        self.0.retain(|entry| entry.since.elapsed() < LIFETIME);
        let known = self.0.iter().position(|entry| entry.key == key).map(|index| self.0.remove(index));
        if self.0.len() == MOST_SERVERS {
            self.0.remove(0);
        }
        let entry = known.unwrap_or_else(|| Entry {
            key,
            since: Instant::now(),
            server: Server::start(server, job, spawner, walls, filter).ok(),
        });
        let works = entry.server.is_some();
        self.0.push(entry);
        works
    }

    /// Starts the job from the server that was readied last. After a failure nothing of the job has run.
    pub fn fork(
        &mut self,
        job: &RunSpec,
        streams: [BorrowedFd; 3],
        walls: &mut dyn Walls,
        filter: &Filter,
    ) -> Option<Child> {
        let entry = self.0.pop()?;
        // An earlier run may have killed the server, and the next then gets a new one.
        let child = entry.server.as_ref()?.fork(job, streams, walls, filter).ok()?;
        self.0.push(entry);
        Some(child)
    }
}

struct Server {
    process: Child,
    control: OwnedFd,
    orders: OwnedFd,
}

impl Server {
    fn start(
        server: &ForkServer,
        job: &RunSpec,
        spawner: &mut Spawner,
        walls: &dyn Walls,
        filter: &Filter,
    ) -> Result<Server> {
        let pair = || socketpair(AddressFamily::UNIX, SocketType::SEQPACKET, SocketFlags::CLOEXEC, None);
        let ((control, their_control), (orders, their_orders)) = (pair()?, pair()?);
        let null = File::options().read(true).write(true).open("/dev/null")?;
        let stderr = Stderr::new()?;
        let given =
            [null.as_fd(), null.as_fd(), stderr.inlet.as_fd(), their_control.as_fd(), their_orders.as_fd()];
        let argv = server.argv.iter().map(OsString::from).collect();
        let start = RunSpec { argv, env: job.env.clone(), limits: job.limits, ..RunSpec::default() };
        let process = spawner.spawn(&start, &given, Role::Server, walls, filter.pass)?;
        let limits = Limits { processes: false, ..job.limits };
        hear(&control, &process, &mut Gate::new(filter, limits, process.id, walls.scratch()))?;
        // Each run would have printed this.
        ensure!(stderr.finish().is_empty(), "it warns as it starts");
        ensure!(can_be_copied(process.id)?, "its copies would share something");
        Ok(Server { process, control, orders })
    }

    fn fork(
        &self,
        job: &RunSpec,
        streams: [BorrowedFd; 3],
        walls: &mut dyn Walls,
        filter: &Filter,
    ) -> Result<Child> {
        let pass = filter.pass;
        // An earlier run may have stopped it.
        pass.call(libc::SYS_kill, self.process.id, libc::SIGCONT)?;
        let flags =
            libc::CLONE_PARENT | libc::CLONE_CHILD_SETTID | libc::CLONE_CHILD_CLEARTID | libc::SIGCHLD;
        let mut request = Vec::new();
        Word::List(call(libc::SYS_clone, [Word::Number(flags)])).marshal(&mut request);
        rustix::io::write(&self.control, &request)?;
        let scratch = walls.scratch().to_owned();
        let limits = Limits { processes: true, ..job.limits };
        let mut gate = Gate::new(filter, limits, self.process.id, &scratch);
        let id = hear(&self.control, &self.process, &mut gate)?;
        // Until this the copy is in the server's group, and ends with the server.
        let ended = pass.open_process(id)?;
        pass.call(libc::SYS_setpgid, id, id)?;
        let child = Child::new(id, ended, pass);
        let (entrance, calls) = walls.admit(id)?;
        let argv = job.argv.iter().map(|word| Word::Bytes(word.as_bytes().into())).collect();
        let calls = confinement(&job.limits, calls).into_iter().map(Word::List).collect();
        let mut order = Vec::new();
        Word::List(vec![Word::List(argv), Word::List(calls)]).marshal(&mut order);
        ensure!(order.len() <= LONGEST_ORDER, "the command is too long");
        let [stdin, stdout, stderr] = streams;
        pass.send(self.orders.as_fd(), IoSlice::new(&order), [stdin, stdout, stderr, entrance.as_fd()])?;
        // The program may be running by the time that this wakes. So its calls wait for the run's own gate,
        // and only a copy that has ended without a word counts as a failure.
        while !streams::is_readable(&self.orders) {
            ensure!(
                !streams::is_readable(&child.ended) || streams::is_readable(&self.orders),
                "the copy ended"
            );
            let sources = [self.orders.as_fd(), child.ended.as_fd()];
            let _ =
                streams::poll(&mut sources.map(|it| PollFd::from_borrowed_fd(it, PollFlags::IN)), PATIENCE);
        }
        ensure!(rustix::io::read(&self.orders, &mut [0])? == 1, "the copy hung up");
        Ok(child)
    }
}

/// What [`spawn`] does for a new program, and then the word that it is done.
fn confinement(limits: &Limits, walls: Vec<Call>) -> Vec<Call> {
    use Word::{Bytes, Null, Number};
    const CAPABILITY_VERSION: u32 = 0x2008_0522;
    let mut calls = vec![call(libc::SYS_prctl, [libc::PR_SET_PDEATHSIG, libc::SIGKILL].map(Number))];
    calls.extend((0..3).map(|stream| call(libc::SYS_dup3, [ORDERS + 1 + stream, stream, 0].map(Number))));
    calls.extend(walls);
    calls.extend(spawn::resource_limits(limits).map(|(resource, most)| {
        let both = helper::attainable(resource, most).to_ne_bytes().repeat(2);
        call(libc::SYS_prlimit64, [Number(0), Number(resource as i32), Bytes(both), Null])
    }));
    let header = [CAPABILITY_VERSION, 0].map(u32::to_ne_bytes).concat();
    calls.push(call(libc::SYS_capset, [Bytes(header), Bytes(vec![0; 24])]));
    let close = |descriptor| call(libc::SYS_close, [Number(descriptor)]);
    calls.extend((ORDERS + 1..=ENTRANCE).chain([CONTROL]).map(close));
    calls.extend([call(libc::SYS_write, [Number(ORDERS), Bytes(vec![0]), Number(1)]), close(ORDERS)]);
    calls
}

/// The next message from `process`, as a number. Its calls are answered meanwhile.
fn hear(socket: &OwnedFd, process: &Child, gate: &mut Gate) -> Result<i32> {
    let deadline = Instant::now() + PATIENCE;
    while Instant::now() < deadline {
        let sources = [socket.as_fd(), process.ended.as_fd(), gate.as_fd()];
        let mut watched = sources.map(|source| PollFd::from_borrowed_fd(source, PollFlags::IN));
        streams::poll(&mut watched, TICK)?;
        match watched.map(|source| !source.revents().is_empty()) {
            [true, ..] => {
                let mut number = [0; 4];
                ensure!(rustix::io::read(socket, &mut number)? > 0, "it hung up");
                return Ok(i32::from_le_bytes(number));
            }
            [_, true, _] => bail!("it ended"),
            [.., true] => gate.answer(),
            _ => {}
        }
    }
    bail!("it does not answer")
}

/// A copy would lack any other thread, and would share any other descriptor or writable shared mapping.
fn can_be_copied(process: i32) -> io::Result<bool> {
    let maps = fs::read_to_string(format!("/proc/{process}/maps"))?;
    let is_shared = |rights: &str| rights.contains('w') && rights.ends_with('s');
    Ok(procfs::threads(process).len() == 1
        && fs::read_dir(format!("/proc/{process}/fd"))?.count() == ORDERS as usize + 1
        && !maps.lines().filter_map(|line| line.split(' ').nth(1)).any(is_shared))
}
