"""The scored loop in LangGraph: writer → critic → (reviser → critic)* → finalize.

python examples/langgraph_reflective.py "Explain tides to a child."
"""

import argparse
import sys

from redraft import RedraftError
from redraft.hosts.langgraph import build_graph


def main() -> None:
    parser = argparse.ArgumentParser(description="Write with REDRAFT_MODEL, in LangGraph.")
    parser.add_argument("brief")
    brief = parser.parse_args().brief

    graph = build_graph(recipe="reflective")
    state = graph.invoke({"topic": brief})
    print(state["final_article"])


if __name__ == "__main__":
    try:
        main()
    except RedraftError as error:
        sys.exit(str(error))
