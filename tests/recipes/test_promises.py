"""The loop's promises, over random sequences of replies. These drive it as any host would."""

import asyncio
import random
from itertools import pairwise

from hypothesis import given, settings
from hypothesis import strategies as st
from pydantic import TypeAdapter

import redraft
from redraft.api.models import open_models
from redraft.api.tasks import Setup, started
from redraft.loop import report
from redraft.loop.events import Event, Heard, Resumed
from redraft.loop.policy import next_steps
from redraft.loop.state import apply, fold
from redraft.loop.steps import Step, Steps, Wait
from redraft.runs.perform import perform

EVENTS, STEPS = TypeAdapter(Event), TypeAdapter(Step)
CUT = "Tea was first found by"
NOT_DRAFTS = ["", "Looks good.", "I'm sorry, but I can't help with that.", redraft.CutOff(CUT)]
WORDS = ["tea", "is", "a", "calm", "green", "drink", "perfect", "for", "rain", "and", "books"]

options = st.fixed_dictionaries(
    {
        "recipe": st.sampled_from(["verified", "reflective", "writer-critic"]),
        "max_revisions": st.integers(0, 5),
    },
    optional={
        "min_revisions": st.integers(0, 3),
        "max_words": st.integers(4, 25),
        "ban": st.just(["perfect"]),
        "require": st.just(["rain"]),
        "budget_tokens": st.integers(1, 3000),
        "critic_model": st.just("none"),
        "review": st.just(True),
    },
)


def erratic_model(seed):
    chance = random.Random(seed)

    def reply(request):
        if chance.random() < 0.03:
            return redraft.ModelError("It is down.")
        if chance.random() < 0.2:
            return chance.choice(NOT_DRAFTS)
        if request.role != "critic":
            sentences = (
                chance.sample(WORDS, chance.randint(2, 9)) for _ in range(chance.randint(1, 3))
            )
            return " ".join(" ".join(words).capitalize() + "." for words in sentences)
        answer = {
            "quote": chance.choice(["", "tea", "absent"]),
            "answer": chance.choice(["yes", "no"]),
        }
        return {
            "score": chance.choice([*range(1, 11), 85, "NaN"]),
            "approved": chance.choice([True, False, "maybe"]),
            "questions": [{"quote": "tea", "question": "Is it about tea?"}],
            "q1": answer,
            "better": chance.choice("AB"),
        }

    return redraft.ScriptedModel(reply)


async def hosted(given_options, seed, text):
    model, chance = erratic_model(seed), random.Random(seed)
    given_options = given_options | {"model": model}
    task = Setup.of(given_options).task("Write about tea.", text)
    models = open_models(task.recipe, given_options)
    events = [started(task, models)]
    state, performed, answers_left = fold(events), [], 2
    while True:
        todo = next_steps(state)
        assert todo == next_steps(state)
        if isinstance(todo, Steps):
            assert all(STEPS.validate_json(s.model_dump_json()) == s for s in todo.steps)
            performed += [step.id for step in todo.steps]
            assert len(performed) == len(set(performed)) < 500
            new = [await perform(step, models.by_role, lambda _: None) for step in todo.steps]
        elif not state.stopped:
            new = [todo.stopped]
        elif isinstance(todo, Wait) and answers_left:
            answers_left -= 1
            action = chance.choice(["accept", "feedback", "edit"])
            new = [
                Heard(action=action, text="Tea suits rain."),
                Resumed(cast=models.cast, budget=task.budget),
            ]
        else:
            return model, events, state
        for event in new:
            events.append(event)
            state = apply(state, event)


@settings(max_examples=400)
@given(options, st.integers(0, 2**32), st.sampled_from([None, "Tea is perfect for books."]))
def test_the_promises_hold(given_options, seed, text):
    model, events, state = asyncio.run(hosted(given_options, seed, text))
    result, recipe = report.result("run", state), state.task.recipe
    spoke = sum(isinstance(event, Heard) for event in events)

    # The journal alone gives the same result.
    stored = [EVENTS.validate_json(event.model_dump_json()) for event in events]
    assert report.result("run", fold(stored)) == result

    # Bounded, and every call is counted.
    assert state.revisions() <= recipe.max_revisions + spoke * max(1, recipe.max_revisions)
    assert result.usage.calls == len(model.requests) - sum(e.kind == "failed" for e in events)
    if limit := given_options.get("budget_tokens"):
        assert sum([event.usage.tokens for event in events if event.usage][:-1]) < limit

    # Honest.
    assert result.passed or result.stop_reason != "passed"
    if result.passed:
        best = result.drafts[result.best]
        rules = {k: v for k, v in given_options.items() if k in ("max_words", "ban", "require")}
        assert redraft.check(result.text, **rules).passed
        assert all(r.met is not False for r in result.requirements)
        if "critic_model" not in given_options:
            assert all(r.met for r in result.requirements)
            assert spoke or state.revisions() >= recipe.min_revisions
            assert recipe.flow != "reflective" or best.score >= 8
            assert recipe.flow != "writer-critic" or best.approved

    # Never worse.
    assert (result.best is None) == (not result.drafts)
    assert all(draft.text not in [*NOT_DRAFTS, CUT] for draft in result.drafts[1:])
    if result.drafts and not spoke:
        assert_never_worse(result, state)


def assert_never_worse(result, state):
    flow, best = state.task.recipe.flow, result.drafts[result.best]
    if flow != "writer-critic":
        assert result.text == best.text
    if (
        flow == "reflective"
        and not state.task.checks
        and best.score
        and result.drafts[0].text != CUT
    ):
        whole = [r for r in report.drafted(state) if r.review and not r.checked.outcomes]
        assert all(round_.review.score <= best.score for round_ in whole)
    if flow == "verified":
        met = [
            {
                r.description
                for r in redraft.check(draft.text, checks=state.task.checks).requirements
                if r.met
            }
            for draft in result.drafts
            if draft.kept
        ]
        assert all(earlier <= later for earlier, later in pairwise(met))
