"""A paper's methods section, written from a study: its data, each step with its counts, and the references."""

import tomllib
from collections.abc import Iterator
from pathlib import Path

import numpy as np

from core import __version__
from core.analyses import wanted
from core.data.dataset import Dataset
from core.data.preparation import Prepared
from core.data.recoding import count_caught
from core.data.source import Source
from core.data.tracks import middle
from core.description import Description
from core.description.corpus import is_quantity
from core.evaluation.design import Design
from core.evaluation.foreign import Mixed, native_of
from core.models import Listener
from core.settings import parameters, value_title
from core.study import THEMSELVES, Study
from core.words import counted, listed
from resources import EXAMPLES

REFERENCES: dict[str, str] = tomllib.loads(Path(__file__).with_name("references.toml").read_text("utf-8"))
_ALL = 1000
_OTHER_CUES = {"centred": "centred by talker", "log-z": "z-scored by talker (duration by its logarithm)"}
_DECISIONS = {"criterion": "gave its most probable answer", "luce": "gave each answer in proportion to its probability"}


def methods_text(study: Study, description: Description | None = None, design: Design | None = None) -> str:
    """Return paragraphs on a description, on a test of listeners, or on both."""
    subject = description.corpus if description else design
    assert subject
    prepared = native_of(subject.prepared)
    paragraphs = [
        [*_data(prepared.dataset), *_cleaning(prepared)],
        [*_normalization(study, prepared), *_filtering(prepared)],
    ]
    if description:
        paragraphs.append([*_means(description), *_variation(description), *_mergers(description)])
    if design:
        paragraphs.append([*_listeners(study, design), *_testing(design, prepared), *_further(study)])
    paragraphs[-1].append(f"All of this was done in vowelgui {__version__}.")
    text = "\n\n".join(" ".join(sentences) for sentences in paragraphs)
    text = "\n\n".join([text, *_long_lists(prepared)])
    cited = [entry for citation, entry in REFERENCES.items() if citation in text]
    return "\n\n".join([text, "References", *cited] if cited else [text]) + "\n"


def _data(dataset: Dataset) -> Iterator[str]:
    base, source = dataset.base or dataset, dataset.source
    counts = counted(len(base), "token"), counted(len(base.vowel.names), "vowel")
    yield (
        f"The data came from {dataset.name} ({counted(base.rows, 'row')}), which gave {counts[0]} of {counts[1]} from "
        f"{counted(len(base.talker.names), 'talker')}."
    )
    yield from (EXAMPLES[file].credit for file in source.files if file in EXAMPLES)
    if dropped := base.dropped_counts():
        yield f"Rows that gave no token were dropped: {_with_counts(dropped)}."
    for join in source.joins:
        yield f"The columns of {Path(join.file).name} were joined to the tokens by {join.on}."
    for cut in (cut for cut in source.cuts if cut.name in dataset.table):
        yield f"The column {cut.column} was cut into {listed(filter(None, dataset.labels(cut.name).names), _ALL)}."
    if rules := dataset.recoded_by:
        caught = dict(zip((rule.describe() for rule in rules), count_caught(dataset, rules), strict=True))
        yield f"Vowels were recoded: {_with_counts(caught)}."


def _cleaning(prepared: Prepared) -> Iterator[str]:
    settings = prepared.preparation
    names = {old: settings.vowel_name(old) for old in prepared.dataset.vowel.names}
    if renamed := [f"{old} as {new}" for old, new in names.items() if old != new]:
        yield f"Vowels were relabelled: {listed(renamed, 30)}."
    if settings.points:
        yield f"A token's formants were the geometric means over the time points {listed(settings.points, _ALL)}."
    elif prepared.dataset.tracks.points and _is_measured_midway(prepared.dataset):
        points = middle(prepared.dataset.tracks.points)
        yield f"A token's formants were those of the middle time point ({listed(points)})."
    if cleaned := _excluded(prepared, is_speech=False):
        yield f"Before normalizing, {_tokens_were(cleaned)} discarded: {_with_counts(cleaned)}."


def _is_measured_midway(dataset: Dataset) -> bool:
    midway = dataset.tracks.average(middle(dataset.tracks.points)).get("F1")
    return midway is not None and np.array_equal(midway, dataset.cues["F1"], equal_nan=True)


