"""Windows's job object, which limits the memory, the CPU time and the processes of a worker and all that it starts."""

import ctypes
from typing import Any

from autograder.files import MB
from autograder.limits import Limits

OUT_OF_JOB_TIME = 1816  # The exit status, ERROR_NOT_ENOUGH_QUOTA.
_JOB_TIME, _ACTIVE_PROCESSES, _JOB_MEMORY, _NO_CRASH_DIALOG, _KILL_ON_CLOSE = 0x4, 0x8, 0x200, 0x400, 0x2000
_EXTENDED_LIMITS = 9
_TICKS_PER_SECOND = 10_000_000
_PYTHONS_OWN_MB = 128


class _Limits(ctypes.Structure):
    """JOBOBJECT_EXTENDED_LIMIT_INFORMATION, with the two structures inside it written out."""

    _fields_ = (
        ("process_time", ctypes.c_int64),
        ("job_time", ctypes.c_int64),
        ("flags", ctypes.c_uint32),
        ("working_set", ctypes.c_size_t * 2),
        ("active_processes", ctypes.c_uint32),
        ("affinity", ctypes.c_size_t),
        ("classes", ctypes.c_uint32 * 2),
        ("io_counters", ctypes.c_uint64 * 6),
        ("process_memory", ctypes.c_size_t),
        ("job_memory", ctypes.c_size_t),
        ("peaks", ctypes.c_size_t * 2),
    )


def limit_this_process(limits: Limits, kernel32: Any) -> None:
    """Puts this process in a job. It holds the only handle, so its children end when it does."""
    kernel32.CreateJobObjectW.restype = kernel32.GetCurrentProcess.restype = ctypes.c_void_p
    wanted = _Limits(
        flags=_JOB_TIME | _ACTIVE_PROCESSES | _JOB_MEMORY | _NO_CRASH_DIALOG | _KILL_ON_CLOSE,
        job_time=int(limits.total_seconds * _TICKS_PER_SECOND),
        active_processes=limits.processes + 1,
        job_memory=(limits.memory_mb + _PYTHONS_OWN_MB) * MB,
    )
    job = ctypes.c_void_p(kernel32.CreateJobObjectW(None, None))
    if not (
        job.value
        and kernel32.SetInformationJobObject(job, _EXTENDED_LIMITS, ctypes.byref(wanted), ctypes.sizeof(wanted))
        and kernel32.AssignProcessToJobObject(job, ctypes.c_void_p(kernel32.GetCurrentProcess()))
    ):
        raise OSError("Windows refused the job object")
