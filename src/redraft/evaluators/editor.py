"""How many rounds of polish a run gets. The notes that earn them come with the review."""

import re

from redraft.loop.evaluator import Evaluator
from redraft.loop.task import Task

# Until a Critic has read the brief, and said whether it asks for better writing.
_BETTER = re.compile(
    r"\b(?:better|improve|polish|edit|tighten|clear(?:er)?|livel\w+|engaging|punch\w+|flow)\b"
    r"|润色|改进|更好|通顺|流畅|生动|清楚|精炼",
    re.IGNORECASE,
)


class Editor(Evaluator):
    name = "editor"

    def prepare(self, task: Task) -> Task:
        if task.recipe.polish is not None:
            return task.but(polish=task.recipe.polish)
        is_wanted = task.original is None or _BETTER.search(task.brief)
        return task.but(polish=int(bool(is_wanted) and task.may_polish))
