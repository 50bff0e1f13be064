"""A scripted server with one model for each role, named after it."""

import json
from itertools import chain, repeat

from support.chat_server import ChatServer

ROLES = ("critic", "reviser", "summary")


class FakeServer(ChatServer):
    """A role's script is a function of the prompt, or a list whose last reply repeats."""

    def __init__(self, **scripts):
        super().__init__(self._reply)
        self._scripts = {
            role: script if callable(script) else _in_turn(script)
            for role, script in scripts.items()
        }
        self.options = {"model": "openai:writer", "base_url": self.url}
        self.options |= {f"{role}_model": f"openai:{role}" for role in ROLES if role in scripts}
        self.options.setdefault("critic_model", "none")
        self.flags = [f"--{name.replace('_', '-')}={value}" for name, value in self.options.items()]

    @property
    def roles(self):
        return [request["model"] for request in self.requests]

    def prompts(self, role):
        return [prompt_of(request) for request in self.requests if request["model"] == role]

    def _reply(self, request):
        reply = self._scripts[request["model"]](prompt_of(request))
        return json.dumps(reply) if isinstance(reply, dict) else reply


def prompt_of(request):
    return "\n".join(message["content"] for message in request["messages"])


def _in_turn(replies):
    turns = chain(replies, repeat(replies[-1]))
    return lambda _: next(turns)


def score(value, *weaknesses):
    return {"strengths": [], "weaknesses": list(weaknesses), "suggestions": [], "score": value}


def verdict(approved, feedback="Be plainer."):
    return {"approved": approved, "feedback": feedback}


def questions(*pairs):
    return {"questions": [{"quote": quote, "question": question} for quote, question in pairs]}


def answers(*given):
    """Each answer is "yes", or a (quote, fix) pair for a "no"."""
    return {
        f"q{number}": {"quote": "", "answer": "yes", "fix": ""}
        if each == "yes"
        else {"quote": each[0], "answer": "no", "fix": each[1]}
        for number, each in enumerate(given, start=1)
    }


def between(tag, prompt):
    return prompt.partition(f"<{tag}>\n")[2].partition(f"\n</{tag}>")[0]
