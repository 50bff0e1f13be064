"""A whole run with two revisions, as Redraft sets llama.cpp up and on llama.cpp's defaults.

    python benchmarks/embedded_speed.py [REPOSITORY]

Both sides get the same requests, at temperature 0: those of the tuned run are recorded and sent
again, so that a different word early on cannot give one side a shorter text to work on. The
defaults keep the same context and threads, and their prompts are uncached. Loading is not timed.
"""

import asyncio
import sys
from time import perf_counter

import redraft
from redraft.models.embedded.engine import Engine
from redraft.models.embedded.model import EmbeddedModel
from redraft.models.embedded.store import HubModel
from redraft.models.embedded.tuning import threads

BRIEF = "Write a short note that tells customers our bakery now opens on Sundays."


def defaults(params):
    params.cache_prompt = False
    if count := threads():
        params.cpuparams.n_threads = params.cpuparams_batch.n_threads = count


class Timed(EmbeddedModel):
    def __init__(self, engine):
        super().__init__("local:timed", engine)
        engine.pieces("Load the weights.")
        self.requests, self.seconds, self.written = [], 0.0, 0

    async def complete(self, request, sink):
        began = perf_counter()
        reply = await super().complete(request, sink)
        took, usage = perf_counter() - began, reply.usage
        print(f"  {request.role}: {usage.input_tokens} in, {usage.output_tokens} out, {took:.1f} s")
        self.requests.append(request)
        self.seconds += took
        self.written += usage.output_tokens
        return reply


class Nowhere:
    def write(self, text):
        pass


def main():
    repository = sys.argv[1] if len(sys.argv) > 1 else "HuggingFaceTB/SmolLM2-1.7B-Instruct"
    weights = HubModel(repository).fetch(lambda *_: None)
    print("Tuned")
    tuned = Timed(Engine(weights))
    limits = {"min_revisions": 2, "max_revisions": 2}
    redraft.write(BRIEF, recipe="reflective", model=tuned, temperature=0, **limits)
    print("Defaults")
    plain = Timed(Engine(weights, defaults))
    for request in tuned.requests:
        asyncio.run(plain.complete(request, Nowhere()))
    for name, side in (("Tuned", tuned), ("Defaults", plain)):
        print(f"{name}: {side.seconds:.1f} s, {side.written} tokens written")
    print(f"{plain.seconds / tuned.seconds:.2f} times as fast (target 1.5)")
    return plain.seconds < 1.5 * tuned.seconds


if __name__ == "__main__":
    sys.exit(main())
