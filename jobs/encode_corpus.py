"""Fill the cache with a corpus's vectors on Ray, so that later runs need no encoder but for their seeds.

    ray job submit -- python jobs/encode_corpus.py --corpus PATH --cache DIR

Takes the flags of `adasre run`. Run directly, the script starts a private Ray on this machine.
"""

from adasre.cli.mine import encode
from adasre.cli.running import run_job

if __name__ == "__main__":
    run_job(encode, ray=True)
