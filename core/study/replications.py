"""The papers' studies. Each is a study file in resources/studies, run like any other."""

from dataclasses import dataclass, field
from pathlib import Path

from core.data.source import Source
from core.errors import InputError
from core.study.study import Study
from resources import STUDIES


@dataclass(frozen=True)
class Replication:
    name: str
    title: str
    # What to give it, as a sentence.
    data: str
    # The bundled examples that stand in when there is no file: the end of their study's name, and a title.
    stand_ins: dict[str, str] = field(default_factory=dict)

    def on(self, source: Source) -> Study:
        """Return the study on the user's files."""
        if not source.files:
            raise InputError(self.data)
        return bundled(self.name).replace(data=source)

    def examples(self) -> dict[str, Study]:
        """Return the study on each of its stand-ins."""
        return {name: bundled(f"{self.name}-{name}") for name in self.stand_ins}


def bundled(name: str) -> Study:
    """Read one of the studies that come with the program."""
    from core.study.file import read_study

    return read_study(Path(STUDIES, f"{name}.toml"))


_SWEDISH = (
    "This study needs the authors' Swedish vowels, Persson_2021_L1_vowels_wDistrOutliers.csv, from osf.io/zb8gx or "
    "from hlplab/SwehVd-article on GitHub."
)
REPLICATIONS = {
    replication.name: replication
    for replication in (
        Replication(
            "escudero-bion-2007",
            "Escudero & Bion (2007)",
            "This study needs a table with a gender column and at least four women and four men.",
            {"portuguese": "simulated Portuguese", "peterson-barney": "Peterson & Barney"},
        ),
        Replication("persson-jaeger-2023", "Persson & Jaeger (2023)", _SWEDISH),
        Replication("swedish-dynamics", "Swedish formant dynamics", _SWEDISH),
    )
}
