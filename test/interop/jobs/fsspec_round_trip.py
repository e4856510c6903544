"""Copies a local file to a WebHDFS folder and back with fsspec, and prints what it saw as JSON."""
import json
import os
import sys

import fsspec

host, port, folder, name, source, copy = sys.argv[1:]
fs = fsspec.filesystem("webhdfs", host=host, port=int(port), token=os.environ["TOKEN"])
first, second = f"{folder}/{name}", f"{folder}/moved {name}"
fs.mkdir(folder)
# Small buffers, so that the file takes several appends.
with open(source, "rb") as local, fs.open(first, "wb", block_size=50_000) as remote:
    while piece := local.read(50_000):
        remote.write(piece)
fs.mv(first, second)
fs.get_file(second, copy)
fs.pipe_file(first, b"gone")
fs.rm(first)


def failure_of(action):
    try:
        action()
    except Exception as error:
        return type(error).__name__


stranger = fsspec.filesystem("webhdfs", host=host, port=int(port), user="root")
seen = {
    "listing": fs.ls(folder),
    "range": fs.cat_file(second, 65_530, 65_540).hex(),
    "missing": failure_of(lambda: fs.info(first)),
    "stranger": failure_of(lambda: stranger.ls(folder)),
}
print(json.dumps(seen))
