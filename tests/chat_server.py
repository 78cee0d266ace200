"""A scripted OpenAI-compatible chat server on loopback."""

import json
import threading
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from itertools import count

MODEL = "openai-api/loopback/scripted"
DROPPED = "the connection drops midway through the reply"
_ids = count()


def says(text, finish="stop", tokens=10):
    return {"message": {"content": text}, "finish_reason": finish, "tokens": tokens}


def calls(*arguments, name="calculator", text=None):
    """Each argument is Python for the calculator, or bytes to send as the raw arguments."""
    tool_calls = [
        {
            "id": f"call_{next(_ids)}",
            "type": "function",
            "function": {
                "name": name,
                "arguments": a.decode() if isinstance(a, bytes) else json.dumps({"code": a}),
            },
        }
        for a in arguments
    ]
    message = {"content": text, "tool_calls": tool_calls}
    return {"message": message, "finish_reason": "tool_calls", "tokens": 10}


def prompt_of(request):
    return next(m["content"] for m in request["messages"] if m["role"] == "user")


def tool_results(request):
    return [m["content"] for m in request["messages"] if m["role"] == "tool"]


class _Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        self.server.requests.append(request)
        turn = self.server.script(request)
        if turn == DROPPED:
            self.send_response(200)
            self.send_header("Content-Length", "500")
            self.end_headers()
            self.wfile.write(b'{"id": "chat", "choices": [{"mess')
            return
        if isinstance(turn, int):
            status, body = turn, {"error": {"message": "scripted failure"}}
        else:
            message = {"role": "assistant", **turn["message"]}
            tokens = turn["tokens"]
            status, body = (
                200,
                {
                    "id": "chat",
                    "object": "chat.completion",
                    "created": 0,
                    "model": self.server.served,
                    "choices": [
                        {"index": 0, "message": message, "finish_reason": turn["finish_reason"]}
                    ],
                    "usage": {
                        "prompt_tokens": 0,
                        "completion_tokens": tokens,
                        "total_tokens": tokens,
                    },
                },
            )
        encoded = json.dumps(body).encode()
        self.send_response(status)
        self.send_header("Content-Type", "application/json")
        self.send_header("Content-Length", str(len(encoded)))
        self.end_headers()
        self.wfile.write(encoded)

    def log_message(self, *_):
        pass


@contextmanager
def chat_server():
    """Set `script` to a function from a request to `says(...)`, `calls(...)` or a status."""
    with ThreadingHTTPServer(("127.0.0.1", 0), _Handler) as server:
        server.requests, server.url = [], f"http://127.0.0.1:{server.server_port}/v1"
        server.served, server.handle_error = "scripted", lambda *_: None
        threading.Thread(target=server.serve_forever, args=(0.02,), daemon=True).start()
        yield server
        server.shutdown()
