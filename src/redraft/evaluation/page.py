"""An evaluation as one HTML page: the figures, quality against cost, and the texts side by side."""

from importlib.resources import files

from redraft.evaluation.scores import Evaluation, tables
from redraft.files.export.html import page


def evaluation_page(evaluation: Evaluation) -> str:
    template, style = (
        files(__package__).joinpath(name).read_text(encoding="utf-8")
        for name in ("page.html.jinja", "page.css")
    )
    unit, spent = _spending(evaluation)
    figures = tables(evaluation)
    return page(template, style, evaluation=evaluation, figures=figures, unit=unit, spent=spent)


def _spending(evaluation: Evaluation) -> tuple[str, list[float]]:
    """Each arm's cost for a brief, in the most telling unit that is known for all of them."""
    arms, briefs = evaluation.arms, len(evaluation.cases)
    if all(arm.cost for arm in arms):
        return "US cents", [100 * (arm.cost or 0) / briefs for arm in arms]
    if all(arm.output_tokens is not None for arm in arms):
        return "Tokens", [((a.input_tokens or 0) + (a.output_tokens or 0)) / briefs for a in arms]
    return "Seconds", [arm.seconds / briefs for arm in arms]
