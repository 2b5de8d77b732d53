"""Write the example tables again: `python -m resources.make_examples`. The two real ones need Praat."""

import csv
import subprocess
import tempfile
from collections.abc import Iterator
from pathlib import Path

import numpy as np

from resources import EXAMPLES

Row = dict[str, object]

# Mean F1 and F2 in Hz: Escudero, Boersma, Rauber & Bion (2009), Table I.
PORTUGUESE_VOWELS = "ieɛaɔou"
PORTUGUESE_MEANS = {
    "female": [(307, 2676), (425, 2468), (646, 2271), (910, 1627), (681, 1054), (442, 893), (337, 812)],
    "male": [(285, 2198), (357, 2028), (518, 1831), (683, 1329), (532, 927), (372, 804), (310, 761)],
}
# Assumed SDs in log Hz.
TALKER_SCALE_SD, TALKER_VOWEL_SD, TOKEN_SD = 0.05, 0.05, (0.07, 0.05)

PRAAT_TRIGRAPHS = {
    r"\ic": "ɪ", r"\ef": "ɛ", r"\ep": "ɛ", r"\ae": "æ", r"\vt": "ʌ", r"\as": "ɑ", r"\ct": "ɔ", r"\hs": "ʊ",
    r"\er\hr": "ɝ", r"\o/": "ø", r"\yc": "ʏ",
}  # fmt: skip
GENDERS = {"m": "male", "f": "female"}
GROUPS = {"m": "man", "w": "woman", "c": "child"}


def simulate_portuguese(seed: int = 2007) -> Iterator[Row]:
    rng = np.random.default_rng(seed)
    for gender, means in PORTUGUESE_MEANS.items():
        for number in range(1, 5):
            scale = rng.normal(0, TALKER_SCALE_SD)
            for vowel, mean in zip(PORTUGUESE_VOWELS, means, strict=True):
                centre = np.log(mean) + scale + rng.normal(0, TALKER_VOWEL_SD, 2)
                for f1, f2 in np.exp(rng.normal(centre, TOKEN_SD, (20, 2))):
                    talker = f"simulated-{gender[0]}{number}"
                    yield {"talker": talker, "gender": gender, "vowel": vowel, "F1": round(f1), "F2": round(f2)}


def praat_formant_table(title: str) -> Iterator[Row]:
    with tempfile.TemporaryDirectory() as folder:
        script = Path(folder, "table.praat")
        script.write_text(f'Create formant table ({title})\nSave as comma-separated file: "table.csv"\n', "ascii")
        subprocess.run(["praat", "--run", script], check=True)
        rows = list(csv.DictReader(Path(folder, "table.csv").read_text("ascii").splitlines()))
    for row in rows:
        yield {
            "talker": row["Speaker"],
            **({"group": GROUPS[row["Type"]]} if "Type" in row else {}),
            "gender": GENDERS[row["Sex"]],
            "vowel": PRAAT_TRIGRAPHS.get(row["IPA"], row["IPA"]),
            **{cue: row[cue] for cue in ("F0", "F1", "F2", "F3") if cue in row},
        }


def write(name: str, rows: list[Row]) -> None:
    with EXAMPLES[name].path.open("w", encoding="utf-8", newline="") as file:
        writer = csv.DictWriter(file, list(rows[0]), lineterminator="\n")
        writer.writeheader()
        writer.writerows(rows)


if __name__ == "__main__":
    write("example:portuguese-simulated", list(simulate_portuguese()))
    write("example:peterson-barney", list(praat_formant_table("Peterson & Barney 1952")))
    write("example:pols-van-nierop", list(praat_formant_table("Pols & Van Nierop 1973")))
