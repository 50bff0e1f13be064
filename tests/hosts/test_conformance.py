"""The same replies give the same run, whichever host drives the loop."""

import asyncio
import random
from functools import cache, partial
from typing import NamedTuple

import pytest
from hypothesis import Phase, given, settings
from hypothesis import strategies as st
from langgraph.checkpoint.memory import InMemorySaver
from langgraph.types import Command
from support.chat_server import Fail
from support.fake_server import FakeServer, answers, between, questions, score, verdict
from support.temporal import temporal  # noqa: F401 - a fixture

import redraft
from redraft.hosts.agent_framework import build_workflow
from redraft.hosts.langgraph import build_graph

BRIEF = "Describe tea politely."
A, B, C = "Tea is old.", "Tea is ancient.", "Tea is calming."
POLISHED = "Tea is calming!"
DOWN = Fail(401, "No such key.")
POLITE = questions(("politely", "Is it polite?"))
THREAD = {"configurable": {"thread_id": "1"}}


def built_in(brief, said=(), **options):
    result, said = redraft.write(brief, **options), iter(said)
    models = {name: value for name, value in options.items() if name.endswith(("model", "runner"))}
    while result.stop_reason == "needs_input":
        result = redraft.resume(result.run_id, **next(said), **models)
    return result


def langgraph(brief, said=(), **options):
    graph, said = build_graph(checkpointer=InMemorySaver(), **options), iter(said)
    state = graph.invoke({"topic": brief}, THREAD)
    while "__interrupt__" in state:
        state = graph.invoke(Command(resume=next(said)), THREAD)
    result = redraft.Result.model_validate(state["result"])
    assert (state["final_article"], state["passed"]) == (result.text, result.passed)
    assert len(state["revision_history"]) == len(result.drafts)
    return result


def langgraph_async(brief, **options):
    state = asyncio.run(build_graph(**options).ainvoke({"topic": brief}))
    return redraft.Result.model_validate(state["result"])


def agent_framework(brief, said=(), **options):
    workflow, said = build_workflow(**options), iter(said)

    async def run():
        events = await workflow.run(brief)
        while requests := events.get_request_info_events():
            events = await workflow.run(responses={requests[0].request_id: next(said)})
        return events.get_outputs()

    (result,) = asyncio.run(run())
    return result


HOSTS = {host.__name__: host for host in (built_in, langgraph, langgraph_async, agent_framework)}


@pytest.fixture(params=[*HOSTS, "temporal"])
def host(request):
    if request.param in HOSTS:
        yield HOSTS[request.param]
    else:
        with request.getfixturevalue("temporal").worker() as runner:
            yield partial(built_in, runner=runner)


def outcome(host, *arguments, **options):
    """All of a result that does not depend on the clock, and whether it came in an error."""
    try:
        result, raised = host(*arguments, **options), False
    except redraft.ModelError as error:
        result, raised = error.result, True
    return raised, result.but(run_id="", usage=result.usage.but(seconds=0))


class Case(NamedTuple):
    scripts: dict
    text: str
    stop_reason: str
    calls: int
    options: dict | None = None


def examiner(*polite, otherwise=None):
    """A Critic for `verified`, who finds only the named drafts polite and prefers none."""

    def reply(prompt):
        draft = between("draft", prompt)
        if not draft:
            return POLITE | {"better": "A"}
        return answers("yes") if draft in polite else otherwise or answers((draft, "Be kind."))

    return reply


def approvals(*approved):
    return [verdict(each) for each in approved]


