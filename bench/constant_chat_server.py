"""A chat-completions server on the loopback that replies at once, and always alike."""

import functools
import json
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

REPLY = json.dumps({"choices": [{"message": {"content": "top"}}]}).encode()


class ConstantHandler(BaseHTTPRequestHandler):
    def do_POST(self) -> None:
        self.rfile.read(int(self.headers["Content-Length"]))
        self.send_response_only(200)
        self.send_header("Content-Length", str(len(REPLY)))
        self.end_headers()
        self.wfile.write(REPLY)


@functools.cache
def start_chat_server() -> str:
    """Returns the endpoint. The server runs until the process ends."""
    server = ThreadingHTTPServer(("127.0.0.1", 0), ConstantHandler)
    threading.Thread(target=server.serve_forever, daemon=True).start()
    return f"http://127.0.0.1:{server.server_port}/v1"
