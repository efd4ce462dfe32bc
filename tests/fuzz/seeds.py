"""Writes valid inputs for the fuzzers to start from: seeds.py DIRECTORY"""

import io
import json
import sys
import zipfile
from pathlib import Path

import numpy as np
import safetensors.torch
import torch


def safetensors_files():
    for kind in [torch.float32, torch.float16, torch.bfloat16, torch.int64, torch.float8_e5m2]:
        tensors = {"module.a": torch.ones(2, 3).to(kind), "module.b": torch.tensor(1.0)}
        contents = safetensors.torch.save(tensors, {"format": "pt"})
        end = 8 + int.from_bytes(contents[:8], "little")
        yield contents
        yield contents[8:end] + b"\n" + contents[end:]


def checkpoints():
    layer = torch.nn.Sequential(torch.nn.Linear(2, 2))
    views = {"a": torch.ones(3, 4).half().t()[1:], "b": torch.ones(1).expand(2), "n": 2**40}
    for content in [layer, layer.state_dict(), {"state_dict": views, "loss": [0.5, {1}]}]:
        for protocol in [2, 4]:
            buffer = io.BytesIO()
            torch.save(content, buffer, pickle_protocol=protocol)
            yield buffer.getvalue()
            yield zipfile.ZipFile(buffer).read("archive/data.pkl")


def arrays():
    for kind in ["<f4", ">f8", "<f2", "<i8", "|u1", "|b1"]:
        for order in "CF":
            buffer = io.BytesIO()
            np.save(buffer, np.ones((2, 3, 2), kind, order))
            yield buffer.getvalue()


def tables():
    texts = [
        'name,rt\n"a, ""b""",1.5\n\'=1,NA\n',
        "Title\r\n\r\nName;RT;\r\nx;1,5;\r\ny;1.234,5;\r\n",
        '"name" "rt"\n"1" a −1\n"2" b 1e3\n',
        "# name\trt\ntrue\t1,234\nnull\t1 234 567\n",
    ]
    for option in range(3):
        for text in texts:
            yield bytes([option]) + text.encode()
        yield bytes([option]) + texts[1].encode("utf-16")


def requests():
    names = ["scale", "pixels_per_degree", "distance_cm", "pixel_ratio"]
    names += ["window_width", "window_height"]
    response = {
        "position": 0,
        "rt_ms": 1,
        "interruptions": 0,
        "display": {"method": "card", **dict.fromkeys(names, 1)},
    }
    by_task = [
        {"frames": [3]},
        {"choice": 1},
        {"order": [0, 1, 2]},
        {"frames": [3, 4]},
        {"choice": 0},
        {"changes": [{"time_ms": 5, "percept": 1}, {"time_ms": 90, "percept": 0}]},
    ]
    key = "k" * 32
    calls = [
        (task, "POST", "/api/response", key, response | own) for task, own in enumerate(by_task)
    ]
    calls += [(0, "GET", path, key, {}) for path in ["/", "/experiment.json", "/api/session"]]
    calls += [(0, "POST", "/api/withdraw", key, {})]
    joining = {"consent": True, "participant": "p2", "screening": []}
    calls += [(0, "POST", "/api/session", "n" * 32, joining)]
    for method, name in [("GET", "progress"), ("POST", "delete"), ("POST", "new-key")]:
        calls += [(0, method, f"/api/experimenter/{name}", "secret", {"participant": "p1"})]
    for task, method, path, token, body in calls:
        lines = [chr(task), method, path, "localhost:80", "http://localhost:80", f"Bearer {token}"]
        yield "\n".join([*lines, json.dumps(body)]).encode()


SEEDS = {
    "safetensors": safetensors_files,
    "checkpoint": checkpoints,
    "npy": arrays,
    "table": tables,
    "request": requests,
}

if __name__ == "__main__":
    for name, make in SEEDS.items():
        directory = Path(sys.argv[1]) / name / "corpus"
        directory.mkdir(parents=True, exist_ok=True)
        for index, seed in enumerate(make()):
            (directory / f"seed-{index}").write_bytes(seed)
