//! A library for `LD_PRELOAD` that steps the wall clock of one process, the stamps on its packets included.
//!
//! The file that `CLOCK_STEP` names holds, in nanoseconds, when the step was and how large. Empty, there was none.

#![cfg(target_os = "linux")]
#![allow(unsafe_code)]

use nix::libc::{self, c_int, c_uint, clockid_t, mmsghdr, msghdr, ssize_t, timespec};

const SECOND: i64 = 1_000_000_000;

fn step() -> Option<(i64, i64)> {
    let text = std::fs::read_to_string(std::env::var_os("CLOCK_STEP")?).ok()?;
    let (when, size) = text.split_once(' ')?;
    when.parse().ok().zip(size.parse().ok())
}

fn shift(time: &mut timespec) {
    let real = time.tv_sec * SECOND + time.tv_nsec;
    if let Some((_, size)) = step().filter(|&(when, _)| real > when) {
        (time.tv_sec, time.tv_nsec) = ((real + size) / SECOND, (real + size) % SECOND);
    }
}

unsafe fn shift_stamps(message: *const msghdr) {
    // SAFETY: the kernel has just filled the message in.
    unsafe {
        let mut header = libc::CMSG_FIRSTHDR(message);
        while let Some(control) = header.as_ref() {
            if (control.cmsg_level, control.cmsg_type) == (libc::SOL_SOCKET, libc::SCM_TIMESTAMPING) {
                shift(&mut *libc::CMSG_DATA(header).cast());
            }
            header = libc::CMSG_NXTHDR(message, header);
        }
    }
}

#[unsafe(no_mangle)]
unsafe extern "C" fn clock_gettime(clock: clockid_t, time: *mut timespec) -> c_int {
    // SAFETY: the arguments are passed on as they came, here and below.
    unsafe {
        let status = libc::syscall(libc::SYS_clock_gettime, clock, time);
        if status == 0 && clock == libc::CLOCK_REALTIME {
            shift(&mut *time);
        }
        status as c_int
    }
}

#[unsafe(no_mangle)]
unsafe extern "C" fn recvmsg(socket: c_int, message: *mut msghdr, flags: c_int) -> ssize_t {
    unsafe {
        let length = libc::syscall(libc::SYS_recvmsg, socket, message, flags);
        if length > 0 {
            shift_stamps(message);
        }
        length as ssize_t
    }
}

#[unsafe(no_mangle)]
unsafe extern "C" fn recvmmsg(
    socket: c_int,
    messages: *mut mmsghdr,
    room: c_uint,
    flags: c_int,
    timeout: *mut timespec,
) -> c_int {
    unsafe {
        let count = libc::syscall(libc::SYS_recvmmsg, socket, messages, room, flags, timeout);
        (0..count).for_each(|index| shift_stamps(&(*messages.add(index as usize)).msg_hdr));
        count as c_int
    }
}
