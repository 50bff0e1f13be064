"""A 300-word text revised twice, as Redraft sets llama.cpp up and on llama.cpp's defaults.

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

BRIEF = "Make this notice to our customers clear and warm. Keep its facts and its length."
TEXT = """\
From the first Sunday in March, the bakery on Mill Lane will be open seven days a week. This is \
something that a lot of you have been asking us about for a very long time, and we are now finally \
in a position to be able to do it. On Sundays the doors will open at eight and close at one.

The Sunday counter will be a bit smaller than the one you know from the rest of the week. There \
will be sourdough, rye, baguettes and the seeded tin loaf, as well as croissants and cinnamon \
buns. We will not be making sandwiches or celebration cakes on that day, because the people who \
make them need a day off too. Coffee and tea will be served as usual, and the tables in the yard \
will be put out whenever the weather allows.

It is also possible to order ahead. Orders that are placed by noon on Friday, either at the \
counter or by telephone, will be kept for you on the shelf by the door until closing time. You \
pay when you collect. Anything that has not been sold or collected by the end of the morning will \
be taken to the food bank on Station Road, as it is on every other day.

In order to make all of this work, we have taken on two more bakers, who have been training with \
us since the autumn. Our prices will stay the same, and loyalty cards can be stamped on Sundays \
just as they are on weekdays. Please note that the car park behind the library is closed on \
Sundays, so it is best to come on foot or by bicycle if you can. Thank you for your patience, and \
we look forward to seeing you."""


def defaults(params):
    params.cache_prompt = False
    if count := threads():
        params.cpuparams.n_threads = params.cpuparams_batch.n_threads = count


class Timed(EmbeddedModel):
    def __init__(self, engine):
        super().__init__("local:SmolLM3", engine)
        engine.tokens("Load the weights.")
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
    repository = sys.argv[1] if len(sys.argv) > 1 else "HuggingFaceTB/SmolLM3-3B"
    weights = HubModel(repository).fetch()
    print("Tuned")
    tuned = Timed(Engine(weights))
    limits = {"min_revisions": 2, "max_revisions": 2}
    redraft.improve(TEXT, brief=BRIEF, recipe="reflective", model=tuned, temperature=0, **limits)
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
