"""What the loop asks a host to do next. A step holds all that performing it needs."""

from typing import Annotated, Literal

from pydantic import Field

from redraft.frozen import Frozen
from redraft.loop.events import Answer, Planned, Ruled, Stopped
from redraft.loop.plan import Piece, Remedy
from redraft.loop.task import Question, Task
from redraft.messages import Language, Text, Worded
from redraft.requirements import Claim, Finding
from redraft.text.spans import Span


class Order(Worded):
    id: str  # "job#try": the same state always gives the same ids
    round: int = 0
    elapsed: float = 0.0  # the run's clock when the step was asked for
    language: Language = "en"  # in which its event is worded


class Call(Order):
    """A step that calls a model once."""

    task: Task
    role: str
    last_try: bool = False
    problem: Text = ""  # what was wrong with the last reply for this job
    room: int = 0  # how often this run's replies have run out of tokens before any answer
    variation: int = 0  # added to the seed, so that asking again does not give the same reply


class Evaluate(Call):
    """A call that an evaluator asks for, and whose reply it reads."""

    evaluator: str


class Ask(Evaluate):
    """Turn the brief into checks and yes/no questions, or have a small Critic list its points."""

    kind: Literal["ask"] = "ask"


class Outline(Call):
    kind: Literal["outline"] = "outline"
    sections: int


class PastDraft(Frozen):
    text: str
    findings: tuple[Finding, ...]


class Write(Call):
    kind: Literal["write"] = "write"
    index: int
    piece: Piece
    base: str  # the draft being changed or, for a section, the sections before it
    may_drop: bool
    so_far: str = ""  # a reply that was cut off, to be continued
    outline: tuple[str, ...] = ()
    strengths: tuple[str, ...] = ()
    setback: Text = ""  # why the last candidate was rejected
    history: tuple[PastDraft, ...] = ()
    edits: int = 1  # how many pieces the plan has
    also: dict[int, Piece] = Field(default_factory=dict)  # others to ask for in the same call


class Review(Evaluate):
    """Judge a whole draft."""

    kind: Literal["review"] = "review"
    text: str
    findings: tuple[Finding, ...]  # of the checks
    revisions_owed: int  # before an approval counts


class Examine(Evaluate):
    """Answer questions about one section of a draft."""

    kind: Literal["examine"] = "examine"
    text: str
    section: int
    sections: tuple[Span, ...]
    questions: tuple[Question, ...]
    claims: tuple[Claim, ...] = ()  # that are still open
    with_notes: bool = False
    before: str = ""  # the section that this one was made from, if the Critic has read it
    earlier: tuple[Answer, ...] = ()  # its answers then


class Compare(Call):
    kind: Literal["compare"] = "compare"
    best: str
    candidate: str
    candidate_first: bool


class Inspect(Order):
    """Repair a candidate in code, and have the evaluators that are code decide it."""

    kind: Literal["inspect"] = "inspect"
    task: Task
    text: str
    whole: bool
    repair: bool
    remedy: Remedy
    base: str  # the draft that it was made from
    asked: tuple[Finding, ...]  # what it was to mend
    may_drop: bool


class Decide(Order):
    """Record a decision, so that a later version of the rules cannot change it."""

    kind: Literal["decide"] = "decide"
    decision: Planned | Ruled


ModelStep = Ask | Outline | Write | Review | Examine | Compare
Step = Annotated[ModelStep | Inspect | Decide, Field(discriminator="kind")]


class Steps(Frozen):
    """These may run at once. Their events fold in this order, which is that of their ids."""

    stage: str
    steps: tuple[Step, ...]


class Wait(Frozen):
    """The run needs a person. Record `stopped`; a `Heard` event takes it on."""

    stopped: Stopped


class Done(Frozen):
    """The run is over. Record `stopped`, unless the state has it already."""

    stopped: Stopped
