"""What spark-submit runs: Howdah's jobs as Spark's.

A job is one line of Spark, in run_tasks. Each of its tasks starts a Node process, and Python only
passes on that process's map output, in pieces that it never decodes.
"""

import json
import os
import random
import re
import socket
import struct
import subprocess
import sys
import tempfile
import threading
from contextlib import suppress
from pathlib import Path

from pyspark import SparkContext, SparkFiles

# A frame on a tracker's stdin or stdout starts with a reducer's number and a length: see frames.ts.
FRAME_HEAD = ">iI"
CONTROL = -1
# The exit code of a tracker whose stderr holds the reason why its attempt failed.
REASON_ON_STDERR = 3
MAX_REASON_BYTES = 16384


class TaskFailed(Exception):
    """Its text is one line of JSON, so that reason_of can find it among Java's stack frames."""

    def __init__(self, reason):
        super().__init__(json.dumps(reason))


# On executors.


def start_tracker(node, errors):
    scratch = random.choice(os.environ.get("SPARK_LOCAL_DIRS", tempfile.gettempdir()).split(","))
    try:
        return subprocess.Popen(
            [node, SparkFiles.get("howdah-tracker.mjs")],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=errors,
            env={**os.environ, "TMPDIR": os.path.abspath(scratch)},
        )
    except OSError as error:
        raise TaskFailed(
            f'The executor on {socket.gethostname()} cannot run Node as "{node}": {error.strerror}. '
            "Install Node 20.19 or later there, or give its path with -D howdah.spark.node=PATH."
        ) from None


def write_frame(pipe, reducer, data):
    pipe.write(struct.pack(FRAME_HEAD, reducer, len(data)))
    pipe.write(data)


def read_frames(pipe):
    head_bytes = struct.calcsize(FRAME_HEAD)
    while len(head := pipe.read(head_bytes)) == head_bytes:
        reducer, length = struct.unpack(FRAME_HEAD, head)
        yield reducer, pipe.read(length)


def explain_exit(node, code, errors):
    errors.seek(max(0, errors.seek(0, os.SEEK_END) - MAX_REASON_BYTES))
    printed = errors.read().decode(errors="replace").strip()
    if code == REASON_ON_STDERR:
        return printed
    return (
        f'"{node}" on {socket.gethostname()} ended with code {code} before its work was done. '
        f"It must be Node 20.19 or later.\n{printed[-1000:]}"
    ).strip()


def attempt(job, kind, partition, pieces):
    """Runs one attempt on a reduce's pieces of map output, and yields the frames that it writes."""
    request = {
        "type": kind,
        "partition": partition,
        "jobFile": os.path.abspath(SparkFiles.get(job["file"])),
        "ticket": job["ticket"],
    }
    with tempfile.TemporaryFile() as errors:
        tracker = start_tracker(job["node"], errors)
        try:
            # If the tracker has exited, its exit code and stderr give the reason.
            with suppress(BrokenPipeError):
                write_frame(tracker.stdin, CONTROL, json.dumps(request).encode())
                for reducer, piece in pieces:
                    write_frame(tracker.stdin, reducer, piece)
                write_frame(tracker.stdin, CONTROL, b"")
                tracker.stdin.flush()
            yield from read_frames(tracker.stdout)
            tracker.wait()
        finally:
            # The tracker exits when its stdin closes, which also happens if Spark kills this process.
            tracker.stdout.close()
            with suppress(BrokenPipeError):
                tracker.stdin.close()
            tracker.wait()
        if tracker.returncode != 0:
            raise TaskFailed(explain_exit(job["node"], tracker.returncode, errors))


# In the driver.


def run_tasks(spark, job):
    """Returns the attempts whose work Spark has used, which the last stage's trackers name."""
    maps = spark.parallelize(range(job["maps"]), max(1, job["maps"]))
    frames = maps.flatMap(lambda partition: attempt(job, "map", partition, []))
    if job["reduces"] > 0:
        shuffled = frames.partitionBy(job["reduces"], lambda reducer: reducer)
        frames = shuffled.mapPartitionsWithIndex(
            lambda partition, pieces: attempt(job, "reduce", partition, pieces)
        )
    return [winner for _, names in frames.collect() for winner in json.loads(names)]


def reason_of(error):
    """What went wrong, without Java's stack frames."""
    text = str(error.java_exception.getMessage() if hasattr(error, "java_exception") else error)
    ours = re.search(r'TaskFailed: (".*")$', text, re.MULTILINE)
    if ours:
        return json.loads(ours[1])
    lines = [line[:400] for line in text.splitlines() if re.match(r"(?!Driver stacktrace)\S", line)]
    return "\n".join(lines[:4])


def main():
    folder = Path(__file__).resolve().parent
    call_back = json.loads((folder / "call-back.json").read_text())
    connection = socket.create_connection(("127.0.0.1", call_back["port"]))
    connection.sendall(call_back["password"].encode())
    send_lock = threading.Lock()

    def send(about, **message):
        # If the command has exited, the loop below is about to end.
        with send_lock, suppress(OSError):
            connection.sendall(json.dumps({"about": about, **message}).encode() + b"\n")

    def run(job):
        try:
            spark.setJobGroup(job["run"], job["name"])
            spark.addFile((folder / job["file"]).as_uri())
            send(job["run"], winners=run_tasks(spark, job))
        except Exception as error:
            send(job["run"], error=reason_of(error))

    try:
        spark = SparkContext()
    except Exception as error:
        sys.exit(reason_of(error))
    with spark:
        spark.setLogLevel("WARN")
        for program in folder.glob("*.mjs"):
            spark.addFile(program.as_uri())
        host = spark.getConf().get("spark.driver.host")
        bound = spark.getConf().get("spark.driver.bindAddress", host)
        send("ready", bindHost=bound.strip("[]"), advertisedHost=host.strip("[]"))
        for request in map(json.loads, connection.makefile("rb")):
            if "cancel" in request:
                spark.cancelJobGroup(request["cancel"])
            else:
                threading.Thread(target=run, args=(request,), daemon=True).start()


if __name__ == "__main__":
    main()
