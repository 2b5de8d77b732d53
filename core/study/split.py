"""How a study divides its tokens into training and test."""

from typing import Annotated, Literal

from core.data.rules import Filter
from core.errors import InputError
from core.settings import Settings, about


class Split(Settings, frozen=True):
    kind: Literal["auto", "talkers", "tokens", "draws"] = "auto"
    test_talkers: tuple[str, ...] = ()
    # The tokens that pass these are tested, and the rest train.
    test_where: tuple[Filter, ...] = ()
    folds: Annotated[int, about("Folds", "Each fold is held out for testing in turn.", ge=2, le=1000)] = 5
    draws: Annotated[int, about("Draws", "How often women and men are drawn at random.", ge=1, le=1000)] = 40
    per_gender: Annotated[
        int, about("Talkers per gender", "In a draw, this many of each gender train and as many test.", ge=1, le=1000)
    ] = 2
    # The gender labels to draw by, where they are not understood.
    women: tuple[str, ...] = ()
    men: tuple[str, ...] = ()
    # Whether exact repeats of a token or a talker are kept from testing each other.
    duplicates: Literal["guard", "ignore"] = "guard"

    def resolved(self, talkers: int) -> str:
        """Return the kind of split for data with so many talkers."""
        if self.test_talkers and self.kind in ("tokens", "draws"):
            raise InputError(f"Test talkers can be named only when the split is by talkers, not by {self.kind}.")
        if self.test_where and (self.test_talkers or self.kind in ("tokens", "draws")):
            raise InputError("A group to test on takes the place of test talkers, and of any other split.")
        if self.kind != "auto":
            return self.kind
        return "talkers" if talkers > 1 or self.test_talkers or self.test_where else "tokens"
