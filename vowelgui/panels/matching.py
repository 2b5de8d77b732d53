"""Saying which vowels of other speech are the same as the study's own."""

from collections.abc import Callable, Sequence

from PySide6.QtWidgets import QDialog, QFormLayout, QWidget

from core.data.transcription import arpabet_to_ipa, strip_stress
from vowelgui.panels.widgets import STRETCH, Choice, buttons, column, holding, label, link, row, scrolling

_TEST = (
    "You will see what every vowel of {} is heard as. For an accuracy too, say which answer is right for each. Equal "
    "symbols are only a suggestion: they need not be the same vowel."
)
_SECOND = (
    "Which vowels of {} does the first language have already? Those keep their constraints, so learning moves them in "
    "both languages. A new vowel starts as a copy of the one that it is most often heard as."
)


class MatchDialog(QDialog):
    """Calls back with each of their vowels' match among ours, which may be empty."""

    def __init__(
        self,
        parent: QWidget,
        name: str,
        is_second_language: bool,
        theirs: Sequence[str],
        ours: Sequence[str],
        matches: dict[str, str],
        done: Callable[[dict[str, str]], None],
    ) -> None:
        super().__init__(parent)
        self.setWindowTitle("Match the vowels")
        options = {"": "New vowel" if is_second_language else "No right answer"} | {vowel: vowel for vowel in ours}
        self.choices, form = {vowel: Choice(letters=14) for vowel in theirs}, QFormLayout()
        for vowel, choice in self.choices.items():
            suggested = vowel if vowel in ours else arpabet_to_ipa(strip_stress(vowel))
            choice.show_options(options, matches.get(vowel, "") if matches else suggested)
            form.addRow(label(vowel[:40]), choice)
        self.none = link("Match none", self._clear)
        advice = label((_SECOND if is_second_language else _TEST).format(name), wraps=True)
        self.setLayout(
            column(advice, scrolling(holding(form)), row(self.none, STRETCH), buttons(self, "OK"), spacing=8, margin=12)
        )
        self.resize(380, min(190 + 32 * len(theirs), 600))
        self.accepted.connect(lambda: done({vowel: choice.value for vowel, choice in self.choices.items()}))

    def _clear(self) -> None:
        for choice in self.choices.values():
            choice.select("")
