"""The pictures of a listener. A model names those that it has, so that no tab asks for its type."""

from collections.abc import Callable
from typing import Literal, NamedTuple

from core.models import Model
from core.models.gla import Grammar
from vowelgui.views.categories import densities, gaussians, probabilities
from vowelgui.views.figure import Figure
from vowelgui.views.playback_frame import PlaybackFrame
from vowelgui.views.rankings import Rankings
from vowelgui.views.tableau import Tableau

# The Learn tab has a card for what the listener knows, and one for the details.
Place = Literal["overview", "detail"]


class ListenerView(NamedTuple):
    place: Place
    # Of its card, and of its entry where the card offers several.
    heading: str
    title: str
    figure: Callable[[PlaybackFrame], Figure]
    # Whether it explains the picked sound.
    is_of_sound: bool = False


def views_of(model: Model | None, place: Place) -> dict[str, ListenerView]:
    """Return a model's views for a card, or those that stand there before training."""
    names = model.views if model else ("densities", "hint")
    return {name: VIEWS[name] for name in names if VIEWS[name].place == place}


def _rankings(frame: PlaybackFrame) -> Rankings:
    grammar, shown = frame.model, frame.shown
    assert isinstance(grammar, Grammar) and grammar.history
    snapshot = min(frame.snapshot, grammar.history.filled - 1)
    normalizer, vowel = shown.space.normalizer, frame.focus.vowel
    return Rankings(grammar, grammar.history, snapshot, normalizer, shown.colours, frame.cue, vowel, frame.hovered)


def _tableau(frame: PlaybackFrame) -> Figure:
    grammar, (x, said, title) = frame.model, frame.heard
    assert isinstance(grammar, Grammar)
    return Tableau(grammar, frame.shown.space.normalizer, x, said, frame.shown.colours).figure(title)


def _probabilities(frame: PlaybackFrame) -> Figure:
    return probabilities(frame.model, *frame.heard, frame.shown.colours)


def _hint(frame: PlaybackFrame) -> Figure:
    return Figure(message="After training, click a token or any point of the vowel space to see how it is heard.")


VIEWS = {
    "densities": ListenerView("overview", "Distributions", "Tokens", lambda frame: densities(frame.shown, frame.cue)),
    "gaussians": ListenerView("overview", "Categories", "Gaussians", lambda frame: gaussians(frame.shown, frame.cue)),
    "rankings": ListenerView(
        "overview", "Trajectories", "Over the trials", lambda frame: _rankings(frame).trajectories()
    ),
    "hint": ListenerView("detail", "One sound", "Hint", _hint),
    "profile": ListenerView("detail", "Rankings", "By bin", lambda frame: _rankings(frame).profile()),
    "tableau": ListenerView("detail", "Rankings", "Tableau", _tableau, is_of_sound=True),
    "probabilities": ListenerView("detail", "Posteriors", "Posteriors", _probabilities, is_of_sound=True),
}
