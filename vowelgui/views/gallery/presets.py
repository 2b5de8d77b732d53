"""The gallery: a figure of each sort to start from, fitted to the data at hand."""

from core.study.figures import FigureSpec
from vowelgui.views.gallery.drawing import Material

# Hz, and the 15 that Persson & Jaeger (2023) compare with it.
FIFTEEN = (
    "hz", "mel", "bark", "erb", "semitones", "syrdal-gopal", "miller", "ccure-hz", "ccure-mel", "ccure-bark",
    "ccure-erb", "ccure-semitones", "nearey1", "nearey2", "gerstman", "lobanov",
)  # fmt: skip
_MOST_GROUPS = 6


def presets(material: Material) -> list[FigureSpec]:
    """List the gallery's figures. One that the data cannot fill says why when it is drawn."""
    study, dataset = material.study, material.prepared.dataset
    chosen = [name for name in study.normalizers if name != "hz"]
    normalized = ("lobanov" if "lobanov" in chosen or not chosen else chosen[0],)
    trained = material.results.study.normalizers if material.results else study.normalizers
    heard = normalized if normalized[0] in trained else trained[:1]
    columns = dataset.talker_columns
    groups = [name for name, column in columns.items() if 1 < len(column.labels.names) <= _MOST_GROUPS]
    group = dataset.mapping["gender"] if dataset.mapping.get("gender") in groups else next(iter(groups), "")
    number = next(iter(dataset.telling_columns), "")
    few_talkers = "talker" if len(dataset.talker.names) <= _MOST_GROUPS else ""
    space = FigureSpec(normalizers=normalized)
    return [
        space.replace(name="Vowel space"),
        space.replace(name="Hulls", layers=("tokens", "means", "hulls"), level=100.0),
        space.replace(name="Density contours", layers=("means", "density"), level=50.0),
        FigureSpec(name="By talker", panels="talker"),
        space.replace(name="By group", panels=group or study.subset_by or "talker"),
        FigureSpec(name="By normalizer", normalizers=study.normalizers, layers=("means", "ellipses")),
        FigureSpec(name="The 2023 paper's accounts", normalizers=FIFTEEN, layers=("means", "ellipses")),
        FigureSpec(
            name="Group means", normalizers=("hz", *normalized), colour=group or few_talkers, layers=("means", "joined")
        ),
        FigureSpec(name="Pairs of cues", kind="pairs"),
        space.replace(name="Trajectories", layers=("means", "trajectories")),
        space.replace(name="Formants over time", kind="tracks"),
        space.replace(name="Across talkers", kind="trend", across=number, panels="vowel"),
        FigureSpec(name="Accuracies", kind="accuracy"),
        FigureSpec(name="Confusions", kind="confusions", normalizers=heard, width=12.0),
        FigureSpec(name="Territory", normalizers=heard, layers=("territory",)),
        FigureSpec(name="Constraint rankings", kind="rankings", normalizers=heard),
        FigureSpec(name="Whole grammar", kind="grammar", normalizers=heard),
        FigureSpec(name="Tableau", kind="tableau", normalizers=heard, width=12.0),
    ]
