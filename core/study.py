"""One immutable description of an analysis. `core.study_file` gives its TOML form."""

import os
import re
from collections.abc import Callable
from itertools import chain, repeat
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

import msgspec
import numpy as np

from core import limits
from core.data.cues import Cue
from core.data.exclusions import as_marks
from core.data.preparation import Preparation, Prepared
from core.data.source import Source
from core.errors import InputError
from core.evaluation.splits import Split
from core.models import GLA, AnyListener
from core.models.listener import Counting, Decision
from core.normalization import Normalizer, account
from core.settings import Settings, about
from core.view import View
from resources import EXAMPLES

if TYPE_CHECKING:
    from core.data.dataset import Dataset

ADAPTATION_SIZES = (2, 3, 5, 8, 12, 20, 30, 50, 100)
THEMSELVES = "themselves"


class Published(Settings, frozen=True):
    """A paper's accuracies, by normalizer, to set beside ours in a column of the summary."""

    cues: str
    subset: str
    accuracy: dict[str, float]
    column: Annotated[str, msgspec.Meta(pattern=r"^published\w*$")] = "published"


class Study(Settings, frozen=True):
    title: str = ""
    # Shown with the results.
    note: str = ""
    normalizers: tuple[str, ...] = ("hz", "lobanov", "nearey1", "gerstman")
    cues: tuple[tuple[str, ...], ...] = (("F1", "F2"),)
    # Each value of this column is also analysed alone.
    subset_by: str = ""
    counting: Annotated[
        Counting,
        about(
            "Count equally",
            "With vowels, a rare vowel weighs as much as a common one, in training and in the accuracy. With tokens, "
            "as in both papers, chance is the share of the commonest vowel.",
        ),
    ] = "vowels"
    learners: Annotated[
        int,
        about("Learners", "How many GLA learners train on each fold. Their results are averaged.", ge=1, le=10_000),
    ] = 1
    seed: Annotated[int, about("Seed", "One seed gives one result.", ge=0, le=2**31 - 1)] = 0
    duration: Annotated[
        Literal["account", "centred", "log-z"],
        about(
            "Duration",
            "As the account has it (raw, except under C-CuRE), or for every account centred by talker, or its "
            "logarithm z-scored by talker.",
        ),
    ] = "account"
    dynamics: Annotated[
        Literal["account", "z"],
        about(
            "Dynamic cues",
            "Time points and DCT coefficients come from the track as the account normalizes it. With z, each is then "
            "z-scored by talker.",
        ),
    ] = "account"
    intervals: Annotated[
        Literal["auto", "folds"],
        about(
            "Intervals",
            "Auto is over the test talkers, or over tokens if there is only one. Folds averages each fold's interval "
            "over tokens, as Persson & Jaeger did.",
        ),
    ] = "auto"
    # Numbers of tokens heard from a new talker.
    adaptation: tuple[Annotated[int, msgspec.Meta(ge=1)], ...] = ()
    # Whose parameters normalize stimuli that come from no talker of the data: a talker's name, or THEMSELVES.
    reference_talker: str = ""
    # Two vowels.
    overlap: tuple[str, ...] = ()
    data: Source = msgspec.field(default_factory=Source)
    preparation: Preparation = msgspec.field(default_factory=Preparation)
    split: Split = msgspec.field(default_factory=Split)
    models: tuple[AnyListener, ...] = (GLA(),)
    # A table of real listeners' responses.
    responses: Source = msgspec.field(default_factory=Source)
    published: tuple[Published, ...] = ()
    view: View = msgspec.field(default_factory=View)

    @property
    def sources(self) -> list[Path]:
        """The files that it reads, which nothing may overwrite."""
        return self.data.paths + self.responses.paths

    def accepting_changes(self) -> "Study":
        """Forget the checksums. Tokens excluded by number may now be others, so those exclusions are refused."""
        if any(isinstance(each, int) for each in self.preparation.exclude):
            raise InputError(
                "The study excludes single tokens by number, which may mean other tokens in changed data. "
                "Remove its `exclude` list first."
            )
        return self.without_checksums()

    def without_checksums(self) -> "Study":
        return self.replace(data=self.data.replace(checksums=()), responses=self.responses.replace(checksums=()))

    def with_marks(self, dataset: "Dataset") -> "Study":
        """Describe the excluded tokens so that they are found again, should the files change."""
        return self.replace(preparation=self.preparation.replace(exclude=as_marks(self.preparation.exclude, dataset)))

    def runs_like(self, ran: "Study") -> bool:
        """Say whether running this study would give the results of one that was run."""
        same_data = self.data.checksums in ((), ran.data.checksums)
        own, other = (each.without_checksums().replace(view=View()).with_files(_real_path) for each in (self, ran))
        return same_data and self.responses.checksums in ((), ran.responses.checksums) and own == other

    def with_files(self, change: Callable[[str, str], str]) -> "Study":
        """Return a copy with other paths. `change` gets each of the user's files, and its checksum or nothing."""

        def changed(source: Source) -> Source:
            pairs = zip(source.files, chain(source.checksums, repeat("")), strict=False)
            return source.replace(files=tuple(file if file in EXAMPLES else change(file, own) for file, own in pairs))

        return self.replace(data=changed(self.data), responses=changed(self.responses))

    @property
    def decisions(self) -> dict[str, Decision]:
        """Each listener's decision rule. One that names none follows another that does, so that they compare."""
        named: dict[str, Decision] = {m.name(): m.decision for m in self.models if m.decision != "auto"}
        usual = {model.usual_decision for model in self.models}
        default: Decision = usual.pop() if len(usual) == 1 else "criterion"
        shared = next(iter(named.values()), default)
        return {model.name(): named.get(model.name(), shared) for model in self.models}

    def deciding_by(self, decision: str) -> "Study":
        """Return a copy in which every listener names this rule, or with "auto" none does."""
        return self.replace(models=tuple(model.replace(decision=decision) for model in self.models))

    def deciding_as(self, other: "Study") -> "Study":
        """Return a copy whose listeners name the rules that their namesakes in another study do."""
        rules = {model.name(): model.decision for model in other.models}
        return self.replace(models=tuple(m.replace(decision=rules.get(m.name(), m.decision)) for m in self.models))

    def normalizer(
        self, name: str, prepared: Prepared, basis: np.ndarray | None = None, training: np.ndarray | None = None
    ) -> Normalizer:
        """Fit an account on the talkers' whole speech, for the tokens that pass the filters.

        `basis` and `training` mask the speech, as in `Account.fit`.
        """
        return account(name).fit(prepared.speech, basis, training, self.duration, self.dynamics).on(prepared.tokens)

    def checked(self) -> "Study":
        """With every value within its limits and cues in their standard spelling, or an InputError."""
        study = from_builtins(msgspec.to_builtins(self))
        for what, chosen in (("normalizer", study.normalizers), ("model", study.models), ("cue", study.cues)):
            if not chosen or () in chosen:
                raise InputError(f"Choose at least one {what}.")
        cues = tuple(tuple(dict.fromkeys(str(Cue.parse(cue)) for cue in cue_set)) for cue_set in study.cues)
        limits.require_at_most(max(map(len, cues)), limits.CUES, "cues", "A cue set")
        if len({model.name() for model in study.models}) < len(study.models):
            raise InputError("A study can hold each model once.")
        for model in study.models:
            model.check()
        if study.overlap and (len(study.overlap) != 2 or len(set(study.overlap)) != 2):
            raise InputError("Overlap takes two different vowels.")
        normalizers = tuple(account(name).name for name in dict.fromkeys(study.normalizers))
        return study.replace(cues=tuple(dict.fromkeys(cues)), normalizers=normalizers)


def _real_path(file: str, checksum: str) -> str:
    return os.path.realpath(file)


def from_builtins(settings: object) -> Study:
    try:
        return msgspec.convert(settings, Study)
    except msgspec.ValidationError as error:
        problem, _, where = str(error).replace("`", "").partition(" - at $.")
        if unknown := re.match(r"Object contains unknown field (.*)", problem):
            raise InputError(f"There is no setting “{where and where + '.'}{unknown[1]}”.") from error
        problem = re.sub(r"\bint\b", "a whole number", re.sub(r"\bfloat\b", "a number", problem))
        problem = problem.replace("Invalid enum value", "It cannot be").replace(
            "Object missing required field", "It needs"
        )
        raise InputError(f"The setting “{where}” is not valid. {problem}.") from error
