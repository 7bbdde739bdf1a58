"""A scripted OpenAI-compatible server on loopback, so that the real `openai` client is what gets tested."""

import json
import re
import threading
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer


@dataclass
class Raw:
    """A whole HTTP response."""

    status: int
    body: str
    headers: dict = field(default_factory=dict)


HANG, TRICKLE = object(), object()


def error(status, message, **headers):
    return Raw(status, json.dumps({"error": {"message": message}}), headers)


def calls(*pairs, content="", **more):
    """A message with tool calls, from (name, arguments) pairs."""
    made = [
        {
            "id": f"c{index}",
            "type": "function",
            "function": {"name": name, "arguments": given if isinstance(given, str) else json.dumps(given)},
        }
        for index, (name, given) in enumerate(pairs)
    ]
    return {"content": content, "tool_calls": made, **more}


def search(query, **more):
    return calls(("searchClassicChunks", {"query": query}), **more)


def claim(request, statement, quote, heading=""):
    return {"heading": heading, "statement": statement, "quotes": [{"n": request.number_of(quote), "text": quote}]}


def says(*claims, **more):
    """An answer or a repair, from (statement, quote) pairs."""
    return lambda request: {
        "claims": [claim(request, *parts) for parts in claims],
        "facts": [],
        "fit": "direct",
        **more,
    }


@dataclass
class Request:
    body: dict
    headers: dict

    @property
    def stage(self):
        from ragcore.agent.chat_model import prompts

        stages = {prompts.PLAN: "plan", prompts.SUPPORT: "support", prompts.REPAIR: "repair"}
        return stages.get(self.body["messages"][0]["content"], "answer")

    @property
    def text(self):
        return "\n".join(message["content"] for message in self.body["messages"][1:])

    @property
    def passages(self):
        passages = {}
        for number, text in re.findall(r"(?m)^\[(\d+)\] .*?: (.*)$", self.text):
            passages[int(number)] = passages.get(int(number), "") + text
        return passages

    def number_of(self, words):
        """That of the passage that holds the words, or else of the first."""
        return next((number for number, text in self.passages.items() if words in text), next(iter(self.passages)))


def cooperates(request):
    """Answers from the first passage that it is shown."""
    if not request.passages:
        return {"claims": []}
    text = next(iter(request.passages.values()))
    return says(("书中是这样说的。", text.lstrip("…")[:12]))(request)


def _support(request):
    count = len(re.findall(r"(?m)^解说\d+", request.text))
    return {"verdicts": [{"n": n, "reason": "", "support": "full"} for n in range(1, count + 1)]}


class ScriptedServer(ThreadingHTTPServer):
    """Plays a cooperative model, except in the stages given to `script`.

    A reply is text, a JSON value, a message, a Raw response, HANG or TRICKLE; or a function of the request that
    gives one; or a list of these for successive requests, whose last repeats.
    """

    request_queue_size = 32

    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.url = f"http://127.0.0.1:{self.server_port}/v1"
        self.requests = []
        # A function of the request that may return a response in place of the script's, as a provider's rules do.
        self.refuse = lambda request: None
        self.prefix = ""
        self.closing = threading.Event()
        self.replies = {
            "plan": "够了",
            "answer": cooperates,
            "support": _support,
            "repair": {"claims": []},
        }

    def __enter__(self):
        threading.Thread(target=self.serve_forever, args=(0.01,), daemon=True).start()
        return self

    def __exit__(self, *_):
        self.closing.set()
        self.shutdown()
        self.server_close()

    def script(self, everything=None, **stages):
        self.replies |= (dict.fromkeys(self.replies, everything) if everything is not None else {}) | stages

    @property
    def stages(self):
        return [request.stage for request in self.requests]

    def respond(self, request):
        self.requests.append(request)
        reply = self.refuse(request) or self.replies[request.stage]
        if isinstance(reply, list):
            reply = reply.pop(0) if len(reply) > 1 else reply[0]
        reply = reply(request) if callable(reply) else reply
        if isinstance(reply, Raw) or reply in (HANG, TRICKLE):
            return reply
        if not isinstance(reply, dict) or "content" not in reply:
            reply = {"content": reply if isinstance(reply, str) else json.dumps(reply, ensure_ascii=False)}
        message = reply | {"role": "assistant", "content": self.prefix + reply["content"]}
        choice = {"index": 0, "message": message, "finish_reason": message.pop("finish_reason", "stop")}
        return Raw(200, json.dumps({"choices": [choice], "usage": {"prompt_tokens": 100, "completion_tokens": 10}}))


class _Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        body = json.loads(self.rfile.read(int(self.headers["content-length"])))
        response = self.server.respond(Request(body, {name.lower(): value for name, value in self.headers.items()}))
        try:
            self._send(response)
        except OSError:
            return

    def _send(self, response):
        if response is HANG:
            self.server.closing.wait()
            return
        self.send_response(getattr(response, "status", 200))
        for name, value in {"content-type": "application/json", **getattr(response, "headers", {})}.items():
            self.send_header(name.replace("_", "-"), value)
        self.end_headers()
        while response is TRICKLE and not self.server.closing.wait(0.05):
            self.wfile.write(b"\n")
        self.wfile.write(getattr(response, "body", "").encode())

    def log_message(self, *_):
        pass