def _normalization(study: Study, prepared: Prepared) -> Iterator[str]:
    accounts = [each for each in study.chosen_accounts if each.name != "hz"]
    if not accounts:
        yield "Frequencies were left in Hz."
        return
    yield (
        f"Frequencies (F) were normalized in {counted(len(accounts), 'way')}. Unless a formula says otherwise, a "
        "statistic was taken for each talker and formant, over that talker's tokens."
    )
    for each in accounts:
        formula = each.formula
        if each.name == "nearey2":
            has_f3 = study.normalizer(each.name, prepared).talkers.population.f3_lift is not None
            formula = f"ln Fn − the mean of the means of {'ln F1, ln F2 and ln F3' if has_f3 else 'ln F1 and ln F2'}"
        yield f"{each.title}{f' ({each.source})' if each.source else ''}: {formula}."
    if study.duration in _OTHER_CUES:
        yield f"Cues that are no frequencies were {_OTHER_CUES[study.duration]}."
    if study.dynamics == "z":
        yield "Time points and DCT coefficients were then z-scored by talker."


def _filtering(prepared: Prepared) -> Iterator[str]:
    if filtered := _excluded(prepared, is_speech=True):
        yield f"After normalizing, {_tokens_were(filtered)} set aside: {_with_counts(filtered)}."
    if prepared.excluded:
        yield f"That left {prepared.tokens.describe()}."


def _means(description: Description) -> Iterator[str]:
    yield (
        f"Means and standard deviations were taken by {listed(['vowel', *description.corpus.by])}, with every talker "
        "weighing equally. A talker's vowel-space area is that of the convex hull of their vowel means in F1 and F2."
    )


def _variation(description: Description) -> Iterator[str]:
    table, corpus = description.table("variation"), description.corpus
    if table.empty:
        return
    yield (
        f"To see what each account removes and keeps (Adank et al. 2004), the vowel means of "
        f"{counted(table['n_talkers'].max(), 'talker')} in {listed(table['cues'].unique(), _ALL)} were standardized, "
        "and the vowels' share of their sum of squares was found."
    )
    sources = [name for name in table["source"].unique() if name in corpus.talker_columns]
    if terms := [
        f"{name} ({'linear' if is_quantity(corpus.talker_columns[name]) else 'a factor'})" for name in sources
    ]:
        yield (
            f"Each vowel's means were regressed on {listed(terms, _ALL)}, and a predictor's share is the extra sum "
            "of squares when it enters last."
        )
    if table["ci_low"].notna().any():
        yield "The 95% intervals of the shares come from a jackknife over talkers."


def _mergers(description: Description) -> Iterator[str]:
    table = description.table("overlap")
    if table.empty or table["pillai"].isna().all():
        return
    talkers = table.dropna(subset="pillai").groupby(["vowel_a", "vowel_b"], sort=False)["talker"].nunique()
    pairs = (f"{first} with {second} ({counted(count, 'talker')})" for (first, second), count in talkers.items())
    yield (
        f"The overlap of {listed(pairs, _ALL)} was measured for each talker with enough tokens, by the Pillai score "
        "of a one-way MANOVA (Hay et al. 2006), the affinity of two Gaussians (Bhattacharyya 1943), and the Euclidean "
        "distance between the two means."
    )


def _long_lists(prepared: Prepared) -> Iterator[str]:
    """Give in full the values of the rules that the text cuts short, such as a stop list."""
    settings, recodes = prepared.preparation, prepared.dataset.recoded_by
    for rule in (*(each for recode in recodes for each in recode.where), *settings.cleaning, *settings.filters):
        for values in (values for values in (rule.keep, rule.drop) if len(values) > 4):
            yield f"In full, the list for {rule.column} is: {', '.join(values)}."


def _listeners(study: Study, design: Design) -> Iterator[str]:
    cues = listed(dict.fromkeys(condition.name for condition in design.conditions), _ALL)
    yield f"Under each account, a listener model was trained to tell the vowels apart by {cues}."
    for name, variant in study.variants.items():
        listener = variant.listener
        yield (
            f"{variant.title} ({listener.source}) had the settings {_settings(listener)}, and "
            f"{_DECISIONS[study.decisions[name]]}."
        )
        if listener.fits_noise or getattr(listener, "perceptual_noise", False):
            yield "Its perceptual noise is a share of each cue's variance (Feldman et al. 2009)."
    if study.subset_by:
        yield f"Each value of {study.subset_by} was also trained and tested alone."


