import asyncio
import signal
import sqlite3
import threading
from contextlib import closing

import pytest
from langgraph.checkpoint.memory import InMemorySaver
from langgraph.checkpoint.sqlite import SqliteSaver
from langgraph.checkpoint.sqlite.aio import AsyncSqliteSaver
from langgraph.errors import GraphRecursionError
from langgraph.graph import START, StateGraph
from langgraph.types import Command
from support.chat_server import Drop
from support.fake_server import answers, questions, score, verdict

import redraft
from redraft import ScriptedModel, events
from redraft.hosts.langgraph import WritingState, build_graph

A, B, C = "Tea is old.", "Tea is ancient.", "Tea is calming."
TOPIC = {"topic": "Describe tea."}
THREAD = {"configurable": {"thread_id": "1"}}
SCRIPT = [A, score(5, "Flat."), B, score(9)]


def reflective(script=SCRIPT, **options):
    return build_graph(recipe="reflective", model=ScriptedModel(script), **options)


def visited(updates):
    return [node for update in updates for node in update]


def test_the_drawing_shows_the_loop():
    drawn = reflective().get_graph()
    assert {(edge.source, edge.target, edge.conditional) for edge in drawn.edges} == {
        ("__start__", "writer", False),
        ("writer", "critic", False),
        ("critic", "reviser", True),
        ("critic", "finalize", True),
        ("reviser", "critic", False),
        ("finalize", "__end__", False),
    }
    assert "critic -.-> reviser" in drawn.draw_mermaid()


def test_the_state_tells_the_whole_run():
    state = reflective([A, score(6, "Flat."), B, score(7), C, score(4)]).invoke(TOPIC)
    result = redraft.Result.model_validate(state.pop("result"))
    critiques = state.pop("critique_history")
    assert [(each["score"], each["weaknesses"]) for each in critiques] == [
        (6, ["Flat."]),
        (7, []),
        (4, []),
    ]
    assert state == {
        "topic": "Describe tea.",
        "initial_draft": A,
        "current_draft": C,
        "critique": critiques[-1],
        "score": 4,
        "prev_score": 7,
        "best_draft": B,
        "best_score": 7,
        "reflection_round": 2,
        "revision_history": [A, B, C],
        "final_article": B,
        "summary": result.summary,
        "passed": False,
    }
    assert result.stop_reason == "regressed"


def test_each_node_updates_its_own_fields():
    updates = list(reflective().stream(TOPIC))
    assert visited(updates) == ["writer", "critic", "reviser", "critic", "finalize"]
    writer, critic, reviser, _, finalize = (each for u in updates for each in u.values())
    assert (writer["current_draft"], writer["initial_draft"], critic["score"]) == (A, A, 5)
    assert (reviser["revision_history"], finalize["final_article"]) == ([B], B)
    assert "initial_draft" not in critic | reviser | finalize


@pytest.mark.parametrize(
    ("recipe", "script", "path"),
    [
        (
            "writer-critic",
            [A, verdict(False), B, verdict(True), B],
            "brief writer critic writer critic summary finalize",
        ),
        (
            "verified",
            [questions(("tea", "Is it kind?")), A, answers((A, "Be kind.")), B, answers("yes")],
            "checklist writer checks critic ratchet reviser checks critic ratchet finalize",
        ),
    ],
)
def test_the_other_recipes_take_the_way_of_their_tables(recipe, script, path):
    graph = build_graph(recipe=recipe, model=ScriptedModel(script), min_revisions=0)
    updates = list(graph.stream(TOPIC))
    assert visited(updates) == path.split()
    critiques = [
        c for u in updates for each in u.values() for c in each.get("critique_history", ())
    ]
    assert [bool(c["weaknesses"] or c["approved"] is False) for c in critiques] == [True, False]


async def collected(stream):
    return [each async for each in stream]


@pytest.mark.parametrize("run", ["stream", "astream"])
def test_tokens_stream_as_messages_of_their_node(run):
    stream = getattr(reflective(), run)(TOPIC, stream_mode="messages")
    chunks = list(stream) if run == "stream" else asyncio.run(collected(stream))
    texts = {}
    for chunk, metadata in chunks:
        texts.setdefault((metadata["langgraph_node"], chunk.id), []).append(chunk.text)
    assert [node for node, _ in texts] == ["writer", "critic", "reviser", "critic"]
    assert list(texts.values())[0::2] == [["Tea ", "is ", "old."], ["Tea ", "is ", "ancient."]]


def test_a_call_that_starts_again_is_a_new_message(fake_server):
    server = fake_server(writer=[Drop("Coffee is"), A])
    graph = build_graph(recipe="reflective", **server.options)
    texts, kinds = {}, []
    for mode, item in graph.stream(TOPIC, stream_mode=["messages", "custom"]):
        if mode == "messages":
            texts[item[0].id] = texts.get(item[0].id, "") + item[0].text
        else:
            kinds.append(type(item))
    assert list(texts.values()) == ["Coffee is", A]
    assert {events.Calling, events.Token, events.Reset, events.Checked} <= set(kinds)


