"""Releases and audits the course under seeded sets of rules: python -m tests.benchmarks.custom_rules SEED..."""

import shutil
import sys
import tempfile
from pathlib import Path

from tests.lessons.custom_rules import drawn_setting, set_rules
from tests.support import ROOT, cli


def main():
    for setting in (drawn_setting(int(seed)) for seed in sys.argv[1:]):
        with tempfile.TemporaryDirectory() as folder:
            shutil.copytree(ROOT / "solutions", Path(folder, "solutions"))
            shutil.copy(ROOT / "course.toml", folder)
            released = cli("release", cwd=set_rules(Path(folder), setting))
            keeps_its_rules = "Codebreaker keeps" in released.stdout
            audit = cli("audit", "bulls_cows", *([] if keeps_its_rules else ["codebreaker"]), cwd=folder, status=None)
            print(setting, audit.stdout + audit.stderr if audit.returncode else "passes", sep=": ", flush=True)


if __name__ == "__main__":
    main()
