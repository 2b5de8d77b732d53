"""One immutable description of an analysis. `core.study.file` gives its TOML form."""

import os
from collections.abc import Callable, Mapping
from itertools import chain, repeat
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, Literal

import msgspec
import numpy as np

from core import limits
from core.data.cues import standard_spelling
from core.data.exclusions import as_marks
from core.data.preparation import Preparation, Prepared
from core.data.source import Source
from core.errors import InputError
from core.models import GLA, LISTENERS, Listener
from core.models.listener import Counting, Decision
from core.models.variants import Variant, variants
from core.normalization import Account, Normalizer, OwnAccount, account
from core.normalization.own import catalogue
from core.settings import Settings, about, converted
from core.study.continuum import check_sounds
from core.study.describing import Describing
from core.study.figures import FigureSpec
from core.study.split import Split
from core.study.view import Limit, View
from core.words import listed, quoted
from resources import EXAMPLES

if TYPE_CHECKING:
    from core.data.dataset import Dataset

THEMSELVES = "themselves"
# The fields of a study that name files, besides its own data.
OTHER_SOURCES = ("responses", "stimuli", "test_on", "continue_on")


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
            "Other cues",
            "Duration, and any other cue that is no frequency: as the account has it (raw, except under C-CuRE), or "
            "for every account centred by talker, or z-scored by talker (duration by its logarithm).",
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
    models: tuple[Listener, ...] = (GLA(),)
    # A table of real listeners' responses.
    responses: Source = msgspec.field(default_factory=Source)
    # Sounds to predict the hearing of: a table, or else each one's cues as typed.
    stimuli: Source = msgspec.field(default_factory=Source)
    sounds: tuple[dict[str, Limit], ...] = ()
    # The talker whose parameters those typed take, if not the reference talker.
    voice: str = ""
    # Other speech: to test on while all of the data trains, or to learn as a second language.
    test_on: Source = msgspec.field(default_factory=Source)
    continue_on: Source = msgspec.field(default_factory=Source)
    # For vowels of the tested or the second speech, the data's vowel that is the same. An empty one says that none is.
    matches: dict[str, str] = msgspec.field(default_factory=dict)
    own_accounts: tuple[OwnAccount, ...] = ()
    describe: Describing = msgspec.field(default_factory=Describing)
    figures: tuple[FigureSpec, ...] = ()
    published: tuple[Published, ...] = ()
    # The settings of the analyses that have no field above, by their keys.
    further: dict[str, Any] = msgspec.field(default_factory=dict)
    view: View = msgspec.field(default_factory=View)

    @property
    def sources(self) -> list[Path]:
        """The files that it reads, which nothing may overwrite."""
        others = (path for source in self.other_sources.values() for path in source.paths)
        return [*self.data.paths, *(Path(join.file) for join in self.data.joins), *others]

    @property
    def other_sources(self) -> dict[str, Source]:
        """Those of OTHER_SOURCES that it has, by name."""
        return {name: getattr(self, name) for name in OTHER_SOURCES if getattr(self, name).files}

    @property
    def accounts(self) -> Mapping[str, Account]:
        """Every account that it could use, by name: those built in, and its own."""
        return catalogue(self.own_accounts)

    @property
    def chosen_accounts(self) -> list[Account]:
        return [account(name, self.accounts) for name in self.normalizers]

    def without_account(self, name: str) -> "Study":
        """Return a copy without one of its own accounts, and without the chains that use it."""
        gone = {name.casefold()}
        for each in self.own_accounts:
            if gone & set(map(str.casefold, each.chain)):
                gone.add(each.name.casefold())
        return self.replace(
            own_accounts=tuple(each for each in self.own_accounts if each.name.casefold() not in gone),
            normalizers=tuple(each for each in self.normalizers if each.casefold() not in gone),
        )

    def normalizing(self) -> "Study":
        """Return a study with only those of its settings that decide the normalized values of prepared tokens."""
        return Study(
            **{name: getattr(self, name) for name in ("normalizers", "own_accounts", "cues", "duration", "dynamics")}
        )

    def presented_as(self, other: "Study") -> "Study":
        """Return a copy with another study's settings wherever those bear on no training."""
        return self.replace(describe=other.describe, figures=other.figures, view=other.view)

    def accepting_changes(self) -> "Study":
        """Forget the checksums. Tokens excluded by number may now be others, so those exclusions are refused."""
        if any(isinstance(each, int) for each in self.preparation.exclude):
            raise InputError(
                "The study excludes single tokens by number, which may mean other tokens in changed data. "
                "Remove its `exclude` list first."
            )
        return self.without_checksums()

    def without_checksums(self) -> "Study":
        others = {name: source.without_checksums() for name, source in self.other_sources.items()}
        return self.replace(data=self.data.without_checksums(), **others)

    def with_marks(self, dataset: "Dataset") -> "Study":
        """Describe the excluded tokens so that they are found again, should the files change."""
        return self.replace(preparation=self.preparation.replace(exclude=as_marks(self.preparation.exclude, dataset)))

    def runs_like(self, ran: "Study") -> bool:
        """Say whether running this study would give the results of one that was run."""
        same_data = self.data.checksums in ((), ran.data.checksums)
        same_data &= all(a.checksum in ("", b.checksum) for a, b in zip(self.data.joins, ran.data.joins, strict=False))
        own, other = (each.without_checksums().replace(view=View()).with_files(_real_path) for each in (self, ran))
        same_data &= all(
            each.checksums in ((), getattr(ran, name).checksums) for name, each in self.other_sources.items()
        )
        return same_data and own == other

    def with_files(self, change: Callable[[str, str], str]) -> "Study":
        """Return a copy with other paths. `change` gets each of the user's files, and its checksum or nothing."""

        def changed(source: Source) -> Source:
            pairs = zip(source.files, chain(source.checksums, repeat("")), strict=False)
            files = tuple(file if file in EXAMPLES else change(file, own) for file, own in pairs)
            joins = tuple(join.replace(file=change(join.file, join.checksum)) for join in source.joins)
            return source.replace(files=files, joins=joins)

        return self.replace(
            data=changed(self.data), **{name: changed(each) for name, each in self.other_sources.items()}
        )

    def setting(self, key: str) -> Any:
        """Return an analysis's setting, or None if the study has none."""
        return getattr(self, key) if key in self.__struct_fields__ else self.further.get(key)

    def with_setting(self, key: str, value: Any) -> "Study":
        """Return a copy with an analysis's setting changed, or with None taken out."""
        if key in self.__struct_fields__:
            return self.replace(**{key: getattr(Study(), key) if value is None else value})
        others = {other: each for other, each in self.further.items() if other != key}
        return self.replace(further=others if value is None else others | {key: value})

    @property
    def variants(self) -> dict[str, Variant]:
        """The listeners, by the names that results give them."""
        return {variant.name: variant for variant in variants(self.models)}

    @property
    def decisions(self) -> dict[str, Decision]:
        """Each listener's decision rule. One that names none follows another that does, so that they compare."""
        rules = {name: variant.listener.decision for name, variant in self.variants.items()}
        named: dict[str, Decision] = {name: rule for name, rule in rules.items() if rule != "auto"}
        usual = {model.usual_decision for model in self.models}
        default: Decision = usual.pop() if len(usual) == 1 else "criterion"
        shared = next(iter(named.values()), default)
        return {name: named.get(name, shared) for name in rules}

    def deciding_by(self, decision: str) -> "Study":
        """Return a copy in which every listener names this rule, or with "auto" none does."""
        return self.replace(models=tuple(model.replace(decision=decision) for model in self.models))

    def deciding_as(self, other: "Study") -> "Study":
        """Return a copy whose listeners name the rules that their namesakes in another study do."""
        rules = {name: variant.listener.decision for name, variant in other.variants.items()}
        models = (own.replace(decision=rules.get(name, own.decision)) for name, _, own in variants(self.models))
        return self.replace(models=tuple(models))

    def normalizer(
        self, name: str, prepared: Prepared, basis: np.ndarray | None = None, training: np.ndarray | None = None
    ) -> Normalizer:
        """Fit an account on the talkers' whole speech, for the tokens that pass the filters.

        `basis` and `training` mask the speech, as in `Normalizer.fit`.
        """
        chosen = account(name, self.accounts)
        return Normalizer.fit(chosen, prepared.speech, basis, training, self.duration, self.dynamics).on(
            prepared.tokens
        )

    def checked(self) -> "Study":
        """Return the study with its names in their standard spelling, or refuse a value past its limits."""
        study = from_builtins(msgspec.to_builtins(self))
        for what, chosen in (("normalizer", study.normalizers), ("model", study.models), ("cue", study.cues)):
            if not chosen or () in chosen:
                raise InputError(f"Choose at least one {what}.")
        cues = tuple(tuple(dict.fromkeys(map(standard_spelling, cue_set))) for cue_set in study.cues)
        limits.require_at_most(max(map(len, cues)), limits.CUES, "cues", "A cue set")
        if len(study.variants) < len(study.models):
            raise InputError("Two listeners of the study have the same name. Give them different labels or settings.")
        for model in study.models:
            model.check()
        check_sounds(study.sounds)
        if study.continue_on.files and (study.test_on.files or study.split.test_where):
            raise InputError("A study tests on other speech, or learns it as a second language, but not both.")
        if study.continue_on.files and not any(model.has_grammar for model in study.models):
            raise InputError("Only the GLA can go on to a second language. Choose that listener too.")
        normalizers = tuple(dict.fromkeys(each.name for each in study.chosen_accounts))
        return study.replace(cues=tuple(dict.fromkeys(cues)), normalizers=normalizers)


def _real_path(file: str, checksum: str) -> str:
    return os.path.realpath(file)


def from_builtins(settings: dict[str, Any]) -> Study:
    """Make a study of plain values, or refuse with the name of the setting at fault."""
    study = converted({key: value for key, value in settings.items() if key != "models"}, Study)
    if "models" not in settings:
        return study
    models = []
    for i, model in enumerate(converted(settings["models"], list[dict[str, Any]], "models")):
        name = model.get("name")
        if not isinstance(name, str) or name not in LISTENERS:
            raise InputError(
                f"The setting “models[{i}].name” cannot be {quoted(str(name))}. It is {listed(LISTENERS, 20, 'or')}."
            )
        models.append(converted(model, LISTENERS[name], f"models[{i}]"))
    return study.replace(models=tuple(models))
