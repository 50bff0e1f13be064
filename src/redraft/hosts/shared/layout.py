"""A recipe's stages as the nodes and edges of a framework's graph, read from the policy's tables.

No rule is evaluated here. `next_steps` names the stage that has work, and the run takes the edge
that leads there. A node on the way that has no work passes the run on.
"""

from collections import deque
from dataclasses import dataclass

from redraft.loop.flow import Flow
from redraft.loop.policy import END, START

# A failure is raised where it happens, so that the framework resumes there. It needs no edge.
_FAILURES = ("model_failed", "critic_failed")


@dataclass(frozen=True)
class Layout:
    first: str
    last: str  # where the run ends, or waits for a person
    edges: dict[str, tuple[str, ...]]  # by the node that they leave

    @classmethod
    def of(cls, flow: Flow, *, last: str, review: bool) -> "Layout":
        edges = {
            name: tuple(
                dict.fromkeys(
                    last if route.to == END else route.to
                    for route in stage.routes
                    if route.stop not in _FAILURES
                )
            )
            for name, stage in flow.routing.items()
        }
        (first,) = edges.pop(START)
        # A person's edit is judged like any draft, and their feedback goes to whoever revises.
        onward = (*edges["writer"], "reviser" if "reviser" in edges else "writer")
        return cls(first, last, edges | {last: onward if review else ()})

    def towards(self, here: str, stage: str | None) -> str:
        """The next node on the shortest way to `stage` or, without one, to the last node."""
        ways = deque((node, node) for node in self.edges[here])
        seen = set()
        while ways:
            step, node = ways.popleft()
            if node == (stage or self.last):
                return step
            if node not in seen:
                seen.add(node)
                ways.extend((step, further) for further in self.edges[node])
        raise AssertionError(f"the policy's tables have no way from {here} to {stage}")
