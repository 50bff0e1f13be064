import asyncio

import pytest
from agent_framework import (
    AgentResponseUpdate,
    FileCheckpointStorage,
    InMemoryCheckpointStorage,
    Message,
    SwitchCaseEdgeGroup,
    WorkflowBuilder,
    WorkflowContext,
    WorkflowExecutor,
    WorkflowViz,
    executor,
)
from support.fake_server import answers, questions, score, verdict

import redraft
from redraft import ScriptedModel, events
from redraft.hosts.agent_framework import Answer, Decision, Draft, build_workflow

A, B, C = "Tea is old.", "Tea is ancient.", "Tea is calming."
BRIEF = "Describe tea."
SCRIPT = [A, verdict(False, "Say how old."), B, verdict(True, ""), "Tea is ancient!"]


def writer_critic(script=SCRIPT, **options):
    model = ScriptedModel(script)
    return build_workflow(recipe="writer-critic", model=model, min_revisions=0, **options)


def run(workflow, *message, **arguments):
    async def finished():
        return await workflow.run(*message, **arguments)

    return asyncio.run(finished())


def latest(storage):
    return asyncio.run(storage.get_latest(workflow_name="redraft"))


def invoked(ran):
    return [(e.executor_id, e.data) for e in ran if e.type == "executor_invoked"]


def test_the_drawing_shows_the_loop():
    workflow = writer_critic()
    lines = WorkflowViz(workflow).to_mermaid().splitlines()
    assert sorted(line.strip(" ;") for line in lines if "-->" in line) == [
        "critic --> summary",
        "critic --> writer",
        "writer --> critic",
    ]
    (switch,) = [group for group in workflow.edge_groups if isinstance(group, SwitchCaseEdgeGroup)]
    assert switch.source_executor_ids == ["critic"]
    takes = set(workflow.executors["writer"].input_types)
    assert takes == {str | Message | list[Message], Decision}


def test_typed_messages_drive_the_run():
    ran = run(writer_critic(), BRIEF)
    assert invoked(ran) == [
        ("writer", BRIEF),
        ("critic", Draft("critic", A)),
        ("writer", Decision("writer", approved=False, feedback="Say how old.")),
        ("critic", Draft("critic", B)),
        ("summary", Decision("summary", approved=True)),
    ]
    (output,) = [event for event in ran if event.type == "output"]
    assert (output.executor_id, output.data.text, output.data.passed) == (
        "summary",
        SCRIPT[-1],
        True,
    )


@pytest.mark.parametrize(
    ("recipe", "script", "path"),
    [
        ("reflective", [A, score(5), B, score(9)], "writer critic reviser critic finalize"),
        (
            "verified",
            [questions(("tea", "Is it kind?")), A, answers((A, "Be kind.")), B, answers("yes")],
            "checklist writer checks critic ratchet reviser checks critic ratchet finalize",
        ),
    ],
)
def test_the_other_recipes_take_the_way_of_their_tables(recipe, script, path):
    ran = run(build_workflow(recipe=recipe, model=ScriptedModel(script)), BRIEF)
    assert [name for name, _ in invoked(ran)] == path.split()


def test_tokens_stream_as_events_before_the_output():
    async def streamed():
        return [event async for event in writer_critic().run(BRIEF, stream=True)]

    seen = [event for event in asyncio.run(streamed()) if event.type in ("progress", "output")]
    texts = {}
    for event in seen:
        if isinstance(event.data, AgentResponseUpdate):
            texts.setdefault((event.executor_id, event.data.message_id), []).append(event.data.text)
    assert [name for name, _ in texts] == ["writer", "critic", "writer", "critic", "summary"]
    assert ["".join(tokens) for tokens in texts.values()][0::2] == SCRIPT[0::2]
    assert any(isinstance(event.data, events.Reviewed) for event in seen)
    assert [event for event in seen if event.type == "output"] == seen[-1:]


def test_a_second_run_starts_with_a_fresh_shared_state():
    storage = InMemoryCheckpointStorage()
    workflow = writer_critic([*SCRIPT, C, verdict(True), C], checkpoint_storage=storage)

    def shared():
        state = latest(storage).state
        return state["iteration"], [(each["draft"], each["approved"]) for each in state["history"]]

    run(workflow, BRIEF)
    assert shared() == (1, [(A, False), (B, True)])
    (result,) = run(workflow, Message("user", ["Praise tea."])).get_outputs()
    assert shared() == (0, [(C, True)])
    assert (result.brief, result.usage.calls) == ("Praise tea.", 3)