def _testing(design: Design, described: Prepared) -> Iterator[str]:
    study, split, folds = design.study, design.study.split, design.folds
    own = "A test talker was normalized on that talker's own tokens."
    if isinstance(design.prepared, Mixed):
        foreign, matches = design.prepared.foreign, design.prepared.matches
        tested = f"{foreign.dataset.name} ({foreign.tokens.describe()})"
        yield f"Listeners were trained on all of these, and tested on {tested}. {own}"
        if pairs := [f"{design.in_file([theirs])[0]} as {ours}" for theirs, ours in matches.items()]:
            yield f"The accuracy counts only its vowels that have a right answer: {listed(pairs, _ALL)}."
    elif split.test_where:
        group = " and ".join(rule.describe_passing() for rule in split.test_where)
        yield f"Listeners were tested on the tokens whose {group}, and trained on the rest. {own}"
    elif folds.kind == "tokens":
        yield (
            f"Listeners were tested on held-out tokens, in {len(folds)} folds within each talker and vowel, and "
            "talkers were normalized on their training folds."
        )
    elif folds.kind == "draws":
        yield (
            f"In each of {counted(len(folds), 'random draw')}, {counted(split.per_gender, 'talker')} of each gender "
            f"trained the listener and as many others tested it. {own}"
        )
    elif split.test_talkers:
        yield f"Listeners were tested on {counted(len(split.test_talkers), 'talker')} and trained on the rest. {own}"
    else:
        yield f"Listeners were tested on held-out talkers, in {len(folds)} folds. {own}"
    if study.continue_on.files:
        yield (
            f"Each grammar then went on to learn {study.continue_on.name} as a second language, with the same bins and "
            "the same schedule. A new vowel began with the rankings of the vowel that it was most often heard as."
        )
    lost = {why: len(rows) for why, rows in design.prepared.excluded.items() if why not in described.excluded}
    lost |= {f"a cue of {each.name} is missing": each.left_out for each in design.whole_conditions() if each.left_out}
    if lost:
        yield f"Some tokens could not serve for this: {_with_counts(lost)}."
    if study.learners > 1 and any(model.stochastic for model in study.models):
        yield f"Accuracies are means over {study.learners:,} learners in each {folds.noun}."
    yield f"All {study.counting} counted equally, in training and in the accuracy."
    if study.intervals == "folds":
        yield "The 95% intervals are the means of the folds' bootstrap intervals over tokens."
    else:
        yield "The 95% intervals come from a jackknife over the test talkers, or over tokens where there was only one."
    yield f"The random seed was {study.seed}."


def _further(study: Study) -> Iterator[str]:
    for analysis in (each for each in wanted(study) if each.method):
        setting = analysis.setting(study)
        if isinstance(setting, Source):
            setting = setting.name
        elif isinstance(setting, tuple):
            setting = counted(len(setting), "sound") if analysis.asks == "stimuli" else listed(map(str, setting), _ALL)
        yield analysis.method.format(setting=setting)
    if study.sounds and study.voice:
        yield f"The sounds took the parameters of talker {study.voice}."
    if study.reference_talker:
        whose = "on themselves" if study.reference_talker == THEMSELVES else f"as talker {study.reference_talker}'s"
        yield f"Stimuli from no talker of the data were normalized {whose}."


def _settings(listener: Listener) -> str:
    settings = []
    for parameter in parameters(type(listener)):
        value = getattr(listener, parameter.name)
        title = parameter.title if parameter.title[1].isdigit() else parameter.title.lower()
        settings.append(f"{title} = {value_title(value) if isinstance(value, str | bool) else f'{value:,.10g}'}")
    return listed(settings, _ALL)


def _excluded(prepared: Prepared, is_speech: bool) -> dict[str, int]:
    """Count the excluded tokens by reason: those that still normalize their talker, or those that do not."""
    speech = np.zeros(len(prepared.dataset), bool)
    speech[prepared.speech.index] = True
    return {
        reason.removeprefix("filter: ").removeprefix("cleaning: "): count
        for reason, rows in prepared.excluded.items()
        if (count := int(np.count_nonzero(speech[rows] == is_speech)))
    }


def _tokens_were(counts: dict[str, int]) -> str:
    total = sum(counts.values())
    return f"{counted(total, 'token')} {'was' if total == 1 else 'were'}"


def _with_counts(counts: dict[str, int]) -> str:
    return "; ".join(f"{reason} (n = {count:,})" for reason, count in counts.items())
