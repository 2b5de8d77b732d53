"""The Learn tab shows why the rankings move, and says only what is true."""

import numpy as np
import pytest
from PySide6.QtCore import QElapsedTimer, QPointF, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QTextBrowser
from scipy import stats

from core import GLA, IdealObserver
from tests.support import simulated
from tests.user import wait_until
from vowelgui.panels.help import HelpButton
from vowelgui.views.colours import vowel_colours
from vowelgui.views.fitted import EndLabels, Pinned
from vowelgui.views.glossary import GLOSSARY
from vowelgui.views.marks import Area, Bundle, Image, Line, Texts
from vowelgui.views.scales import RankingScale


def marks(card, kind, plot=0):
    return [mark for mark in card.chart.figure.plots[plot].marks if isinstance(mark, kind)]


def explanation(user):
    return user.learn.detail.chart.figure.plots[0].marks[0]


def texts(card):
    """All that is written inside a card's first plot, at its present size."""
    parts = (part for mark in card.chart.figure.plots[0].marks for part in mark.in_frame(card.chart.frames[0]))
    return [text.text for part in parts if isinstance(part, Texts) for text in part.texts]


def test_next_error_shows_the_token_its_tableau_and_the_constraints_that_move(user):
    user.train()
    learn, dataset = user.learn, user.document.dataset
    user.click(learn.transport.next_error)
    contest = explanation(user).contest
    trial, vowels = contest.heard.trial, contest.grammar.vowels
    said, heard = vowels[trial.intended], vowels[trial.heard]
    assert trial.is_error and learn.transport.trial.text() == f"Trial {trial.number}" and trial.number < 10
    assert contest.sentence().startswith(f"The talker said {said} but the learner heard {heard}, so the 2 constraints")
    assert contest.candidates[0] == trial.heard and "with noise" in texts(learn.detail)

    token, ring = learn.state.stepping.steps["hz"].token, marks(learn.space, Pinned)[0]
    assert dataset.vowel[token] == said and user.document.results.design.folds.train(0)[token]
    assert (*ring.x, *ring.y) == (dataset.cues["F2"][token], dataset.cues["F1"][token])
    names = sorted(text.text.split()[0] for text in marks(learn.overview, EndLabels)[0].texts)
    assert names == sorted([f"↑*{heard}", f"↓*{said}"] * 2)

    user.click(learn.transport.next_error)
    later = explanation(user).contest.heard.trial.number
    user.click(learn.transport.back)
    assert later > trial.number and learn.transport.trial.text() == f"Trial {later - 1}"
    user.click(learn.transport.end)
    assert learn.detail_kind.value == "map" and not marks(learn.overview, EndLabels)


def test_stepping_goes_on_from_any_snapshot_and_follows_the_normalizer(user):
    user.train()
    learn = user.learn
    learn.playback.seek(200)
    start = learn.playback.trial
    for _ in range(2):
        user.click(learn.transport.step)
    in_hz = explanation(user).contest.heard
    user.choose(learn.account, "lobanov")
    normalized = explanation(user).contest.heard
    assert in_hz.title == normalized.title and in_hz.title.startswith(f"Trial {start + 2:,}: ")
    assert not np.array_equal(in_hz.trial.before, normalized.trial.before)
    user.click(learn.find_misheard)
    assert explanation(user).contest.heard.trial is None and learn.transport.trial.text() == f"Trial {start + 2:,}"
    user.press("Esc")
    assert explanation(user).contest.heard.title == in_hz.title
    user.click(learn.side_by_side)
    assert all(f": {in_hz.said} heard as " in plot.title for plot in learn.space.chart.figure.plots)


def test_the_first_hundred_play_one_by_one_and_then_stop(user, monkeypatch):
    user.train()
    playback, seen = user.learn.playback, []
    monkeypatch.setattr(QElapsedTimer, "restart", lambda self: 5000)
    playback.changed.connect(lambda: seen.append(playback.trial))
    user.click(user.learn.transport.slowly, settle=False)
    wait_until(lambda: not playback.playing)
    user.settle()
    assert seen == list(range(1, 101)) and explanation(user).contest.heard.trial.number == 100


