"""seccomp: a worker may make only the system calls that ordinary Python needs."""

import ctypes
import errno
import os
import signal
import socket
import tempfile
from typing import Any

# Left out: sockets, signals to others, new programs, and changes to a file's mode, owner or times, which Landlock
# does not cover.
_ALLOWED = """
read readv pread64 write writev pwrite64 lseek close close_range dup dup2 dup3 pipe pipe2 fsync fdatasync ftruncate
open openat stat lstat fstat newfstatat statx access faccessat faccessat2 readlink readlinkat getdents64 getcwd chdir
fchdir mkdir mkdirat rmdir unlink unlinkat rename renameat renameat2 umask sendfile
brk mmap munmap mremap mprotect madvise futex set_robust_list set_tid_address rseq membarrier
rt_sigaction rt_sigprocmask rt_sigreturn sigaltstack restart_syscall setitimer getitimer alarm pause
clock_gettime clock_getres gettimeofday time times nanosleep clock_nanosleep sched_yield sched_getaffinity
poll ppoll select pselect6 epoll_create1 epoll_ctl epoll_wait epoll_pwait recvfrom sendto getsockname
getpid gettid getppid getuid geteuid getgid getegid getrandom getrusage getrlimit uname sysinfo wait4 exit exit_group
""".split()  # noqa: SIM905
# For a shell. Still left out: setsid and setpgid, so that ending the worker's group ends all that it started.
_FOR_PROGRAMS = """
execve execveat waitid pidfd_open arch_prctl getpgrp getpgid getsid getgroups getresuid getresgid getpriority getcpu
statfs fstatfs fadvise64 copy_file_range flock creat link linkat symlink symlinkat truncate memfd_create msync mincore
eventfd2 epoll_create rt_sigsuspend rt_sigtimedwait rt_sigpending timer_create timer_settime timer_delete
sendmsg recvmsg shutdown getpeername getsockopt setsockopt sched_getparam sched_getscheduler preadv pwritev
""".split()  # noqa: SIM905
# Copying or unpacking a file makes these calls. They report success, and do nothing.
_IGNORED = "chmod fchmod fchmodat fchmodat2 chown fchown fchownat lchown utime utimes utimensat".split()  # noqa: SIM905
_UNSUPPORTED = ["getxattr", "lgetxattr", "fgetxattr", "listxattr", "llistxattr", "flistxattr", "fsetxattr", "setxattr"]
_SIGNALS = ["kill", "tkill", "tgkill", "pidfd_send_signal"]
_FORKS = ["clone", "fork", "vfork"]
_CLONE_THREAD = 0x10000
_SAFE_FCNTL = (0, 1, 2, 3, 4, 5, 6, 7, 1030)  # Duplicating a descriptor, its flags, and locks.
_SAFE_IOCTL = (0x5421, 0x5450, 0x5451, 0x541B, 0x5401, 0x5413)  # Blocking, close on exec, and queries.
_PR_SET_PDEATHSIG, _PR_SET_SECCOMP, _PR_SET_NO_NEW_PRIVS, _FILTER_MODE = 1, 22, 38, 2


class _FilterProgram(ctypes.Structure):
    _fields_ = (("length", ctypes.c_ushort), ("instructions", ctypes.c_char_p))


class Seccomp:
    """The filters are compiled once, so that a worker has only to load one."""

    def __init__(self, seccomp: Any, runs_programs: bool, may_signal: bool) -> None:
        self._libc = ctypes.CDLL(None, use_errno=True)
        extra = [*_FOR_PROGRAMS, *(_SIGNALS if may_signal else [])] if runs_programs else []
        self._filters = {may_fork: _compile(seccomp, may_fork, extra) for may_fork in (False, True)}

    def apply(self, may_fork: bool) -> None:
        code = self._filters[may_fork]
        self._prctl(_PR_SET_PDEATHSIG, signal.SIGKILL)
        self._prctl(_PR_SET_NO_NEW_PRIVS, 1)
        program = _FilterProgram(len(code) // 8, code)
        self._prctl(_PR_SET_SECCOMP, _FILTER_MODE, ctypes.addressof(program))

    def _prctl(self, option: int, first: int, second: int = 0) -> None:
        if self._libc.prctl(option, *map(ctypes.c_ulong, (first, second, 0, 0))):
            raise OSError(ctypes.get_errno(), os.strerror(ctypes.get_errno()))

    @property
    def is_supported(self) -> bool:
        # With a null filter, a kernel that supports seccomp gives EFAULT, and any other EINVAL.
        try:
            self._prctl(_PR_SET_SECCOMP, _FILTER_MODE)
        except OSError as error:
            return error.errno == errno.EFAULT
        return False


def prepare(runs_programs: bool, may_signal: bool) -> Seccomp | None:
    """Returns the filters, or None without seccomp. Pass `may_signal` if Landlock already confines signals."""
    try:
        import pyseccomp

        calls = Seccomp(pyseccomp, runs_programs, may_signal)
    except (ImportError, OSError, RuntimeError):  # libseccomp is not installed.
        return None
    return calls if calls.is_supported else None


def _compile(seccomp: Any, may_fork: bool, for_programs: list[str]) -> bytes:
    rules = seccomp.SyscallFilter(seccomp.ERRNO(errno.EPERM))
    allowed: list[tuple[Any, ...]] = [(name,) for name in _ALLOWED + for_programs]
    allowed += [("fcntl", seccomp.Arg(1, seccomp.EQ, command)) for command in _SAFE_FCNTL]
    allowed += [("ioctl", seccomp.Arg(1, seccomp.EQ, request)) for request in _SAFE_IOCTL]
    allowed += [("prlimit64", seccomp.Arg(0, seccomp.EQ, 0), seccomp.Arg(2, seccomp.EQ, 0))]
    # asyncio wakes itself through a pair of stream sockets, which can reach nothing else.
    is_stream = seccomp.Arg(1, seccomp.MASKED_EQ, 0xF, socket.SOCK_STREAM)
    allowed.append(("socketpair", seccomp.Arg(0, seccomp.EQ, socket.AF_UNIX), is_stream))
    if may_fork:
        allowed += [(name,) for name in _FORKS]
    else:
        allowed.append(("clone", seccomp.Arg(0, seccomp.MASKED_EQ, _CLONE_THREAD, _CLONE_THREAD)))
    answers = [(seccomp.ALLOW, *rule) for rule in allowed]
    # Its flags cannot be inspected, and this answer makes the C library use clone instead.
    answers.append((seccomp.ERRNO(errno.ENOSYS), "clone3"))
    if for_programs:
        answers += [(seccomp.ERRNO(0), name) for name in _IGNORED]
        answers += [(seccomp.ERRNO(errno.ENOTSUP), name) for name in _UNSUPPORTED]
    for action, name, *conditions in answers:
        if seccomp.resolve_syscall(seccomp.Arch.NATIVE, name) >= 0:
            rules.add_rule(action, name, *conditions)
    with tempfile.TemporaryFile() as file:
        rules.export_bpf(file)
        file.seek(0)
        return file.read()
