"""The pictures of a listener. A model names those that it has, so that no tab asks for its type."""

from collections.abc import Callable
from typing import Literal, NamedTuple

from core.models import Model
from core.models.gla import Grammar
from core.models.ideal_observer import Categories
from vowelgui.views.by_bin import grammar_map, profile
from vowelgui.views.categories import densities, gaussians, probabilities
from vowelgui.views.constraints import Constraints
from vowelgui.views.contest import Contest
from vowelgui.views.figure import Figure
from vowelgui.views.likelihoods import Likelihoods
from vowelgui.views.playback_frame import PlaybackFrame
from vowelgui.views.rankings import rankings
from vowelgui.views.tableau import Tableau

# The Learn tab has a card for what the listener knows, and one for the details.
Place = Literal["overview", "detail"]


class ListenerView(NamedTuple):
    place: Place
    # Of its card, and of its entry where the card offers several.
    heading: str
    title: str
    figure: Callable[[PlaybackFrame], Figure]
    # The words of the glossary that a reader of it needs.
    terms: tuple[str, ...] = ()
    # Whether it explains the picked sound.
    is_of_sound: bool = False


def views_of(model: Model | None, place: Place) -> dict[str, ListenerView]:
    """Return a model's views for a card, or those that stand there before training."""
    names = model.views if model else ("densities", "hint")
    return {name: VIEWS[name] for name in names if VIEWS[name].place == place}


def contest_of(frame: PlaybackFrame) -> Contest:
    assert isinstance(frame.model, Grammar)
    return Contest(frame.model, frame.shown.space.normalizer, frame.heard)


def constraints_of(frame: PlaybackFrame) -> Constraints:
    grammar, shown, step = frame.model, frame.shown, frame.steps.get(frame.account)
    assert isinstance(grammar, Grammar) and grammar.history and frame.trial is not None
    # Among all trials, the first few would be lost in a corner.
    history = step.opening if step and frame.trial <= step.opening.trials[-1] else grammar.history
    contest = None if shown.picked() is None else contest_of(frame)
    picks = frame.cue, frame.focus.vowel, frame.hovered, contest
    return Constraints(grammar, history, frame.trial, shown.space, shown.colours, *picks)


def _tableau(frame: PlaybackFrame) -> Figure:
    return Tableau(contest_of(frame), frame.shown.colours).figure()


def _likelihoods(frame: PlaybackFrame) -> Figure:
    assert isinstance(frame.model, Categories)
    return Likelihoods(frame.model, frame.heard, frame.shown.axes, frame.shown.colours).figure()


def _probabilities(frame: PlaybackFrame) -> Figure:
    return probabilities(frame.model, frame.heard, frame.shown.colours)


def _hint(frame: PlaybackFrame) -> Figure:
    return Figure(message="After training, click a token or any point of the vowel space to see how it is heard.")


_GRAMMAR, _BAYES = ("Constraint", "Ranking"), ("Likelihood", "Prior and posterior")
VIEWS = {
    "densities": ListenerView(
        "overview", "Distributions", "Tokens", lambda frame: densities(frame.shown, frame.cue), ("Normalizer",)
    ),
    "gaussians": ListenerView(
        "overview", "Categories", "Gaussians", lambda frame: gaussians(frame.shown, frame.cue), _BAYES
    ),
    "rankings": ListenerView(
        "overview",
        "Constraint rankings",
        "Over the trials",
        lambda frame: rankings(constraints_of(frame)),
        (*_GRAMMAR, "Learning", "Plasticity"),
    ),
    "hint": ListenerView("detail", "One sound", "Hint", _hint),
    "map": ListenerView("detail", "Whole grammar", "Map", lambda frame: grammar_map(constraints_of(frame)), _GRAMMAR),
    "profile": ListenerView(
        "detail", "Whole grammar", "By bin", lambda frame: profile(constraints_of(frame)), _GRAMMAR
    ),
    "tableau": ListenerView(
        "detail", "One sound", "Tableau", _tableau, ("Tableau", "Constraint", "Noise"), is_of_sound=True
    ),
    "likelihoods": ListenerView("detail", "One sound", "Likelihoods", _likelihoods, _BAYES, is_of_sound=True),
    "probabilities": ListenerView("detail", "Posteriors", "Posteriors", _probabilities, is_of_sound=True),
}
