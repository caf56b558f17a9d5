"""A Ray head on loopback, with the dashboard, in the foreground. Its arguments go to `ray start`."""

import signal
import subprocess
import sys

from adasre.distributed.local import private_environment, private_home


def run_head(arguments: list[str]) -> int:
    command = [sys.executable, "-m", "ray.scripts.scripts", "start", "--head", "--block"]
    with private_home() as home, private_environment(home):
        # In a session of its own, the head hears of Ctrl-C only from us, and then stops just what it started.
        head = subprocess.Popen([*command, "--dashboard-host=127.0.0.1", *arguments], start_new_session=True)
        for stop in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP):
            signal.signal(stop, lambda *_: head.terminate())
        return 0 if head.wait() in (0, signal.SIGTERM) else 1


if __name__ == "__main__":
    sys.exit(run_head(sys.argv[1:]))
