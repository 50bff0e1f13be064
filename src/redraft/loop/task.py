"""Everything that a run is given. It is journalled whole, so a run resumes from its id alone."""

from pydantic import Field

from redraft.checks.check import Check
from redraft.frozen import Frozen
from redraft.loop.recipe import Recipe
from redraft.messages import Language

NOBODY = ""  # the role of a question that is listed, and never asked


class Source(Frozen):
    """Material that facts must come from."""

    name: str
    text: str
    pages: tuple[int, ...] = ()  # where each page of a PDF starts in the text


class Question(Frozen):
    """A requirement that code cannot decide. "Yes" means that it is met."""

    text: str
    quote: str = ""  # the words of the brief that it came from
    role: str = "critic"  # who is asked
    point: bool = False  # it asks whether the text says what `quote` does, and is answered by odds
    # Code took it for a point, so a "no" counts only once the Critic has listed it.
    presumed: bool = False
    # It stays unverified if the Critic passes it over or fails, and the run goes on.
    optional: bool = False


class Cast(Frozen):
    """Which model plays each role, and how it is reached. Never a key."""

    models: dict[str, str]  # by role; a Critic that is absent is not asked
    fallback: str | None = None
    base_url: str | None = None
    timeout: float | None = None
    window: int | None = None  # tokens of context in the smallest of the models
    steered: bool = False  # the Writer is an embedded model, which is held to a grammar
    weighing: tuple[str, ...] = ()  # the roles whose model gives odds in place of verdicts


class Sampling(Frozen):
    temperature: float | None = None
    max_tokens: int | None = None
    seed: int | None = None


class Budget(Frozen):
    tokens: int | None = None
    cost: float | None = None
    seconds: float | None = None


class Task(Frozen):
    brief: str
    language: Language
    recipe: Recipe
    cast: Cast
    checks: tuple[Check, ...] = ()
    questions: tuple[Question, ...] = ()
    derive_questions: bool = False  # the brief asks for more than its checks cover
    dropped: tuple[str, ...] = ()  # words of the brief that are to give no question
    withdrawn: tuple[str, ...] = ()  # words of the brief that a person has since overruled
    sources: tuple[Source, ...] = ()
    original: str | None = None  # draft 0, where a text is improved or a run is forked
    own_text: bool = False  # the original is a user's, so it is mended and never started afresh
    markup: str = ""  # the original's, if it is one that we do not parse: code then repairs nothing
    feedback: tuple[str, ...] = ()  # from a person, oldest first
    answered: int = 0  # how much of the feedback was given on earlier runs
    polish: int = 0  # rounds for an editor's notes
    review: bool = False  # wait for a person before finishing
    sampling: Sampling = Field(default_factory=Sampling)
    budget: Budget = Field(default_factory=Budget)
    forked_from: str | None = None

    @property
    def critics(self) -> list[str]:
        return [role for role in self.cast.models if role.startswith("critic")]

    @property
    def may_polish(self) -> bool:
        """Whether a polish pays, unasked. A small model's revisions often read worse."""
        is_small = self.cast.steered or self.cast.weighing
        return bool(self.critics and self.recipe.max_revisions and not is_small)

    def with_checks(self, checks: tuple[Check, ...]) -> "Task":
        """With a checklist that a person has changed."""
        kept = {check.id for check in checks}
        gone = (check.quote for check in self.checks if check.quote and check.id not in kept)
        return self.but(checks=checks, withdrawn=tuple(dict.fromkeys((*self.withdrawn, *gone))))

    @property
    def instructions(self) -> str:
        """All that people have asked for."""
        return "\n".join([self.brief, *self.feedback])

    @property
    def has_its_content(self) -> bool:
        """Whether the brief gives several points to make, and so is more than a topic."""
        return sum(bool(question.point and question.quote) for question in self.questions) > 1

    @property
    def material(self) -> str:
        """What people have given beside their instructions."""
        own = [self.original or ""] if self.own_text else []
        return "\n\n".join([*own, *(source.text for source in self.sources)])

    @property
    def known_facts(self) -> str | None:
        """Where figures and links may come from; None if the task is free to invent."""
        if not (self.sources or self.own_text):
            return None
        required = (wording for check in self.checks for wording in check.of)
        return "\n\n".join([self.instructions, self.material, *required])
