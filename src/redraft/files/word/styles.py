"""Word's styles and formatting, in the few terms that Markdown has for them."""

import re
from collections.abc import Iterator

from redraft.files.export.typeset import Format
from redraft.files.word.elements import Element, add, find, has, is_on, number, remove, value, w
from redraft.files.word.package import Package

MONOSPACE = "Consolas"
SWITCHES = {"strong": "b", "em": "i", "s": "strike"}  # in the order that Word's schema demands
_POSITIONS = {"sup": "superscript", "sub": "subscript"}
_CODE_STYLE = re.compile(r"\b(code|verbatim|preformatted|source text|macro)\b|codeblock|代码")
_CODE_FONT = re.compile(r"\bmono\b|courier|consol|menlo|monaco|\bcode\b", re.IGNORECASE)
_QUOTE_STYLES = {"quote", "intense quote", "quotations", "block quotation", "block text"}
_ORDER_OF_RUN_PROPERTIES = """rStyle rFonts b bCs i iCs caps smallCaps strike dstrike outline shadow
    emboss imprint noProof snapToGrid vanish webHidden color spacing w kern position sz szCs
    highlight u effect bdr shd fitText vertAlign rtl cs em lang eastAsianLayout specVanish oMath"""
_RANKS = {w(name): rank for rank, name in enumerate(_ORDER_OF_RUN_PROPERTIES.split())}


class Styles:
    def __init__(self, package: Package) -> None:
        self._package = package
        styles = [style for part in package.parts("styles") for style in part.iter(w("style"))]
        self._by_id = {style.get(w("styleId")): style for style in styles}
        self._ids = {value(style, "name").lower(): id for id, style in self._by_id.items()}
        self._lineages: dict[str, list[Element]] = {}
        # In a document that is typed in Courier throughout, the font does not mean code.
        sizes = {True: 0, False: 0}
        for text in package.document.iter(w("t")):
            sizes[_has_code_font(text.getparent())] += len(text.text or "")
        self._font_means_code = sizes[True] <= 9 * sizes[False]

    def name(self, paragraph: Element) -> str:
        """The name of the paragraph's own style, in lower case."""
        return value(self._by_id.get(value(paragraph, "pPr", "pStyle")), "name").lower()

    def role(self, paragraph: Element) -> str:
        """One of "Heading 1" to "Heading 6", "Quote", "Code" and "Normal"."""
        id = value(paragraph, "pPr", "pStyle")
        for name in [value(style, "name").lower() for style in self._lineage(id)] or [id.lower()]:
            if heading := re.fullmatch(r"heading ?([1-9])|title", name):
                return f"Heading {min(int(heading[1] or 1), 6)}"
            if name in _QUOTE_STYLES:
                return "Quote"
            if _CODE_STYLE.search(name):
                return "Code"
        level = number(next(self.inherited(paragraph, "outlineLvl"), None), default=9)
        return f"Heading {min(level + 1, 6)}" if level < 9 else "Normal"

    def inherited(self, paragraph: Element, *path: str) -> Iterator[Element]:
        """A property as the paragraph sets it, and then as each of its styles does."""
        for source in [paragraph, *self._lineage(value(paragraph, "pPr", "pStyle"))]:
            if (found := find(source, "pPr", *path)) is not None:
                yield found

    def in_code_font(self, run: Element) -> bool:
        return self._font_means_code and _has_code_font(run)

    def format(self, properties: Element) -> Format:
        """What a run's properties add to its paragraph's look. It may include "hidden"."""
        if properties is None:
            return frozenset()
        styles = self._lineage(value(properties, "rStyle"))
        sources = [find(style, "rPr") for style in reversed(styles) if has(style, "rPr")]
        settings = {child.tag: child for source in [*sources, properties] for child in source}
        switches = SWITCHES | {"hidden": "vanish"}
        found = {name for name, tag in switches.items() if is_on(settings.get(w(tag)))}
        position = value(settings.get(w("vertAlign")))
        found |= {name for name, each in _POSITIONS.items() if each == position}
        if any(_CODE_STYLE.search(value(style, "name").lower()) for style in styles) or (
            self._font_means_code and _is_code_font(settings.get(w("rFonts")))
        ):
            found.add("code")
        return frozenset(found)

    def reformat(self, properties: Element, on: Format, off: Format) -> None:
        """Change a run's properties as little as will turn those formats on and off."""
        now = self.format(properties)
        for name in sorted(off & now) + sorted(on - now):
            if name == "code":
                remove(properties, "rStyle", "rFonts")
                if name in on:
                    add(properties, "rStyle", val=self.id_of("Inline Code"))
                continue
            tag = SWITCHES.get(name, "vertAlign")
            remove(properties, tag)
            if name in on:
                add(properties, tag, **({"val": _POSITIONS[name]} if name in _POSITIONS else {}))
            elif name in self.format(properties):  # its character style has it too
                add(properties, tag, val="baseline" if name in _POSITIONS else "0")
        properties[:] = sorted(properties, key=lambda child: _RANKS.get(child.tag, len(_RANKS)))

    def id_of(self, name: str) -> str:
        """The id of the style of that name. A plain one is added if the document has none."""
        if name.lower() not in self._ids:
            id = name.replace(" ", "")
            while id in self._by_id:
                id += "0"
            self._ids[name.lower()] = id
            self._by_id[id] = _add_style(self._package.part("styles"), id, name)
            self._lineages.clear()
        return str(self._ids[name.lower()])

    def _lineage(self, id: str) -> list[Element]:
        """A style, and those that it is based on."""
        if id not in self._lineages:
            found, next_id = {}, id
            while next_id in self._by_id and next_id not in found:
                found[next_id] = self._by_id[next_id]
                next_id = value(found[next_id], "basedOn")
            self._lineages[id] = list(found.values())
        return self._lineages[id]


def _has_code_font(run: Element) -> bool:
    return _is_code_font(find(run, "rPr", "rFonts"))


def _is_code_font(fonts: Element) -> bool:
    return fonts is not None and bool(_CODE_FONT.search(fonts.get(w("ascii"), "")))


def _add_style(styles: Element, id: str, name: str) -> Element:
    kind = "character" if name in ("Inline Code", "Hyperlink") else "paragraph"
    style = add(styles, "style", type=kind, styleId=id)
    add(style, "name", val=name)
    layout = add(style, "pPr") if kind == "paragraph" else None
    look = add(style, "rPr")
    match name.split():
        case ["Heading", level]:
            add(layout, "keepNext")
            add(layout, "spacing", before=240, after=80)
            add(layout, "outlineLvl", val=int(level) - 1)
            add(look, "b")
            add(look, "sz", val=max(22, 36 - 4 * int(level)))
        case ["Quote"]:
            add(layout, "ind", left=720, right=720)
        case ["Hyperlink"]:
            add(look, "color", val="0563C1")
            add(look, "u", val="single")
        case [*_, "Code"]:
            add(look, "rFonts", ascii=MONOSPACE, hAnsi=MONOSPACE)
    return style
