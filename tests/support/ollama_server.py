"""A stand-in for Ollama on loopback, for which every word is a token.

Like the real program, it cuts a prompt that does not fit unless it is told not to.
"""

import json
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer


class OllamaServer(ThreadingHTTPServer):
    def __init__(self, *, native=True, signed=True, old=False, context=4096, limit=32_768):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.url = f"http://127.0.0.1:{self.server_port}/v1"
        self.native = native  # false for a proxy that passes on /v1 alone
        self.signed = signed  # false for one that also drops the fingerprint
        self.old = old  # it ignores `truncate`, and cuts to the whole context, not to half
        self.context, self.limit = context, limit
        self.memory = limit  # the largest context that can be loaded
        self.reply = "Tea is old."
        self.blocked = ()  # paths
        self.chats = []
        self.loads = []  # the size of the context, each time that the model was loaded

    def __enter__(self):
        threading.Thread(target=self.serve_forever, args=(0.01,), daemon=True).start()
        return self

    def __exit__(self, *_):
        self.shutdown()
        self.server_close()

    def answer(self, path, body):
        if path in self.blocked or (path.startswith("/api") and not self.native):
            return 404, "404 page not found"
        if path == "/api/version":
            return 200, {"version": "0.24.0"}
        if path == "/api/show":
            facts = {"general.architecture": "llama", "llama.context_length": self.limit}
            return 200, {"model_info": facts}
        if path == "/api/ps":
            loaded = [{"name": "test:latest", "context_length": size} for size in self.loads[-1:]]
            return 200, {"models": loaded}
        return self._chat(body, native=path == "/api/chat")

    def _chat(self, body, *, native):
        self.chats.append(body)
        context = body["options"]["num_ctx"] if native else self.context
        if context > self.memory:
            return 500, {"error": "model requires more system memory than is available"}
        if self.loads[-1:] != [context]:
            self.loads.append(context)
        read = sum(len(message["content"].split()) for message in body["messages"])
        if read > context:
            if body.get("truncate") is False and not self.old:
                return 400, {"error": "the input length exceeds the context length"}
            read = context if self.old else context // 2 + 2
        message, written = {"content": self.reply}, len(self.reply.split())
        if native:
            end = {"done": True, "prompt_eval_count": read, "eval_count": written}
            lines = [{"message": {"thinking": "Hmm."}}, {"message": message}, end]
            return 200, "\n".join(json.dumps(line, ensure_ascii=False) for line in lines)
        return 200, {
            "system_fingerprint": "fp_ollama" if self.signed else None,
            "choices": [{"message": message, "finish_reason": "stop"}],
            "usage": {"prompt_tokens": read, "completion_tokens": written},
        }


class _Handler(BaseHTTPRequestHandler):
    def log_message(self, *_):
        """Tests are quiet."""

    def do_POST(self):
        sent = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        status, answer = self.server.answer(self.path, json.loads(sent or "{}"))
        self.send_response(status)
        self.end_headers()
        self.wfile.write((answer if isinstance(answer, str) else json.dumps(answer)).encode())

    def do_GET(self):
        self.do_POST()
