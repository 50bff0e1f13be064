"""Generated requests find no 500, and every answer is as /openapi.json says."""

import random

import schemathesis
from hypothesis import Phase, given, settings
from hypothesis import strategies as st
from schemathesis.checks import not_a_server_error
from schemathesis.specs.openapi.checks import response_schema_conformance, status_code_conformance
from support.serving import alone, serving

from redraft import ScriptedModel

CHECKS = [not_a_server_error, status_code_conformance, response_schema_conformance]
SOUND = {
    "/api/runs": {"brief": "Describe tea."},
    "/api/runs/{run_id}/feedback": {"feedback": "Warmer."},
    "/v1/chat/completions": {
        "model": "verified",
        "messages": [{"role": "user", "content": "Tea."}],
    },
}


def make_plausible(case, run_id, chance):
    """Chance alone names no run or recipe that exists, and gets no whole body past the door."""
    if "run_id" in (case.path_parameters or {}) and case.method != "DELETE":
        case.path_parameters["run_id"] = run_id
    if case.body and isinstance(case.body, dict):
        kept = chance.choice(sorted(case.body))
        case.body = SOUND.get(case.path, {}) | {kept: case.body[kept]}


def test_schemathesis_finds_no_server_error():
    with serving(alone(ScriptedModel(lambda _: "Tea is old.")), max_runs=2) as server:
        known = [server.run(review=review)["run_id"] for review in (False, True)]
        schema = schemathesis.openapi.from_dict(server.get("/openapi.json").json())
        statuses, chance = set(), random.Random(1)

        def probe(operation, mode):
            @settings(
                max_examples=20 if operation.body else 6, phases=[Phase.generate], database=None
            )
            @given(operation.as_strategy(generation_mode=mode), st.sampled_from([*known, None]))
            def send(case, run_id):
                if run_id:
                    make_plausible(case, run_id, chance)
                statuses.add(case.call_and_validate(server.url, checks=CHECKS).status_code)

            send()

        for operation in (each.ok() for each in schema.get_all_operations()):
            probe(operation, schemathesis.GenerationMode.POSITIVE)
            if operation.body or operation.query:
                probe(operation, schemathesis.GenerationMode.NEGATIVE)
    assert statuses >= {200, 201, 400, 404, 422}