@pytest.mark.parametrize(
    ("rule", "words"), [("symmetric-one", "this time none"), ("demotion-only", "” falls by")]
)  # fmt: skip
def test_the_sentence_follows_the_update_rule(user, rule, words):
    user.workspace.edit(models=(GLA(update_rule=rule, trials=1000),))
    user.train()
    user.click(user.learn.transport.next_error)
    assert words in explanation(user).contest.sentence() and "rise" not in explanation(user).contest.sentence()


def test_after_a_stopped_run_next_error_keeps_to_the_trials_that_were_trained(user):
    user.workspace.edit(models=(GLA(trials=10**8),), normalizers=("hz",))
    user.click(user.selector.train, settle=False)
    wait_until(lambda: user.learn.playback.available > 1)
    user.click(user.learn.transport.stop)
    user.learn.playback.seek_trial(user.learn.playback.last_trial)
    user.click(user.learn.transport.next_error)
    assert explanation(user).contest.heard.trial.is_error and user.learn.playback.trial < 10


@pytest.mark.parametrize(
    "learner", [GLA(update_rule="demotion-only", trials=2000), GLA(trials=5)], ids=["close", "tied"]
)
def test_a_misheard_token_is_called_so_and_the_vowel_heard_has_a_row(user, learner):
    user.workspace.edit(models=(learner,), normalizers=("hz",))
    user.train()
    for _ in range(25):
        user.click(user.learn.find_misheard)
        contest = explanation(user).contest
        likeliest = contest.probabilities.argmax()
        if np.ptp(contest.probabilities) > 0.01:
            assert contest.sentence().startswith(f"Misheard as {contest.grammar.vowels[likeliest]}")
            assert likeliest in contest.leading(3)


def test_the_rankings_that_decide_get_most_of_the_axis_and_none_is_cut_off(user):
    user.train()
    card, grammar = user.learn.overview, user.learn.state.model
    assert card.heading.text() == "Constraint rankings"
    assert texts(card) == ["plasticity 1", "0.1", "0.01", "0.001"]
    y, lines = card.chart.figure.plots[0].y, marks(card, Bundle)[0].y
    assert y.start < lines.min() and lines.max() < y.end
    cues = user.document.dataset.cues
    deciding = np.sort(grammar.rankings[grammar.bins.rows(np.column_stack([cues["F1"], cues["F2"]]))].max(1))[:, :2]
    low, high = np.percentile(deciding, [5, 95])
    assert (high - low) / np.ptp(grammar.rankings) < 0.15 and (high - low) / (y.end - y.start) > 0.45


def test_the_squeezed_axis_keeps_the_order_and_its_ticks_tell_the_truth():
    scale, rankings = RankingScale(90, 120, -4000, 300), np.linspace(-4000, 300, 9999)
    assert (np.diff(scale.place(rankings)) > 0).all() and scale.place(101.5) == 101.5
    for place, label in scale.axis("").ticks:
        assert scale.place(float(label.replace("−", "-"))) == pytest.approx(place)


def test_clicking_a_region_names_the_constraints_of_its_bins(user):
    user.train()
    user.click_plot(user.learn.space, 3400, 1250)
    contest, names = explanation(user).contest, marks(user.learn.overview, EndLabels)[0].texts
    assert {text.text.split(maxsplit=1)[1] for text in names} == {"F1 ≥ 1129", "F2 ≥ 3079"}
    assert f"*{contest.grammar.vowels[contest.candidates[0]]}" in {text.text.split()[0] for text in names}
    user.press("Esc")
    assert not marks(user.learn.overview, EndLabels)


