"""Mine a corpus on Ray. Takes the flags of `adasre run`.

    ray job submit -- python jobs/expand_all.py --corpus PATH --seeds FILE --out DIR

Ray Data encodes what the cache lacks on a pool of actors. Then each relation is expanded by an actor that holds one
GPU, or one CPU on a cluster without any. Run directly, the script starts a private Ray on this machine.
"""

from adasre.cli.mine import run
from adasre.cli.running import run_job

if __name__ == "__main__":
    run_job(run, ray=True)
