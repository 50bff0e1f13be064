"""Spells out the contractions, abbreviations and typos of English briefs, one word at a time."""

_SPELLINGS = {
    "do not": "don't dont donot",
    "does not": "doesn't doesnt",
    "should not": "shouldn't shouldnt",
    "must not": "mustn't mustnt",
    "can not": "can't cant cannot",
    "will not": "won't",
    "did not": "didn't didnt",
    "would not": "wouldn't wouldnt",
    "you are": "you're",
    "is not": "isn't isnt",
    "are not": "aren't arent",
    "it is": "it's",
    "that is": "that's",
    "here is": "here's heres",
    "there is": "there's",
    "i would": "i'd",
    "we would": "we'd",
    "give me": "gimme",
    "let us": "let's",
    "please": "pls plz kindly",
    "1 time": "once",
    "2 times": "twice",
    "3 times": "thrice",
    "at least": "atleast",
    "at most": "atmost",
    "without": "w/o",
    "up to": "upto",
    "than": "thn",
    "max": "maximum maximal maximally maxium maximun",
    "min": "minimum minimally minimun minumum",
    "approximately": "approx aprox appx roughly circa",
    "about": "abt abotu abuot",
    "under": "undr udner",
    "words": "wds wrds wrods wods wordz owrds wordds",
    "word": "wd wrd wrod",
    "word count": "wordcount wc",
    "characters": "chars chrs",
    "character": "char",
    "paragraphs": "paras parags grafs",
    "paragraph": "para",
    "sentences": "sents",
    "bullets": "bullits bulets",
    "bullet points": "bulletpoints",
    "commas": "comas",
    "emojis": "emoji's emojies emojiis",
    "lower case": "lowercase lowercases lowercased",
    "upper case": "uppercase uppercased",
    "all caps": "allcaps",
    "keywords": "kws",
    "subject": "subj",
    "description": "desc",
    "summarize": "summarise",
    "italicize": "italicise",
    "capitalize": "capitalise",
    "capitalized": "capitalised",
    "capitalization": "capitalisation",
    "emphasize": "emphasise",
    "write": "wirte wrtie",
}
_SPELT_OUT = {typed: word for word, forms in _SPELLINGS.items() for typed in forms.split()}

# Words that are a slip only straight after another: "less then", "at lease".
_SLIPS = {
    "then": ("than", ("less ", "more ", "fewer ", "longer ", "shorter ", "greater ")),
    "that": ("than", ("no less ", "no more ", "fewer ")),
    # Not a slip, but a polite wish that would otherwise read as a condition.
    "if": ("that", ("love it ", "like it ", "appreciate it ", "be great ", "be nice ", "be good ")),
    "u": ("you", ("can ", "could ")),
    "lease": ("least", ("at ",)),
    "lest": ("least", ("at ",)),
    "leat": ("least", ("at ",)),
    "worlds": ("words", ("0 ", "hundred ")),
    "works": ("words", ("00 ", "50 ")),
    "w": (" words", ("0", "5", "0k")),
}

# Any word one slip away from these is taken for them, unless it is a real word too.
_OFTEN_MISSPELT = (
    *("sentence", "sentences", "paragraph", "paragraphs", "character", "characters", "hashtags"),
    *("approximately", "exactly", "between", "separate", "separated", "asterisk", "asterisks"),
    *("exclamation", "placeholder", "placeholders", "semicolons", "include", "repeat"),
    *("lowercase", "uppercase", "postscript", "highlight", "quotation", "response", "language"),
    *("keyword", "keywords", "markdown", "brackets", "maximum", "minimum", "capitalized"),
)
_REAL_NEIGHBOURS = frozenset(
    {"sentenced", "sentience", "approximate", "separates", "includes", "included", "hashtag"}
    | {"postscripts", "highlights", "quotations", "responses", "languages", "bracket", "brackens"}
    | {"capitalize", "capitalizes", "markdowns"}
    | {"semicolon", "exclamations", "repeats", "repeal", "repent", "reheat", *_OFTEN_MISSPELT}
)


def respell(word: str, *, after: str) -> str:
    """A word in the spelling that cues expect, given the text that it comes after."""
    word = word.lower().replace("’", "'")
    if word in _SLIPS and after.endswith(_SLIPS[word][1]):
        return _SLIPS[word][0]
    if word in _SPELT_OUT:
        return _SPELT_OUT[word]
    if len(word) < 6 or word in _REAL_NEIGHBOURS:
        return word
    word = next((meant for meant in _OFTEN_MISSPELT if _one_slip_apart(word, meant)), word)
    return _SPELT_OUT.get(word, word)


def _one_slip_apart(typed: str, meant: str) -> bool:
    """Whether one letter is missing, extra, wrong or swapped with the next."""
    if typed[0] != meant[0] or abs(len(typed) - len(meant)) > 1:
        return False
    shared = min(len(typed), len(meant))
    at = next((at for at in range(shared) if typed[at] != meant[at]), shared)
    typed, meant = typed[at:], meant[at:]
    swapped = typed[1::-1] + typed[2:]
    return meant in (typed[1:], swapped) or meant[1:] in (typed, typed[1:])
