//! Compiles rules about system calls into a seccomp program.

use libc::{BPF_ABS, BPF_ALU, BPF_AND, BPF_JEQ, BPF_JGE, BPF_JMP, BPF_K, BPF_LD, BPF_RET, BPF_W};
use libc::{c_long, sock_filter};

/// The kernel's name for this processor's calling convention. Others are refused outright.
pub const ARCHITECTURE: Option<u32> = if cfg!(target_arch = "x86_64") {
    Some(0xc000_003e)
} else if cfg!(all(target_arch = "aarch64", target_endian = "little")) {
    Some(0xc000_00b7)
} else {
    None
};

// Offsets in `seccomp_data`.
const NUMBER: u32 = 0;
const CONVENTION: u32 = 4;
const ARGUMENTS: u32 = 16;

#[derive(Clone, Copy)]
pub enum Action {
    Allow,
    Fail(i32),
    /// Does nothing, and returns 0.
    Pretend,
    /// Lets the helper decide.
    Ask,
}

/// Holds when a 32-bit word of the arguments, under a mask, has a value.
#[derive(Clone, Copy)]
pub struct Test {
    offset: u32,
    mask: u32,
    value: u32,
}

impl Test {
    /// Looks at the low word, which is all that the kernel reads of an `int`.
    pub fn masked(argument: u32, mask: i32, value: i32) -> Test {
        Test { offset: ARGUMENTS + 8 * argument, mask: mask as u32, value: value as u32 }
    }

    pub fn equal(argument: u32, value: i32) -> Test {
        Test::masked(argument, -1, value)
    }

    pub fn equal_wide(argument: u32, value: u64) -> [Test; 2] {
        let mut high = Test::equal(argument, (value >> 32) as i32);
        high.offset += 4;
        [Test::equal(argument, value as i32), high]
    }
}

/// Rules are tried in the order added, and the first that fits decides.
pub struct BpfProgram(Vec<sock_filter>);

impl BpfProgram {
    pub fn new(architecture: u32) -> BpfProgram {
        BpfProgram(vec![
            load(CONVENTION),
            jump(BPF_JEQ, architecture, 1, 0),
            give(Action::Fail(libc::ENOSYS)),
            load(NUMBER),
        ])
    }

    pub fn always(&mut self, calls: &[c_long], action: Action) {
        self.when(calls, &[], action);
    }

    /// Arguments are read only after the number has matched. So the kernel sees which calls are
    /// always allowed, and does not run the program for them.
    pub fn when(&mut self, calls: &[c_long], tests: &[Test], action: Action) {
        let mut body = vec![give(action)];
        for test in tests.iter().rev() {
            let mask = statement(BPF_ALU | BPF_AND | BPF_K, test.mask);
            let check = jump(BPF_JEQ, test.value, 0, body.len());
            body.splice(0..0, [load(test.offset), mask, check]);
        }
        if !tests.is_empty() {
            body.push(load(NUMBER));
        }
        for (index, &call) in calls.iter().enumerate() {
            let later = calls.len() - 1 - index;
            let missed = if later == 0 { body.len() } else { 0 };
            self.0.push(jump(BPF_JEQ, call as u32, later, missed));
        }
        self.0.extend(body);
    }

    /// Calls from `first_unknown` up do not exist, and all others are allowed.
    pub fn finish(mut self, first_unknown: c_long) -> Vec<sock_filter> {
        self.0.extend([
            jump(BPF_JGE, first_unknown as u32, 0, 1),
            give(Action::Fail(libc::ENOSYS)),
            give(Action::Allow),
        ]);
        self.0
    }
}

fn load(offset: u32) -> sock_filter {
    statement(BPF_LD | BPF_W | BPF_ABS, offset)
}

fn give(action: Action) -> sock_filter {
    let value = match action {
        Action::Allow => libc::SECCOMP_RET_ALLOW,
        Action::Fail(error) => libc::SECCOMP_RET_ERRNO | error as u32,
        Action::Pretend => libc::SECCOMP_RET_ERRNO,
        Action::Ask => libc::SECCOMP_RET_USER_NOTIF,
    };
    statement(BPF_RET | BPF_K, value)
}

fn jump(comparison: u32, value: u32, if_so: usize, if_not: usize) -> sock_filter {
    let short = |distance| u8::try_from(distance).expect("a rule is short");
    sock_filter { jt: short(if_so), jf: short(if_not), ..statement(BPF_JMP | comparison | BPF_K, value) }
}

fn statement(code: u32, k: u32) -> sock_filter {
    let code = code as u16;
    sock_filter { code, jt: 0, jf: 0, k }
}
