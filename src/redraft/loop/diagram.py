"""A recipe's routing as a Mermaid flowchart, drawn from the tables that `next_steps` walks."""

from redraft.loop.flow import Flow
from redraft.loop.policy import END, START


def mermaid(flow: Flow) -> str:
    lines = ["flowchart TD"]
    for name, stage in flow.routing.items():
        for route in stage.routes:
            label = f"{route.label} ({route.stop})" if route.stop else route.label
            arrow = f'-->|"{label}"|' if label else "-->"
            lines.append(f"    {_node(name)} {arrow} {_node(route.to)}")
    return "\n".join(lines)


def _node(name: str) -> str:
    # A bare "end" is a keyword in Mermaid.
    return f"{name.upper()}(({name.title()}))" if name in (START, END) else name
