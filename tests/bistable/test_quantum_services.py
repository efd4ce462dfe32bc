"""The clients, against stand-ins on this machine. No test names a real service's address."""

import json
import random
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from itertools import pairwise
from pathlib import Path
from urllib.parse import parse_qsl, urlsplit

import pytest

KEY = "s3cret-k3y-0123456789"


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        service = self.server
        query = dict(parse_qsl(urlsplit(self.path).query))
        service.requests.append((time.monotonic(), query, self.headers.get("x-api-key")))
        scripted = service.script.pop(0) if service.script else None
        status, body, headers = scripted or (200, service.fresh_reply(query), {})
        body = (body if isinstance(body, str) else json.dumps(body)).encode()
        self.send_response(status)
        for name, value in {"Content-Length": len(body), **headers}.items():
            self.send_header(name, str(value))
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, *_):
        pass


class Service(ThreadingHTTPServer):
    """Gives the replies in `script` first (None is a good one), and good ones after that."""

    def __init__(self, trompe, directory):
        super().__init__(("127.0.0.1", 0), Handler)
        self.trompe, self.directory = trompe, directory
        self.requests, self.script, self.sent = [], [], b""
        self.random = random.Random(1)
        self.address = f"http://127.0.0.1:{self.server_port}/"

    def fresh_reply(self, query):
        length = int(query["length"])
        if query.get("format") == "HEX":
            self.sent += (drawn := self.random.randbytes(length))
            return {"length": length, "qrn": drawn.hex().upper()}
        items = [self.random.randbytes(2 * int(query["size"])) for _ in range(length)]
        self.sent += b"".join(items)
        return anu_reply([item.hex() for item in items])

    def run(self, source, runs, *options, status=0, key=KEY):
        environment = {
            "TROMPE_ANU_URL": self.address,
            "TROMPE_LFD_URL": self.address,
            "TROMPE_ANU_KEY": key,
            "XDG_CACHE_HOME": str(self.directory / "cache"),
            "no_proxy": "127.0.0.1",
        }
        command = ["bistable", "network", "--json", "--runs", runs, "--random", source, *options]
        result = self.trompe(*command, env=environment, status=status)
        assert KEY not in result.stdout + result.stderr
        return result.stderr if status else json.loads(result.stdout)

    def gaps(self):
        return [later[0] - earlier[0] for earlier, later in pairwise(self.requests)]


def anu_reply(items):
    return {"success": True, "type": "hex16", "length": str(len(items)), "data": items}


def used_bytes(result):
    return Path(result["saved_bytes"]).read_bytes()


@pytest.fixture
def service(trompe, tmp_path):
    with Service(trompe, tmp_path) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        yield server
        server.shutdown()


def test_anu_is_asked_seldom_and_its_bytes_replay(service, tmp_path):
    result = service.run("anu", 14, "--out", tmp_path / "out")
    asked = ({"length": "1024", "type": "hex16", "size": "10"}, KEY)
    assert [request[1:] for request in service.requests] == [asked, asked]
    assert min(service.gaps()) > 0.95
    (copy,) = (tmp_path / "out/random").iterdir()
    assert used_bytes(result) == copy.read_bytes() == service.sent[: 14 * 2840]
    assert service.run(f"file:{copy}", 14)["p0"] == result["p0"]
    files = [path for path in tmp_path.rglob("*") if path.is_file()]
    assert not any(KEY.encode() in path.read_bytes() for path in files)


def test_lfd_is_asked_for_what_is_needed_and_gets_no_key(service):
    result = service.run("lfd", 25)
    assert [request[1:] for request in service.requests] == [
        ({"length": "65536", "format": "HEX"}, None),
        ({"length": "5464", "format": "HEX"}, None),
    ]
    assert used_bytes(result) == service.sent


def test_spare_bytes_serve_later_commands_and_none_serves_two(service):
    with ThreadPoolExecutor() as pool:
        results = list(pool.map(lambda _: service.run("anu", 2), range(3)))
    assert len(service.requests) == 1
    chunks = {service.sent[index * 5680 : (index + 1) * 5680] for index in range(3)}
    assert set(map(used_bytes, results)) == chunks


def test_a_failure_wastes_nothing(service):
    service.script = [None, (403, {"message": f"Forbidden: {KEY}"}, {})]
    message = service.run("anu", 10, status=1)
    assert "gave 20480 of the 28400 bytes needed" in message and "rejected the key" in message
    assert used_bytes(service.run("anu", 10)) == service.sent[:28400]
    assert len(service.requests) == 3 and min(service.gaps()) > 0.95


def test_transient_errors_are_retried(service):
    service.script = [(200, "{", {"Content-Length": 99}), (503, "", {"Retry-After": 1})]
    assert used_bytes(service.run("lfd", 1)) == service.sent
    assert len(service.requests) == 3


def test_retries_are_bounded(service):
    service.script = [(429, {"message": "Limit Exceeded"}, {"Retry-After": 0})] * 9
    assert "quota" in service.run("anu", 1, status=1)
    assert len(service.requests) == 4 and min(service.gaps()) > 0.95


@pytest.mark.parametrize(
    ("source", "reply", "cause"),
    [
        ("anu", (200, f"<html>{KEY}</html>", {}), "not JSON"),
        ("anu", (200, {"success": False, "message": KEY}, {}), "success"),
        ("anu", (200, {"success": True}, {}), "'data'"),
        ("anu", (200, anu_reply(list(range(1024))), {}), "40 hexadecimal digits"),
        ("anu", (200, anu_reply(["ab12" * 10] * 1000), {}), "40000 hexadecimal digits"),
        ("anu", (200, anu_reply(["zz12" * 10] * 1024), {}), "not hexadecimal"),
        ("anu", (200, anu_reply(["0000" * 10] * 1024), {}), "one repeated byte"),
        ("anu", (302, "", {"Location": f"/{KEY}"}), "status 302"),
        ("anu", (429, "", {"Retry-After": 86400}), "quota"),
        ("lfd", (200, [1, 2], {}), "'qrn'"),
        ("lfd", (200, {"length": 2840, "qrn": "abc"}, {}), "3 hexadecimal digits"),
        ("lfd", (404, "", {}), "status 404"),
    ],
)
def test_a_broken_reply_is_an_error_and_is_not_kept(service, source, reply, cause):
    service.script = [reply]
    message = service.run(source, 1, status=1)
    assert "gave 0 of the 2840 bytes needed" in message and cause in message
    assert len(service.requests) == 1
    assert all(path.stat().st_size == 0 for path in service.directory.rglob("*.bin"))


def test_a_repeated_reply_is_rejected(service):
    service.script = [(200, service.fresh_reply({"length": 2840, "format": "HEX"}), {})] * 2
    service.run("lfd", 1)
    assert "same bytes twice" in service.run("lfd", 1, status=1)


@pytest.mark.parametrize("key", ["", f"{KEY}\r\nX-Other: 1"])
def test_a_missing_or_malformed_key_is_rejected_before_any_request(service, key):
    assert "TROMPE_ANU_KEY" in service.run("anu", 1, status=2, key=key)
    assert service.requests == []


def test_nothing_is_fetched_for_a_command_that_cannot_run(service):
    service.run("anu", 1, "--freeze", 9, status=2)
    assert "at most" in service.run("anu", 1_000_000, status=2)
    assert service.requests == []