def test_the_map_of_21_vowels_and_5_cues_fits_and_shows_each_ranking(new_user, write):
    user = new_user(write(simulated(vowels=21)))
    user.workspace.edit(cues=(("F0", "F1", "F2", "F3", "duration"),), models=(GLA(trials=2000),), normalizers=("hz",))
    user.train()
    user.click(user.learn.transport.next_error)
    user.choose(user.learn.detail_kind, "map")
    chart = user.learn.detail.chart
    assert chart.size() == chart.parent().size()
    assert len({frame.height for frame in chart.frames}) == 1 and chart.frames[-1].right <= chart.width()
    user.click(user.learn.transport.end)
    rankings, key = user.learn.state.model.rankings, chart.figure.plots[-1].y
    for c, frame in enumerate(chart.frames[:-1]):
        (image,) = marks(user.learn.detail, Image, c)
        assert frame.height / 21 >= 8 and frame.width / image.codes.shape[1] >= 3
        for i, j in np.ndindex(image.codes.shape):
            x = frame.left + frame.width * (j + 0.5) / image.codes.shape[1]
            ranking = rankings[chart.target_at(QPointF(x, frame.py(i))).value]
            level = image.strength[i, j] * (1 if image.codes[i, j] else -1)
            assert np.interp(level, [-1, 1], key[:2]) == pytest.approx(np.clip(ranking, *key[:2]), abs=1e-3)


def test_any_fold_and_learner_can_be_watched_over_the_spread_of_the_learners(user):
    user.workspace.edit(learners=3, models=(GLA(trials=3000),))
    user.train()
    learn, table = user.learn, user.document.results.table("folds").query("normalizer == 'hz' and fold == 4")
    user.choose(learn.fold, 3)
    user.choose(learn.number, 2)
    assert learn.state.learners.curves["hz"].accuracy[-1] == pytest.approx(table.accuracy.iloc[2])
    assert learn.accuracy.chart.figure.plots[0].caption == "Held-out talkers, fold 4 · band: range of 3 learners"
    band = marks(learn.accuracy, Area)[0]
    assert list(band.y[band.x == band.x.max()]) == pytest.approx(
        [100 * table.accuracy.min(), 100 * table.accuracy.max()]
    )
    vowels = set(vowel_colours(user.document.prepared).values())
    assert not vowels & {line.colour for line in marks(learn.accuracy, Line)}
    user.train()
    assert (learn.fold.value, learn.number.value, learn.state.watched["hz"].fold) == (0, 0, 0)


def test_the_ideal_observer_shows_likelihoods_priors_and_the_posterior_that_follows(new_user, write):
    table = simulated(10, 10, 8).assign(Word=lambda tokens: "h" + tokens.vowel + "d")
    user = new_user(write(table[(table.vowel != "a") | (table.index % 3 == 0)]))
    user.workspace.edit(models=(IdealObserver(priors="frequency"),), normalizers=("hz",))
    user.train()
    user.choose(user.learn.fold, 1)
    user.click(user.learn.find_misheard)
    shown = explanation(user)
    assert f"{shown.heard.said} in “h{shown.heard.said}d” by talker t" in shown.heard.title

    tokens, trains = user.document.dataset, user.document.results.design.folds.train(1)
    x = np.column_stack([tokens.cues["F1"], tokens.cues["F2"]])
    groups = [x[trains & (tokens.vowel.codes == tokens.vowel.names.index(vowel))] for vowel in shown.model.vowels]
    along = np.array([stats.norm.pdf(shown.heard.x, own.mean(0), own.std(0, ddof=1)) for own in groups]).T
    both = np.array([stats.multivariate_normal.pdf(shown.heard.x, own.mean(0), np.cov(own.T)) for own in groups])
    for name, wanted in zip(("F1", "F2", "jointly"), (*along, both), strict=True):
        assert shown.columns[name] == pytest.approx(wanted / wanted.max())
    posteriors = both * list(map(len, groups))
    assert f"{posteriors.max() / posteriors.sum():.0%}" in texts(user.learn.detail)
    assert f"though the talker said {shown.heard.said}" in shown.sentence()


def test_help_explains_each_word_from_where_it_appears(user):
    user.train()
    user.click(user.learn.transport.next_error)
    explained = set()
    for button in (each for each in user.window.findChildren(HelpButton) if each.isVisible()):
        user.click(button)
        assert button.popup.isVisible() and user.window.geometry().contains(button.popup.geometry())
        explained |= {term for term in GLOSSARY if f"<b>{term}." in button.words.text()}
        QTest.keyClick(button.popup, Qt.Key.Key_Escape)
        assert not button.popup.isVisible()
    assert explained >= {"Constraint", "Ranking", "Noise", "Plasticity", "Fold", "Normalizer"}
    user.menu("Glossary")
    assert all(text in user.dialog().findChild(QTextBrowser).toPlainText() for text in GLOSSARY.values())