def on_sqlite(path, model, given):
    with SqliteSaver.from_conn_string(str(path)) as saver:
        graph = build_graph(recipe="reflective", model=model, checkpointer=saver)
        return graph.invoke(given, THREAD)


def on_async_sqlite(path, model, given):
    async def run():
        async with AsyncSqliteSaver.from_conn_string(str(path)) as saver:
            graph = build_graph(recipe="reflective", model=model, checkpointer=saver)
            return await graph.ainvoke(given, THREAD)

    return asyncio.run(run())


@pytest.mark.parametrize("invoke", [on_sqlite, on_async_sqlite])
def test_no_finished_call_is_paid_again_even_within_a_node(invoke, tmp_path):
    crashing = ScriptedModel([A, score(5), B, "Unreadable.", OSError("The power went.")])
    with pytest.raises(OSError, match="power"):
        invoke(tmp_path / "db", crashing, TOPIC)
    model = ScriptedModel([score(9)])
    state = invoke(tmp_path / "db", model, None)
    assert (state["revision_history"], state["passed"]) == ([A, B], True)
    assert (len(model.requests), state["result"]["usage"]["calls"]) == (1, 5)


def test_a_crash_after_a_nodes_last_call_costs_nothing(monkeypatch):
    graph = reflective(checkpointer=InMemorySaver())
    with monkeypatch.context() as patch, pytest.raises(ZeroDivisionError):
        patch.setattr("redraft.hosts.langgraph.graph.opening_update", lambda *_: 1 / 0)
        graph.invoke(TOPIC, THREAD)
    assert graph.invoke(None, THREAD)["revision_history"] == [A, B]


@pytest.mark.parametrize("failure", [[redraft.ModelError("It is down.")], ["Unreadable."] * 3])
def test_a_failed_run_goes_on_from_where_it_failed(failure):
    graph = reflective([A, *failure, *failure, score(9)], checkpointer=InMemorySaver())
    for given in (TOPIC, None):
        with pytest.raises(redraft.ModelError) as caught:
            graph.invoke(given, THREAD)
        assert (caught.value.result.text, graph.get_state(THREAD).next) == (A, ("critic",))
    state = graph.invoke(None, THREAD)
    assert (state["final_article"], state["passed"]) == (A, True)


def test_a_thread_goes_on_with_other_models_but_not_another_recipe():
    saver = InMemorySaver()
    with pytest.raises(redraft.ModelError):
        reflective([A], checkpointer=saver).invoke(TOPIC, THREAD)
    with pytest.raises(redraft.InputError, match="recipe='reflective'"):
        build_graph(model=ScriptedModel([]), checkpointer=saver).invoke(None, THREAD)
    state = reflective([], critic_model="none", checkpointer=saver).invoke(None, THREAD)
    assert (state["final_article"], state["result"]["stop_reason"]) == (A, "unverified")


