"""A flow is the parts that a recipe is composed of. Nothing else looks at a recipe's name.

A run stores its recipe as data, which names the flow. `redraft.recipes` declares the built-in ones.
"""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING

from redraft.checks.check import Check
from redraft.errors import InputError
from redraft.loop.evaluator import CodeEvaluator, Evaluator, ModelEvaluator
from redraft.loop.recipe import Recipe

if TYPE_CHECKING:
    from redraft.loop.policy import Stage
    from redraft.loop.remedies import Remedies
    from redraft.loop.selection import Selection

FLOWS: dict[str, "Flow"] = {}


@dataclass(frozen=True, kw_only=True)
class Flow:
    name: str
    routing: Mapping[str, "Stage"]  # the order of the stages, the stop rules and the finish
    evaluators: tuple[Evaluator, ...]
    selection: "Selection"
    remedies: "Remedies"
    max_revisions: int
    min_revisions: int = 0
    # Of the checks that a brief states, given the text that a length may be relative to.
    reader: Callable[[str, str | None], tuple[Check, ...]] | None = None

    @property
    def recipe(self) -> Recipe:
        """The flow with its usual settings, which a recipe file and the options may change."""
        limits = {"max_revisions": self.max_revisions, "min_revisions": self.min_revisions}
        return Recipe(name=self.name, flow=self.name, **limits)

    @property
    def roles(self) -> list[str]:
        return [role for role in ("writer", "reviser", "summary", "critic") if role in self.routing]

    @property
    def critic_is_optional(self) -> bool:
        return all(evaluator.optional for evaluator in self.by_model)

    @cached_property
    def by_code(self) -> list[CodeEvaluator]:
        return [each for each in self.evaluators if isinstance(each, CodeEvaluator)]

    @cached_property
    def by_model(self) -> list[ModelEvaluator]:
        return [each for each in self.evaluators if isinstance(each, ModelEvaluator)]

    def checks_in(self, brief: str, original: str | None = None) -> tuple[Check, ...]:
        return self.reader(brief, original) if self.reader else ()


def declare(flow: Flow) -> Flow:
    """Make the flow a recipe that can be named, and that recipe files can extend."""
    FLOWS[flow.name] = flow
    return flow


def flow_of(recipe: Recipe) -> Flow:
    if recipe.flow not in FLOWS:
        raise InputError(
            f"This run follows the recipe {recipe.flow!r}, which is not declared here. "
            "Open it from the program that declares it."
        )
    return FLOWS[recipe.flow]
