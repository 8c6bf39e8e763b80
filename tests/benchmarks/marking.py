"""Times the marking site on a class of 1,000, from a key to the next answer: python -m tests.benchmarks.marking"""

import random
import shutil
import statistics
import tempfile
import time
from pathlib import Path

from playwright.sync_api import sync_playwright

from tests.servers import serving
from tests.support import cli, filled, write_files

STUDENTS, ANSWERS = 1000, 100
WORDS = [f"word{number}" for number in range(200)]
# The site swaps pages in place. So this counts from a key to the first frame that has another answer's form.
TIME_NEXT_KEY = """() => {
  const form = document.getElementById('mark');
  window.waited = new Promise(resolve => addEventListener('keydown', ({timeStamp}) => {
    const look = () => form.isConnected ? requestAnimationFrame(look) : resolve(performance.now() - timeStamp);
    look();
  }, {capture: true, once: true}));
}"""

with tempfile.TemporaryDirectory() as name, sync_playwright() as playwright:
    root, draw = Path(name), random.Random(0)
    for number in range(STUDENTS):
        write_files(root, {f"class/s{number}.ipynb": filled(cells={"reflection": " ".join(draw.choices(WORDS, k=40))})})
    cli("grade", "bulls_cows", "class", cwd=root)
    page = playwright.chromium.launch(executable_path=shutil.which("chromium")).new_page()
    with serving(["autograder", "mark", "--no-browser", "--port", 0], root) as link:
        start = time.perf_counter()
        page.goto(link, timeout=0)
        page.goto(f"{link.partition('/?')[0]}/class/bulls_cows/mark?question=bulls_cows/reflection")
        print(f"The first answer shows {time.perf_counter() - start:.1f} s after the start.")
        times = []
        for _ in range(ANSWERS):
            page.evaluate(TIME_NEXT_KEY)
            page.keyboard.press("1")
            times.append(page.evaluate("window.waited") / 1000)
        slow = statistics.quantiles(times, n=20)[-1]
        print(f"The next: median {statistics.median(times):.3f} s, 95% within {slow:.3f} s, most {max(times):.3f} s.")
