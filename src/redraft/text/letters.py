"""The lines that open and close a letter."""

import re

GREETING = re.compile(
    r"(?:dear|hi|hello|hey|greetings|good (?:morning|afternoon|evening)|to whom)\b[^.!?\n]{0,60}"
    r"[,:!]?|(?:尊敬的|亲爱的|敬爱的|各位)[^。\n]{0,30}[：:，,！]",
    re.IGNORECASE,
)
SIGNATURE = re.compile(
    r"(?:(?:(?:best|kind|warm|warmest|with) )?(?:regards|wishes|love|gratitude)|best|cheers|warmly"
    r"|(?:yours )?(?:sincerely|truly|faithfully)|yours|(?:many )?thanks|thank you|respectfully)"
    r"(?:,[ \t]*(?:\r?\n|$)|[.!]?[ \t]*\r?\n)|此致",
    re.IGNORECASE,
)
