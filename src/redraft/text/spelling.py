"""English words that are spelt one way in Britain and another in America.

Only a spelling that is wrong in every sense of the word is listed. "Program", "meter", "check" and
"license" are British words too, so they are never taken for American ones.
"""

from collections.abc import Iterator
from functools import cache

# Each family: the British and the American letters, the stems before them and the endings after.
_FAMILIES = (
    (
        "our",
        "or",
        """arb ard arm behavi cand clam col demean discol dishon endeav fav ferv flav harb hon hum
        lab misbehavi multicol neighb od parl ranc rum sav savi splend tum unfav val vap vig
        watercol""",
        "- s ed ing ful fully less able ably ite ites itism hood hoods ly al ally er ers y",
    ),
    (
        "is",
        "iz",
        """agon apolog author capital categor central character civil colon commercial critic custom
        decentral digit emphas empath energ equal familiar fertil final formal general global harmon
        hospital hypothes ideal immun incentiv industrial initial item jeopard legal local magnet
        maxim memor mesmer minim mobil modern moistur monet monopol national neutral normal optim
        organ patron penal personal popular pressur priorit privat public random rational real
        recogn reorgan revital revolution sanit scrutin serial social special stabil standard steril
        subsid summar symbol sympath synchron synthes unauthor unrecogn util vandal visual vocal""",
        "e es ed ing er ers ation ations ational able",
    ),
    ("ys", "yz", "anal catal paral", "e ed ing er ers"),
    ("re", "er", "calib cent epicent fib lit lust meag sab somb spect theat", "- s"),
    ("re", "er", "centimet kilomet millilit millimet", "- s"),
    ("ce", "se", "defen offen preten", "- s less"),
    (
        "ll",
        "l",
        "cance channe counse dia due equa fue labe leve marve mode signa tota trave tunne",
        "ed ing er ers or ors ous",
    ),
    ("l", "ll", "enro fulfi", "- s ment ments"),
)
_PAIRS = """
    aeroplane/airplane aeroplanes/airplanes aluminium/aluminum anaemia/anemia centred/centered
    anaesthetic/anesthetic cosy/cozy cosier/cozier diarrhoea/diarrhea grey/gray greyish/grayish
    instalment/installment instalments/installments jewellery/jewelry jeweller/jeweler
    leukaemia/leukemia manoeuvre/maneuver manoeuvres/maneuvers mould/mold moulds/molds mouldy/moldy
    moulded/molded moustache/mustache oestrogen/estrogen orthopaedic/orthopedic plough/plow
    paediatric/pediatric paediatrician/pediatrician pyjamas/pajamas sceptic/skeptic
    sceptical/skeptical scepticism/skepticism skilful/skillful wilful/willful woollen/woolen
"""
_ONLY_BRITISH = """
    ageing/aging cheque/check cheques/checks kerb/curb licence/license licences/licenses metre/meter
    metres/meters practise/practice practised/practiced practising/practicing programme/program
    programmes/programs storey/story tyre/tire tyres/tires
"""
_ONLY_AMERICAN = "catalogue/catalog catalogues/catalogs practising/practicing practised/practiced"
_ON_BOTH_SIDES = ("humoral", "laborite", "dialer")


@cache
def respellings(variety: str) -> dict[str, str]:
    """The other variety's spellings, each with its "british" or "american" one."""
    if variety == "british":
        pairs = [(us, uk) for uk, us in (*_regular(), *_pairs(_PAIRS), *_pairs(_ONLY_AMERICAN))]
    else:
        pairs = [*_regular(), *_pairs(_PAIRS), *_pairs(_ONLY_BRITISH)]
    return {wrong: right for wrong, right in pairs if wrong not in _ON_BOTH_SIDES}


def _regular() -> Iterator[tuple[str, str]]:
    for british, american, stems, endings in _FAMILIES:
        for stem in stems.split():
            for ending in endings.split():
                yield f"{stem}{british}{ending}".strip("-"), f"{stem}{american}{ending}".strip("-")


def _pairs(listed: str) -> Iterator[tuple[str, str]]:
    return ((pair.partition("/")[0], pair.partition("/")[2]) for pair in listed.split())
