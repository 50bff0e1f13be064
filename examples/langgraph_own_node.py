"""A node of your own, and then the loop as a subgraph: add_audience → write.

python examples/langgraph_own_node.py "Explain tides."
"""

import argparse
import sys

from langgraph.graph import END, START, StateGraph

from redraft import RedraftError
from redraft.hosts.langgraph import WritingState, build_graph


class State(WritingState):
    audience: str


def add_audience(state: State) -> WritingState:
    """Retrieval, an outline or a house style would go here just as well."""
    return {"topic": f"{state['topic']}\n\nThe readers are {state['audience']}."}


def main() -> None:
    parser = argparse.ArgumentParser(description="Write with REDRAFT_MODEL, for an audience.")
    parser.add_argument("brief")
    parser.add_argument("--audience", default="new to the subject")
    arguments = parser.parse_args()
    if not arguments.brief.strip():
        parser.error("The brief is empty. Say what to write.")

    graph = StateGraph(State)
    graph.add_node("add_audience", add_audience)
    graph.add_node("write", build_graph(recipe="reflective"))
    graph.add_edge(START, "add_audience")
    graph.add_edge("add_audience", "write")
    graph.add_edge("write", END)

    state = graph.compile().invoke({"topic": arguments.brief, "audience": arguments.audience})
    print(state["final_article"])


if __name__ == "__main__":
    try:
        main()
    except RedraftError as error:
        sys.exit(str(error))
