"""Finding and making the XML elements of a Word file."""

from typing import Any

from lxml import etree

Element = Any  # lxml's, whose stubs make every look-up optional

MAIN = "http://schemas.openxmlformats.org/wordprocessingml/2006/main"
MATHS = "http://schemas.openxmlformats.org/officeDocument/2006/math"
RELATIONSHIPS = "http://schemas.openxmlformats.org/officeDocument/2006/relationships"


def w(name: str) -> str:
    return f"{{{MAIN}}}{name}"


def name_of(element: Element) -> str:
    """The tag without its namespace."""
    return str(element.tag).rpartition("}")[2]


def find(element: Element, *path: str) -> Element:
    for name in path:
        if element is not None:
            element = next(element.iterchildren(w(name)), None)
    return element


def has(element: Element, *path: str) -> bool:
    return find(element, *path) is not None


def value(element: Element, *path: str) -> str:
    found = find(element, *path)
    return "" if found is None else str(found.get(w("val"), ""))


def number(element: Element, *path: str, default: int = 0) -> int:
    text = value(element, *path)
    return int(text) if text.isdecimal() else default


def is_on(switch: Element) -> bool:
    return switch is not None and value(switch) not in ("0", "false", "off")


def new(tag: str, /, **attributes: object) -> Element:
    named = {w(name): str(each) for name, each in attributes.items()}
    return etree.Element(w(tag), named, nsmap={"w": MAIN})


def add(parent: Element, tag: str, /, **attributes: object) -> Element:
    parent.append(child := new(tag, **attributes))
    return child


def leading(parent: Element, tag: str) -> Element:
    """The child that has to come first, such as a run's properties. It is made if need be."""
    if not has(parent, tag):
        parent.insert(0, new(tag))
    return find(parent, tag)


def remove(parent: Element, *tags: str) -> None:
    for child in list(parent.iterchildren(*map(w, tags))):
        parent.remove(child)


def paragraph_of(element: Element) -> Element:
    return element if element.tag == w("p") else next(element.iterancestors(w("p")))


def outline(element: Element) -> tuple[object, ...]:
    """Equal for elements that say the same."""
    return element.tag, sorted(element.items()), [outline(child) for child in element]
