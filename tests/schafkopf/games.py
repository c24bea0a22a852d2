"""Whole games without Laufende: each seat's cards, in the order that it plays them."""

# Seat 0 plays a Herz Solo; the key is what it takes.
SOLO = {
    "no trick": (
        "H9 HO SK E7 EA GT G9 S9",
        "HT EU S8 SU EO GA EK S7",
        "SO H7 GU HU HK G7 ET E9",
        "H8 GO SA HA ST G8 E8 GK",
    ),
    "a trick without points": (
        "G7 E9 G8 HA H9 SU E7 GO",
        "GA EA GK HT S9 HU S8 EO",
        "G9 ST GT SO S7 HO SK SA",
        "E8 ET H8 EU H7 GU EK HK",
    ),
    "30": (
        "GA HT ST E9 G7 SA EO H8",
        "G9 HU S8 EA G8 H9 GT EU",
        "GK H7 S7 ET SU HK E7 EK",
        "HA SO SK E8 GU S9 GO HO",
    ),
    "31": (
        "HU H8 GT HT E9 E8 EO EA",
        "H9 HK GK E7 S8 ET GA S7",
        "GO GU G7 SO ST SK G8 S9",
        "SU H7 G9 HA SA EK HO EU",
    ),
    "60": (
        "HU SK GK HT H7 GO SO HK",
        "EU E9 GT HO ET HA SU E7",
        "H9 S8 G9 H8 E8 GU S9 EA",
        "EO SA GA G8 EK S7 G7 ST",
    ),
    "61": (
        "S7 EU HK HU H9 EO H7 H8",
        "SA G9 GU SK HO GT E8 G7",
        "S8 G8 SU GA SO E9 GO EK",
        "S9 GK HT ST HA E7 ET EA",
    ),
    "89": (
        "H7 HT HA SO SA HO GU EU",
        "SU G9 H9 E9 S8 E8 S7 ET",
        "GO G7 EO HK ST H8 G8 GK",
        "HU GA GT EK S9 SK EA E7",
    ),
    "90": (
        "H8 H9 EO GA SA GU HU GO",
        "HO EA EU SU S8 HT ST ET",
        "HA E7 GT G9 S9 E8 E9 GK",
        "SO EK H7 G7 S7 HK G8 SK",
    ),
    "91": (
        "G7 HT HO H9 H7 SO EU SU",
        "GA EK GU HK HU EA GO E7",
        "G8 GT HA EO G9 GK SK SA",
        "S7 ET H8 E8 E9 ST S9 S8",
    ),
    "120 in seven tricks": (
        "EO H7 EU GO SO H9 GU HT",
        "SU G7 G9 SK S7 SA G8 EK",
        "HO H8 HA HK S8 ST E9 E7",
        "HU S9 EA GA GT E8 GK ET",
    ),
    "every trick": (
        "EO SO HO H7 SU H9 HU HT",
        "HA GU EU GK E7 S8 EK SK",
        "GO H8 HK E8 SA E9 GT ET",
        "S9 EA S7 GA G7 G8 G9 ST",
    ),
}
# Seat 0 calls the Eichel Sau of seat 2; the key is what the two take.
SAUSPIEL = {
    "60": (
        "EO G9 HK HA ST GO EK H8",
        "HT G8 SO GU SK HO ET S9",
        "H9 G7 S8 E9 S7 GT EA E8",
        "HU GA H7 SU SA GK E7 EU",
    ),
    "61": (
        "ET HO HT H7 H9 SK HK G8",
        "E7 EU G7 S7 GT ST GK GA",
        "EA GO SO HU E9 S8 S9 SA",
        "EK EO H8 HA E8 SU GU G9",
    ),
    "95": (
        "HO E9 EU HA HK H8 HU HT",
        "H9 E8 H7 GK GU SK G8 ST",
        "SU EA GO G9 S9 SA E7 S8",
        "EO ET SO GT GA S7 EK G7",
    ),
}
# The key is each seat's points.
RAMSCH = {
    "31 25 25 39": (
        "EK GO SO GA G9 SA EO SK",
        "E9 GU H7 H9 E7 E8 HO S8",
        "ET SU HA G8 ST HT G7 GT",
        "EA HU EU GK S9 HK S7 H8",
    ),
    "42 10 42 26": (
        "H9 G8 EU SO S8 HA HK H8",
        "SU GT EK HU GA SA EA ST",
        "GO G7 E7 HT H7 S7 GU SK",
        "EO G9 E9 HO GK S9 ET E8",
    ),
    "67 21 0 32": (
        "E8 HA GO EO SO SU H8 EA",
        "ET SK HT H7 S7 G9 G7 GT",
        "E7 S9 HU E9 EK ST G8 S8",
        "SA HO HK H9 EU GU GA GK",
    ),
    "63 57 0 0": (
        "HO EA H9 GO HT H7 EO E9",
        "HK ET HA SU SO EU G8 S7",
        "GU EK H8 GK E8 ST S8 SA",
        "HU E7 GA G9 S9 GT G7 SK",
    ),
    "120 0 0 0 in seven tricks": (
        "HA SO GO EO S8 HO H7 HT",
        "HK SU SA ST G7 E8 GA EA",
        "H8 GU HU EU S7 E7 G8 EK",
        "H9 GT G9 SK S9 ET E9 GK",
    ),
}

# Single hands.
SIE = "EO GO HO SO EU GU HU SU"
SAFE_BETTEL = "E7 E8 G7 G8 H7 H8 S7 S8"