@pytest.mark.parametrize("failure", [OSError("The power went."), redraft.ModelError("It is down.")])
def test_a_new_workflow_goes_on_from_files_without_paying_again(failure, tmp_path):
    workflow = writer_critic([*SCRIPT[:3], failure])
    with pytest.raises(type(failure)):
        run(workflow, BRIEF, checkpoint_storage=FileCheckpointStorage(tmp_path))
    storage = FileCheckpointStorage(tmp_path)
    workflow = writer_critic(SCRIPT[3:], checkpoint_storage=storage)
    (result,) = run(workflow, checkpoint_id=latest(storage).checkpoint_id).get_outputs()
    assert (result.text, result.passed, result.usage.calls) == (SCRIPT[-1], True, 5)


def test_no_key_enters_a_checkpoint(fake_server, tmp_path, monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", "sk-very-secret-key")
    server, storage = fake_server(writer=[A], critic=[score(9)]), FileCheckpointStorage(tmp_path)
    run(build_workflow(recipe="reflective", checkpoint_storage=storage, **server.options), BRIEF)
    stored = repr(asyncio.run(storage.list_checkpoints(workflow_name="redraft")))
    assert "sk-very-secret-key" in server.headers[0]["authorization"]
    assert A in stored and "very-secret" not in stored and "Model" not in stored


def test_a_person_answers_a_new_workflow_each_time(tmp_path):
    storage = FileCheckpointStorage(tmp_path)

    def answered(answer, *script):
        waiting = latest(storage)
        responses = dict.fromkeys(waiting.pending_request_info_events, answer)
        workflow = writer_critic(script, review=True, checkpoint_storage=storage)
        return run(workflow, responses=responses, checkpoint_id=waiting.checkpoint_id)

    def question(ran):
        (request,) = ran.get_request_info_events()
        assert not ran.get_outputs()
        return request.data

    first = writer_critic([A, verdict(True), A], review=True, checkpoint_storage=storage)
    assert question(run(first, BRIEF)).text == A
    assert "only one" in question(answered(Answer(accept=True, text=B))).problem
    assert question(answered(Answer(feedback="Say how old."), B, verdict(True), B)).text == B
    assert question(answered({"text": C}, verdict(True), C)).text == C
    (result,) = answered(Answer(accept=True)).get_outputs()
    assert (result.text, result.stop_reason) == (C, "accepted")


def test_an_answer_to_an_earlier_run_never_reaches_a_later_one(caplog):
    workflow = writer_critic([A, verdict(True), A, B, verdict(True), B], review=True)
    (stale,) = run(workflow, BRIEF).get_request_info_events()
    run(workflow, BRIEF)
    with pytest.raises(redraft.InputError, match="earlier run"):
        run(workflow, responses={stale.request_id: Answer(accept=True)})
    caplog.clear()  # the framework warns of the second run


def test_it_runs_inside_another_workflow(tmp_path):
    @executor
    async def publish(result: redraft.Result, ctx: WorkflowContext[None, str]) -> None:
        await ctx.yield_output(result.text.upper())

    write = WorkflowExecutor(writer_critic(ban="old"), id="write")
    outer = WorkflowBuilder(start_executor=write, output_from=[publish]).add_edge(write, publish)
    ran = run(outer.build(), BRIEF, checkpoint_storage=FileCheckpointStorage(tmp_path))
    assert ran.get_outputs() == ["TEA IS ANCIENT!"]


@pytest.mark.parametrize("stream", [False, True])
def test_as_an_agent_it_answers_with_the_final_text_alone(stream):
    said = [
        Message("system", ["Be brief."]),
        Message("assistant", ["Hi."]),
        Message("user", [BRIEF]),
    ]

    async def response():
        running = writer_critic().as_agent(name="editor").run(said, stream=stream)
        return await (running.get_final_response() if stream else running)

    answered = asyncio.run(response())
    result = answered.messages[0].contents[0].additional_properties["redraft"]
    assert answered.text == result["text"] == "Tea is ancient!"
    assert (result["passed"], result["brief"]) == (True, f"Be brief.\n\n{BRIEF}")


def test_an_agent_takes_one_brief_after_another():
    agent = build_workflow(model=ScriptedModel([A, B]), critic_model="none").as_agent()
    assert [run(agent, BRIEF).text for _ in range(2)] == [A, B]


def test_a_long_run_is_not_cut_short_by_the_limit_on_supersteps():
    workflow = writer_critic(
        lambda request: verdict(False) if request.role == "critic" else A, max_revisions=50
    )
    (result,) = run(workflow, BRIEF).get_outputs()
    assert (result.stop_reason, len(result.drafts)) == ("max_revisions", 51)
