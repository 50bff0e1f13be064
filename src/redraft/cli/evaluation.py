"""`redraft eval`."""

from collections import Counter
from contextlib import closing
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, cast

from typer import Argument, Option

from redraft.cli import flags
from redraft.cli.delivery import ensure_output
from redraft.cli.flags import Concurrency, Json, Quiet, Template, taking
from redraft.cli.inputs import files_named, options_from
from redraft.cli.output import AGAIN, put, warn
from redraft.errors import InputError, ModelError

if TYPE_CHECKING:
    from redraft.api.options import Options
    from redraft.evaluation.judge import JudgeScore
    from redraft.evaluation.scores import Evaluation


@taking({name: flag for name, flag in flags.ALL.items() if name != "review"})
def evaluate(
    table: Annotated[Path, Argument(help="Briefs, as for batch; with --judge, labelled pairs.")],
    arms: Annotated[
        list[str] | None,
        Option(
            "--arm", help="one-shot, best-of-n, reflective, writer-critic, verified. Repeatable."
        ),
    ] = None,
    grader: Annotated[
        str | None, Option(metavar="FILE.py:FUNCTION", help="Decides what met its brief.")
    ] = None,
    judge: Annotated[bool, Option("--judge", help="Test the Critic's model instead.")] = False,
    judge_model: Annotated[
        str | None, Option(metavar="SPEC", help="Compares each arm's texts with one shot's, blind.")
    ] = None,
    page: Annotated[Path | None, Option("--output", "-o", help="Write an HTML page too.")] = None,
    template: Template = None,
    concurrency: Concurrency = 1,
    as_json: Json = False,
    quiet: Quiet = False,
    **options: Any,
) -> None:
    """Measure whether the loop helps, on your briefs and model. The same command resumes."""
    from redraft.evaluation import compare
    from redraft.evaluation.arms import ARMS
    from redraft.evaluation.cases import load_grader
    from redraft.evaluation.judge import score_judge
    from redraft.evaluation.page import evaluation_page
    from redraft.evaluation.scores import Evaluation

    if judge and (arms or grader or page or template):
        raise InputError("--judge takes no --arm, --grader, --template or -o. Leave them out.")
    if judge and judge_model:
        raise InputError("--judge tests the model that --critic-model names. Give that instead.")
    if page and page.suffix.lower() not in (".html", ".htm"):
        raise InputError(f"{page} would be an HTML page. End its name in .html.")
    ensure_output(page, files_named(options, table))
    outside = load_grader(grader) if grader else None
    try:
        with closing(_Counts(quiet)) as counts:
            given = cast("Options", options_from(options) | {"on_download": counts.downloads})
            found = (
                score_judge(table, concurrency, given, counts.add)
                if judge
                else compare.evaluate(
                    table,
                    template,
                    arms or ARMS,
                    outside,
                    concurrency,
                    given,
                    counts.add,
                    judge_model,
                )
            )
    except ModelError as error:
        raise ModelError(f"{error} {AGAIN}") from None
    if isinstance(found, Evaluation):
        warn(found.warnings)
        if page:
            put(evaluation_page(found), page)
        put(found.model_dump_json() if as_json else _figures(found))
    else:
        put(found.model_dump_json() if as_json else _trust(found))


def _figures(evaluation: "Evaluation") -> str:
    from redraft.evaluation.scores import tables

    title = f"{evaluation.model}, judged by {evaluation.measure}"
    if evaluation.judge:
        title += f"\nBetter, worse and tie are against one shot, by {evaluation.judge}, blind"
    return "\n\n".join([title, *map(_aligned, tables(evaluation))])


def _aligned(rows: list[list[str]]) -> str:
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    return "\n".join("  ".join(map(str.ljust, row, widths)).rstrip() for row in rows)


def _trust(score: "JudgeScore") -> str:
    advice = (
        "Better than chance."
        if score.better_than_chance
        else ("Not shown to be better than chance. Name another --critic-model, or none.")
    )
    return (
        f"{score.model}, with 95% intervals\n"
        f"Right in both orders  {score.right_in_both_orders}\n"
        f"Wrong in both orders  {score.wrong_in_both_orders}\n"
        f"Split                 {score.split}\n"
        f"Chose the first text  {score.chose_the_first}\n"
        f"Unreadable replies    {score.unreadable}\n{advice}"
    )


class _Counts:
    def __init__(self, quiet: bool) -> None:
        from redraft.cli.progress import Downloads, error_console

        self._console, self._quiet = error_console(), quiet
        self.downloads = Downloads(self._console)
        self._done: Counter[str] = Counter()

    def add(self, name: str, total: int) -> None:
        self.downloads.close()
        self._done[name] += 1
        last = self._done[name] == total
        if not self._quiet and (last or self._console.is_terminal):
            self._console.file.write(
                f"{name}: {self._done[name]}/{total}" + ("\n" if last else "\r")
            )
            self._console.file.flush()

    def close(self) -> None:
        self.downloads.close()
