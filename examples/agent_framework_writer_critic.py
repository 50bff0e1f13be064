"""The approval loop in Microsoft Agent Framework: Writer → Critic → (Writer again | Summary).

python examples/agent_framework_writer_critic.py "Explain tides to a child."
"""

import argparse
import asyncio
import sys

from redraft import RedraftError
from redraft.hosts.agent_framework import build_workflow


async def main() -> None:
    parser = argparse.ArgumentParser(description="Write with REDRAFT_MODEL, in Agent Framework.")
    parser.add_argument("brief")
    brief = parser.parse_args().brief

    workflow = build_workflow(recipe="writer-critic")
    events = await workflow.run(brief)
    (result,) = events.get_outputs()
    print(result.text)


if __name__ == "__main__":
    try:
        asyncio.run(main())
    except RedraftError as error:
        sys.exit(str(error))
