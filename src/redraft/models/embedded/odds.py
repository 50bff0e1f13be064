"""How likely the model finds "yes" against "no", read from its first token."""

import math
import threading
from typing import Any

from redraft.loop.usage import Usage
from redraft.models.embedded.engine import Engine, failure
from redraft.models.protocol import Reply, Request

_YES, _NO = {"yes", "是"}, {"no", "否", "不", "不是", "没有"}
_CANDIDATES = 20
_UNSEEN = 1e-9  # the chance of an answer that is not among the candidates


def weigh(engine: Engine, request: Request, cancelled: threading.Event) -> Reply:
    """Prompts that follow each other share their opening, which is read only once."""
    odds, read = [], 0
    for messages in request.probes:
        if cancelled.is_set():
            break
        chunks: list[dict[str, Any]] = []
        body = {"prompt": [engine.prompt(messages)], "n_predict": 1, "logprobs": _CANDIDATES}
        engine.complete(body, chunks.append)
        if error := chunks[-1].get("error"):
            raise failure(error)
        candidates = chunks[-1]["choices"][0]["logprobs"]["content"][0]["top_logprobs"]
        odds.append(math.log(_chance(candidates, _YES) / _chance(candidates, _NO)))
        read += chunks[-1]["timings"]["prompt_n"]
    usage = Usage(calls=1, input_tokens=read, output_tokens=len(odds))
    return Reply(" ".join(f"{each:.3f}" for each in odds), "stop", usage)


def _chance(candidates: list[dict[str, Any]], answers: set[str]) -> float:
    among = (each for each in candidates if each["token"].strip().lower() in answers)
    return _UNSEEN + sum(math.exp(each["logprob"]) for each in among)
