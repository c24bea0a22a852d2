"""The words, German and English, by which a score sheet's rows and columns are known."""

import re
from functools import partial
from unicodedata import normalize

_pattern = partial(re.compile, flags=re.IGNORECASE)

DASHES = "\N{MINUS SIGN}\N{EN DASH}\N{EM DASH}\N{HYPHEN}"
_SO_FAR = r"(end|zwischen|konto|spiel|punkte)?stand|saldo|balance"
_TOTAL = rf"{_SO_FAR}|\w*summen?|sums?|(sub|grand )?totals?|(ins)?gesamt\w*|(end)?ergebnis|Σ|∑"
_NUMBER = r"nr|no|nummer|number|spiel|runde|game|round"
_NOTE = r"notiz(en)?|notes?|[ab][ne]merkung(en)?|kommentare?|comments?"
_WHICH = rf"nach|after|in|{_NUMBER}|abend|seite|page|euro?|cent"  # as in "Stand nach Runde 2"

# Rows.
RULED_LINE = _pattern(rf"[-=_:+|\s{DASHES}]+")
TOTAL = _pattern(rf"({_TOTAL})(?!\w)")  # a note may begin so, too
ONLY_TOTAL = _pattern(rf"({_TOTAL})(\W*|\W+({_WHICH})({_WHICH}|[\W\d])*)")
SCORE_SO_FAR = _pattern(_SO_FAR)
MONEY = _pattern(r"€|\b(euro?|cent|betrag|geld|money)\b|zahl|paid|pay")
CARRIED_OVER = _pattern(r"übertrag|(carried|brought) (over|forward)")
STATISTIC = _pattern(
    r"((durch)?schnitt|mittel(wert)?|Ø|average|mean|platz|rang|rank|place|siege|wins)\W*"
)
GAME_NUMBER = _pattern(rf"(?:{_NUMBER})?[ #.]*(?P<number>\d{{1,9}})[.):]?")

# Columns. A player may be called as some of these, which the amounts then show.
NUMBERS = _pattern(rf"#|(lfd\W*)?({_NUMBER})(\W*(nr|no))?\W*")
NOTES = _pattern(rf"({_NOTE})\W*")
POT = _pattern(r"(stock|pott?|topf|kasse|kitty)\W*")
NO_PLAYER = _pattern(
    rf"{NUMBERS.pattern}|{NOTES.pattern}|{POT.pattern}|({_TOTAL}|datum|date|tag|zeit|time"
    r"|kontrolle|probe|differenz|check|tarif|preis|price|wert|laufende)\W*"
)
EXTRAS = _pattern(r"(kontra|re|klopfer|leger|bock|tout|ramsch|strafe|bonus|extras?)\W*")
BALANCES = _pattern(rf"(?<![^\W_])({_TOTAL}|konto|kum\w*|cum\w*|running)(?![^\W_])")
ROLES = _pattern(r"\b(rolle|role|position)\b")


def name_key(name: str) -> str:
    """The same for all ways of typing a name."""
    return normalize("NFKC", " ".join(name.split())).casefold()


def words_in(heading: str) -> list[str]:
    return re.findall(r"[^\W\d_]+", name_key(heading))
