"""Runs Python as on a Linux that lacks something: lacking.py "landlock namespaces" ARGUMENTS"""

import errno
import os
import sys

import pyseccomp

# As an older kernel answers, and as a container does.
CALLS = {"landlock": (errno.ENOSYS, [444, 445, 446]), "namespaces": (errno.EPERM, ["unshare", "mount"])}

rules = pyseccomp.SyscallFilter(pyseccomp.ALLOW)
for answer, calls in map(CALLS.get, sys.argv[1].split()):
    for call in calls:
        rules.add_rule(pyseccomp.ERRNO(answer), call)
rules.load()
os.execv(sys.executable, [sys.executable, *sys.argv[2:]])
