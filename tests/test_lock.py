"""A cache's lock lets in one process at a time.

This is not marked slow, so that `make minimums` tries it on the oldest filelock that we allow.
"""

import subprocess
import sys
from contextlib import ExitStack

PROCESSES, TURNS = 4, 4
COUNT = """
import sys
import time
from pathlib import Path
from ietools.store.cache import locked

folder, turns = Path(sys.argv[1]), int(sys.argv[2])
# A slow disk holds open the moment in which a lock's file is removed, and another is made.
sys.addaudithook(lambda event, _: event == "os.remove" and time.sleep(0.06))
print("ready", flush=True)
sys.stdin.read()
for _ in range(turns):
    with locked(folder), (folder / "count").open("r+") as file:
        count = int(file.read())
        time.sleep(0.1)  # let an intruder run
        file.seek(0)
        file.write(f"{count + 1:9}")
"""


def test_processes_that_count_under_the_lock_lose_no_turn(tmp_path):
    (tmp_path / "count").write_text("0")
    command = [sys.executable, "-c", COUNT, tmp_path, str(TURNS)]
    with ExitStack() as stack:
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
        counters = [
            stack.enter_context(subprocess.Popen(command, **pipes)) for _ in range(PROCESSES)
        ]
        greetings = [counter.stdout.readline() for counter in counters]
        for counter in counters:
            counter.stdin.close()  # all start together
    assert greetings == ["ready\n"] * PROCESSES
    assert [counter.returncode for counter in counters] == [0] * PROCESSES
    assert int((tmp_path / "count").read_text()) == PROCESSES * TURNS
