"""The built-in recipes. Each is one declaration of its parts."""

from redraft.brief import read_brief
from redraft.evaluators.checks import Checks
from redraft.evaluators.claims import Claims
from redraft.evaluators.editor import Editor
from redraft.evaluators.fidelity import Fidelity, GivenFacts, SourcedFigures
from redraft.evaluators.junk import Junk
from redraft.evaluators.questions import Questions
from redraft.evaluators.review import Approval, Score
from redraft.loop import policy
from redraft.loop.flow import FLOWS, Flow, declare, flow_of
from redraft.loop.plan import REVISIONS
from redraft.loop.remedies import CheapestFirst, Rewrites
from redraft.loop.selection import HighestScore, Latest, Ratchet

__all__ = ["FLOWS", "REFLECTIVE", "VERIFIED", "WRITER_CRITIC", "flow_of"]

VERIFIED = declare(
    Flow(
        name="verified",
        reader=read_brief,
        routing=policy.CHECKS_THEN_CRITIC,
        evaluators=(
            Checks(),
            Junk(),
            GivenFacts(),
            SourcedFigures(),
            Fidelity(*REVISIONS, "editing"),
            Editor(),
            Questions(),
            Claims(),
        ),
        selection=Ratchet(),
        remedies=CheapestFirst(),
        max_revisions=4,
    )
)
REFLECTIVE = declare(
    Flow(
        name="reflective",
        routing=policy.REVIEW_AND_REVISE,
        evaluators=(Checks(), Score()),
        selection=HighestScore(),
        remedies=Rewrites(),
        max_revisions=3,
    )
)
WRITER_CRITIC = declare(
    Flow(
        name="writer-critic",
        routing=policy.APPROVE_THEN_POLISH,
        evaluators=(Checks(), Fidelity("polish"), Approval()),
        selection=Latest(),
        remedies=Rewrites(),
        max_revisions=2,
        min_revisions=2,
    )
)
