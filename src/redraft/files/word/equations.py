"""A Word equation as LaTeX, so that a model can read it. It is never written back."""

from collections import defaultdict

from redraft.files.word.elements import MATHS, Element, name_of

_FORMS = {
    "f": r"\frac{{{num}}}{{{den}}}",
    "sSup": "{e}^{{{sup}}}",
    "sSub": "{e}_{{{sub}}}",
    "sSubSup": "{e}_{{{sub}}}^{{{sup}}}",
    "sPre": "{{}}_{{{sub}}}^{{{sup}}}{e}",
    "rad": r"\sqrt[{deg}]{{{e}}}",
    "limLow": "{e}_{{{lim}}}",
    "limUpp": "{e}^{{{lim}}}",
    "func": "{fName} {e}",
    "bar": r"\overline{{{e}}}",
}


def as_latex(equation: Element) -> str:
    latex = " ".join(_latex(equation).split())
    for needless in (r"_{}", r"^{}"):
        latex = latex.replace(needless, "")
    return latex.replace(r"\sqrt[]", r"\sqrt").replace("$", "＄").replace("|", "∣")


def _latex(element: Element) -> str:
    name = name_of(element)
    if name == "t":
        return str(element.text or "")
    children = [(name_of(each), _latex(each)) for each in element if name_of(each) != "del"]
    parts = defaultdict(str, children)
    items = [latex for tag, latex in children if tag in ("e", "mr", "oMath")]

    def sign(tag: str, usual: str) -> str:
        found = element.find(f"{{{MATHS}}}{name}Pr/{{{MATHS}}}{tag}")
        return usual if found is None else str(found.get(f"{{{MATHS}}}val", ""))

    match name:
        case "d":
            return sign("begChr", "(") + sign("sepChr", "|").join(items) + sign("endChr", ")")
        case "nary":
            return f"{sign('chr', '∫')}_{{{parts['sub']}}}^{{{parts['sup']}}} {parts['e']}"
        case "acc":
            return parts["e"] + sign("chr", "\u0302")
        case "m":
            return r"\begin{matrix}" + r" \\ ".join(items) + r"\end{matrix}"
        case "eqArr" | "oMathPara":
            return r" \\ ".join(items)
        case "mr":
            return " & ".join(items)
        case _ if name in _FORMS:
            return _FORMS[name].format_map(parts)
    return "".join(latex for _, latex in children)
