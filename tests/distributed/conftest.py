import os
import shutil
import signal
import subprocess
import sys
import tempfile
import time
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

import psutil
import pyarrow.fs
import pytest
import yaml

from adasre.distributed import PRIVATE_SETTINGS
from adasre.distributed.local import private_environment, private_home
from tests.support import CORPUS, ROOT, SEEDS, free_ports, wait_for

SMALL_NODE = ["--object-store-memory=100000000", "--min-worker-port=0", "--max-worker-port=0"]
# A dead node is noticed in a second or two instead of twenty.
QUICK_HEALTH_CHECKS = {"RAY_health_check_initial_delay_ms": "0", "RAY_health_check_period_ms": "300"}
# What `ray.cluster_utils.Cluster` does to add a node. `ray start` adds none to a head that is kept to loopback.
NODE = """
import signal, sys
from ray._private.node import Node
from ray._private.parameter import RayParams
ports = dict.fromkeys(["min_worker_port", "max_worker_port", "node_manager_port", "dashboard_agent_listen_port"], 0)
settings = RayParams(gcs_address=sys.argv[1], num_cpus=1, num_gpus=1, object_store_memory=10**8, **ports)
node = Node(settings, head=False, spawn_reaper=False)
print("joined", flush=True)
signal.pause()
"""


def kill_tree(pid):
    """A process that a test started, and all that it started."""
    with suppress(psutil.NoSuchProcess):
        for process in [root := psutil.Process(pid), *root.children(recursive=True)]:
            with suppress(psutil.NoSuchProcess):
                process.kill()


def encoders_under(pid):
    found = []
    for process in psutil.Process(pid).children(recursive=True):
        with suppress(psutil.Error):
            if "ray::MapWorker" in " ".join(process.cmdline()):
                found.append(process)
    return found


@dataclass
class Head:
    project: Path
    address: str
    dashboard: str
    environment: dict  # of the user's other terminal
    pid: int

    def submit(self, *arguments):
        command = ["ray", "job", "submit", *map(str, arguments)]
        plain = {name: value for name, value in self.environment.items() if name not in PRIVATE_SETTINGS}
        return subprocess.run(command, env=plain, capture_output=True, text=True, timeout=400)

    def start_driver(self, *command):
        environment = {**self.environment, "RAY_ADDRESS": self.address}
        output = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT, "text": True}
        return subprocess.Popen(command, env=environment, cwd=ROOT, **output)


@pytest.fixture(scope="module")
def head(tmp_path_factory):
    """`cluster/local.sh` with two CPUs and two logical GPUs, in a copy of the project."""
    project = tmp_path_factory.mktemp("project")
    for folder in ("cluster", "jobs"):
        shutil.copytree(ROOT / folder, project / folder)
    settings = {"corpus": str(CORPUS), "seeds": str(SEEDS), "out": "run", "cache": "cache"}
    (project / "adasre.yaml").write_text(yaml.safe_dump(settings))
    port, dashboard, client = free_ports(3)
    with tempfile.TemporaryDirectory(prefix="ray-") as scratch, (project / "head.log").open("w") as log:
        # The other terminal is told no address. It shares only Ray's folder, which keeps any real head out of it.
        path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
        environment = {**os.environ, "PATH": path, "RAY_TMPDIR": scratch}
        ports = [f"--port={port}", f"--dashboard-port={dashboard}", f"--ray-client-server-port={client}"]
        flags = ["--num-cpus=2", "--num-gpus=2"]
        command = [project / "cluster/local.sh", *ports, *flags, *SMALL_NODE]
        process = subprocess.Popen(command, env={**environment, **QUICK_HEALTH_CHECKS}, stdout=log, stderr=log)
        try:
            wait_for(lambda: process.poll() is not None or "--block" in (project / "head.log").read_text())
            assert process.poll() is None, (project / "head.log").read_text()
            yield Head(project, f"127.0.0.1:{port}", f"http://127.0.0.1:{dashboard}", environment, process.pid)
            started = psutil.Process(process.pid).children(recursive=True)
            process.send_signal(signal.SIGINT)
            assert process.wait(60) == 0
            assert psutil.wait_procs(started, 30)[1] == [], "Ctrl-C left some of the head's processes running"
        finally:
            if process.poll() is None:
                kill_tree(process.pid)


@pytest.fixture
def add_node(head, tmp_path):
    """Starts a second node, optionally under a `prefix` command, and gives its process id."""
    nodes = []

    def add(*prefix):
        with private_environment(home), (tmp_path / "node.log").open("w") as log:
            command = [*prefix, sys.executable, "-c", NODE, head.address]
            nodes.append(subprocess.Popen(command, env={**head.environment, **os.environ}, stdout=log, stderr=log))
        wait_for(lambda: nodes[-1].poll() is not None or "joined" in (tmp_path / "node.log").read_text())
        assert nodes[-1].poll() is None, (tmp_path / "node.log").read_text()
        return nodes[-1].pid

    with private_home() as home:
        yield add
        for node in nodes:
            kill_tree(node.pid)
            node.wait()


@pytest.fixture(scope="module")
def bucket(tmp_path_factory):
    """An empty bucket on a real S3 server, which listens on loopback and reports to nobody."""
    if not shutil.which("weed") and not os.environ.get("CI"):
        pytest.skip("needs SeaweedFS's `weed` on the PATH")
    folder, ports = tmp_path_factory.mktemp("s3"), iter(free_ports(8))
    listening = {
        f"{part}.port{kind}": next(ports) for part in ("master", "volume", "filer", "s3") for kind in ("", ".grpc")
    }
    endpoint = f"http://127.0.0.1:{listening['s3.port']}"
    variables = {"ACCESS_KEY_ID": "test", "SECRET_ACCESS_KEY": "test", "REGION": "us-east-1", "ENDPOINT_URL": endpoint}
    flags = ["-ip=127.0.0.1", "-ip.bind=127.0.0.1", "-master.telemetry=false", "-s3", "-s3.port.iceberg=0"]
    flags += ["-master.volumeSizeLimitMB=64", "-volume.max=32", "-master.raftHashicorp", "-master.electionTimeout=1s"]
    flags += [f"-{name}={port}" for name, port in listening.items()]
    with pytest.MonkeyPatch.context() as patch, (folder / "log").open("w") as log:
        for name, value in variables.items():
            patch.setenv(f"AWS_{name}", value)
        server = subprocess.Popen(["weed", "server", f"-dir={folder}", *flags], cwd=folder, stdout=log, stderr=log)
        try:
            system = pyarrow.fs.S3FileSystem(endpoint_override=endpoint, allow_bucket_creation=True)
            wait_for(lambda: server.poll() is not None or _made_bucket(system))
            assert server.poll() is None, (folder / "log").read_text()
            yield "s3://adasre"
        finally:
            server.kill()
            server.wait()


def _made_bucket(system):
    try:
        system.create_dir("adasre")
        with system.open_output_stream("adasre/ready") as stream:
            stream.write(b"ready")
    except OSError:
        time.sleep(0.2)
        return False
    return True