# Neither `writer-critic` nor `verified` stops at a regression. They keep the better text instead.
CASES = {
    "reflective": {
        "passing": Case(
            {"writer": [A], "critic": [score(5), score(9)], "reviser": [B]}, B, "passed", 4
        ),
        "limit": Case(
            {"writer": [A], "critic": [score(5), score(7), score(6)], "reviser": [B, C, A]},
            B,
            "max_revisions",
            8,
        ),
        "regression": Case(
            {"writer": [A], "critic": [score(7), score(4)], "reviser": [B]}, A, "regressed", 4
        ),
        "unreadable review": Case(
            {"writer": [A], "critic": [score(5), "Nice."], "reviser": [B]}, A, "critic_failed", 6
        ),
        "model failure": Case(
            {"writer": [A], "critic": [score(5)], "reviser": [DOWN]}, A, "model_failed", 2
        ),
        "no draft": Case({"writer": [""], "critic": [score(9)]}, "", "model_failed", 3),
        "budget": Case({"writer": [A], "critic": [score(9)]}, A, "budget", 1, {"budget_tokens": 1}),
    },
    "writer-critic": {
        "passing": Case(
            {"writer": [A, B, C], "critic": approvals(True), "summary": [POLISHED]},
            POLISHED,
            "passed",
            7,
        ),
        "limit": Case(
            {"writer": [A, B, C], "critic": approvals(False), "summary": [POLISHED]},
            POLISHED,
            "max_revisions",
            7,
        ),
        "regression": Case(
            {"writer": [A, B, C], "critic": approvals(True), "summary": ["Tea is perfect."]},
            C,
            "passed",
            7,
            {"ban": "perfect"},
        ),
        "unreadable review": Case({"writer": [A], "critic": ["Nice."]}, A, "critic_failed", 4),
        "model failure": Case(
            {"writer": [A, B, C], "critic": approvals(True), "summary": [DOWN]},
            C,
            "model_failed",
            6,
        ),
    },
    "verified": {
        "passing": Case({"writer": [A], "critic": examiner(B), "reviser": [B]}, B, "passed", 5),
        "limit": Case(
            {"writer": [A], "critic": examiner(), "reviser": [B]},
            A,
            "max_revisions",
            7,
            {"max_revisions": 1},
        ),
        "regression": Case(
            {"writer": [A], "critic": examiner(), "reviser": ["Tea is perfect."]},
            A,
            "max_revisions",
            4,
            {"max_revisions": 1, "ban": "perfect"},
        ),
        "unreadable review": Case(
            {"writer": [A], "critic": examiner(otherwise="Nice.")}, A, "critic_failed", 5
        ),
        "model failure": Case(
            {"writer": [A], "critic": examiner(), "reviser": [DOWN]}, A, "model_failed", 3
        ),
    },
}


@cache
def played(host, recipe, script):
    """Whether it raised, the result, and all that the models were asked."""
    case = CASES[recipe][script]
    with FakeServer(**case.scripts) as server:
        options = {"recipe": recipe, **(case.options or {}), **server.options}
        raised, result = outcome(host, BRIEF, **options)
    error = result.error and result.error.replace(server.url, "the server")
    return raised, result.but(error=error), sorted(map(str, server.requests))


@pytest.mark.parametrize(
    ("recipe", "script"), [(recipe, script) for recipe in CASES for script in CASES[recipe]]
)
def test_a_script_gives_the_same_run(host, recipe, script):
    case = CASES[recipe][script]
    raised, result, asked = played(host, recipe, script)
    assert result.text == case.text
    assert (result.stop_reason, result.usage.calls) == (case.stop_reason, case.calls)
    assert raised == case.stop_reason.endswith("failed")
    assert (raised, result, asked) == played(built_in, recipe, script)


WORDS = ["tea", "is", "a", "calm", "green", "drink", "perfect", "for", "rain", "and", "books"]
SAID = [{"feedback": "Mention rain."}, {"text": "Tea suits rain."}]


def erratic(seed):
    """Its reply depends on the request alone, so the order of parallel calls does not matter."""

    def reply(request):
        chance = random.Random(f"{seed} {request.seed} {request.messages}")
        if chance.random() < 0.02:
            return redraft.ModelError("It is down.")
        if chance.random() < 0.2:
            return chance.choice(["", "Looks good.", redraft.CutOff("Tea was first found by")])
        if request.role != "critic":
            sentences = (chance.sample(WORDS, 5) for _ in range(chance.randint(1, 3)))
            return " ".join(" ".join(words).capitalize() + "." for words in sentences)
        answer = answers(chance.choice(["yes", ("", "Be kind.")]))
        judged = score(chance.randint(1, 10)) | verdict(chance.random() < 0.5)
        return judged | POLITE | answer | {"better": chance.choice("AB")}

    return redraft.ScriptedModel(reply)


@settings(max_examples=25, phases=[Phase.generate])
@given(
    seed=st.integers(0, 2**32),
    said=st.lists(st.sampled_from(SAID), max_size=2),
    options=st.fixed_dictionaries(
        {"recipe": st.sampled_from(list(CASES)), "review": st.booleans(), "seed": st.just(1)},
        optional={
            "max_revisions": st.integers(0, 3),
            "max_words": st.integers(4, 12),
            "ban": st.just("perfect"),
            "budget_tokens": st.integers(1, 3000),
            "critic_model": st.just("none"),
        },
    ),
)
def test_erratic_models_and_people_give_the_same_run(seed, said, options):
    said = [*said, {"accept": True}]
    expected, *others = (
        outcome(host, BRIEF, said, model=erratic(seed), **options)
        for host in (built_in, langgraph, agent_framework)
    )
    assert others == [expected, expected]