def test_no_key_enters_a_checkpoint(fake_server, tmp_path, monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", "sk-very-secret-key")
    server = fake_server(writer=[A], critic=[score(9)])
    with closing(sqlite3.connect(tmp_path / "db", check_same_thread=False)) as connection:
        saver = SqliteSaver(connection)
        build_graph(recipe="reflective", checkpointer=saver, **server.options).invoke(TOPIC, THREAD)
    stored = (tmp_path / "db").read_bytes()
    assert "sk-very-secret-key" in server.headers[0]["authorization"]
    assert A.encode() in stored
    assert b"very-secret" not in stored and b"redraft." not in stored


@pytest.mark.parametrize("recipe", ["reflective", "writer-critic"])
def test_a_second_topic_starts_afresh_on_the_same_thread(recipe, tmp_path):
    drafts = iter([A, C])

    def reply(request):
        if request.role == "critic":
            return score(9) | verdict(True)
        return next(drafts) if request.role == "writer" else ""

    with SqliteSaver.from_conn_string(str(tmp_path / "db")) as saver:
        model = ScriptedModel(reply)
        graph = build_graph(recipe=recipe, model=model, min_revisions=0, checkpointer=saver)
        first, second = graph.invoke(TOPIC, THREAD), graph.invoke(TOPIC, THREAD)
        assert len(list(graph.get_state_history(THREAD))) > 6
    assert (second["initial_draft"], second["revision_history"]) == (C, [C])
    assert (second["prev_score"], len(second["critique_history"])) == (None, 1)
    assert first["result"]["run_id"] != second["result"]["run_id"]


def test_an_earlier_checkpoint_can_be_run_again():
    graph = reflective([*SCRIPT, C, score(8)], checkpointer=InMemorySaver())
    graph.invoke(TOPIC, THREAD)
    (earlier,) = [each for each in graph.get_state_history(THREAD) if each.next == ("reviser",)]
    assert graph.invoke(None, earlier.config)["revision_history"] == [A, C]


def test_a_person_gives_feedback_edits_and_accepts():
    model = ScriptedModel([A, score(9), B, score(9), score(3)])
    graph = build_graph(recipe="reflective", model=model, review=True, checkpointer=InMemorySaver())

    def asked(given):
        (question,) = graph.invoke(given, THREAD)["__interrupt__"]
        return question.value["text"], question.value["problem"]

    assert asked(TOPIC) == (A, "")
    for unusable, problem in [
        ("yes", "Answer with"),
        ({"accept": "no"}, "accept cannot be"),
        ({"accept": False}, "says nothing"),
        ({"feedback": " "}, "is empty"),
    ]:
        assert problem in asked(Command(resume=unusable))[1]
    assert asked(Command(resume={"feedback": "Say how old."})) == (B, "")
    assert "Say how old." in model.requests[2].messages[-1].content
    assert asked(Command(resume={"text": C})) == (C, "")
    state = graph.invoke(Command(resume={"accept": True}), THREAD)
    assert (state["final_article"], state["result"]["stop_reason"]) == (C, "accepted")
    assert state["revision_history"] == [A, B, C]


def test_as_a_subgraph_it_streams_waits_and_resumes_through_its_parent():
    outer = StateGraph(WritingState)
    outer.add_node("prepare", lambda state: {"topic": f"{state['topic']} Be brief."})
    script = [A, "Unreadable.", OSError(), *SCRIPT[1:], C, score(9)]
    outer.add_node("write", reflective(script, review=True))
    outer.add_edge(START, "prepare").add_edge("prepare", "write")
    graph = outer.compile(InMemorySaver())
    with pytest.raises(OSError):
        graph.invoke(TOPIC, THREAD)

    seen = list(graph.stream(None, THREAD, stream_mode=["updates", "messages"], subgraphs=True))
    updates = visited(item for _, mode, item in seen if mode == "updates")
    assert updates[:4] == ["critic", "reviser", "critic", "__interrupt__"]
    assert B in "".join(item[0].text for _, mode, item in seen if mode == "messages")

    state = graph.invoke(Command(resume={"accept": True}), THREAD)
    assert (state["revision_history"], state["result"]["usage"]["calls"]) == ([A, B], 5)
    assert state["result"]["brief"] == "Describe tea. Be brief."

    graph.invoke({"topic": "Praise tea."}, THREAD)
    assert graph.invoke(Command(resume={"accept": True}), THREAD)["revision_history"] == [C]


def test_only_a_recursion_limit_that_is_asked_for_stops_a_long_run_and_it_loses_nothing():
    model = ScriptedModel(lambda request: score(5) if request.role == "critic" else A)
    saver = InMemorySaver()
    graph = build_graph(recipe="reflective", model=model, max_revisions=15, checkpointer=saver)
    with pytest.raises(GraphRecursionError):
        graph.invoke(TOPIC, THREAD | {"recursion_limit": 3})
    assert (graph.invoke(None, THREAD)["reflection_round"], len(model.requests)) == (15, 32)


def test_ctrl_c_cancels_the_call_in_flight():
    class Slow(ScriptedModel):
        cancelled = threading.Event()

        async def complete(self, request, sink):
            try:
                await asyncio.sleep(0.05)
                signal.pthread_kill(threading.main_thread().ident, signal.SIGINT)
                await asyncio.sleep(60)
            except asyncio.CancelledError:
                self.cancelled.set()
                raise

    with pytest.raises(KeyboardInterrupt):
        build_graph(recipe="reflective", model=Slow([])).invoke(TOPIC)
    assert Slow.cancelled.wait(30)


def test_one_graph_serves_many_topics_at_once():
    def reply(request):
        tea = "tea" in request.messages[-1].content.lower()
        return score(9) if request.role == "critic" else A if tea else "Rain is wet."

    graph, topics = reflective(reply), [TOPIC, {"topic": "Describe rain."}] * 2

    async def in_a_notebook():
        return graph.batch(topics) + await graph.abatch(topics, {"max_concurrency": 1})

    texts = [state["final_article"] for state in asyncio.run(in_a_notebook())]
    assert texts == [A, "Rain is wet."] * 4


@pytest.mark.parametrize(
    ("given", "problem"),
    [({"brief": "Tea."}, "no topic"), ({"topic": " "}, "empty"), ({"topic": 7}, "a string")],
)
def test_bad_input_is_refused_plainly(given, problem):
    with pytest.raises(redraft.InputError, match=problem):
        reflective().invoke(given)
