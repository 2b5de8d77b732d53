"""A user's own account: a scale, a location and a spread, or one account after another."""

import re
from dataclasses import replace
from functools import lru_cache
from typing import Annotated, Literal

import numpy as np

from core.errors import InputError
from core.normalization.account import Account, Statistic
from core.normalization.accounts import ACCOUNTS, account, mean, on
from core.settings import Settings, about
from core.words import quoted

_LOG = Account("log", "Log", "scale", "ln F", "", "ln Hz", on(np.log))
_IN_HZ = {ACCOUNTS[name].unit for name in ("hz", "anae", "nordstrom-lindblom")}
# Each with its words in a formula.
_LOCATIONS: dict[str, tuple[str, Statistic]] = {
    "mean": ("mean", mean),
    "median": ("median", lambda talkers, x, cue: talkers.median(x)),
    "minimum": ("min", lambda talkers, x, cue: talkers.min(x)),
    "vowel-means": ("mean of the vowel means", lambda talkers, x, cue: talkers.vowel_means(x).mean(1).filled(np.nan)),
}
_SPREADS: dict[str, tuple[str, Statistic]] = {
    "sd": ("SD", lambda talkers, x, cue: talkers.sd(x)),
    "range": ("(max − min)", lambda talkers, x, cue: talkers.max(x) - talkers.min(x)),
    "mean": ("mean", mean),
    "maximum": ("max", lambda talkers, x, cue: talkers.max(x)),
    "vowel-means": (
        "SD of the vowel means",
        lambda talkers, x, cue: talkers.vowel_means(x).std(1, ddof=1).filled(np.nan),
    ),
}


class OwnAccount(Settings, frozen=True):
    name: str
    scale: Annotated[
        Literal["hz", "mel", "bark", "erb", "semitones", "log"], about("Scale", "What the frequencies are turned into.")
    ] = "hz"
    location: Annotated[
        Literal["none", "mean", "median", "minimum", "vowel-means"],
        about("Subtract", "What is taken from each value, for each talker and formant."),
    ] = "none"
    spread: Annotated[
        Literal["none", "sd", "range", "mean", "maximum", "vowel-means"],
        about("Divide by", "What the rest is divided by. Vowel means gives their SD."),
    ] = "none"
    # Two accounts to apply in turn, in place of the above. They are built in, or come earlier in the study.
    chain: tuple[str, ...] = ()


@lru_cache(maxsize=64)
def catalogue(own: tuple[OwnAccount, ...]) -> dict[str, Account]:
    """Return the built-in accounts and these, by name, or refuse one that cannot be."""
    accounts = dict(ACCOUNTS) if own else ACCOUNTS
    for each in own:
        _check_name(each.name, accounts)
        accounts[each.name] = _chained(each, accounts) if each.chain else _composed(each)
    return accounts


def _check_name(name: str, accounts: dict[str, Account]) -> None:
    """The name goes into headers, options and the names of files."""
    if not re.fullmatch(r"\w([\w -]{0,38}\w)?", name):
        raise InputError(
            f"An account cannot be called {quoted(name)}. Use up to 40 letters, digits, spaces and hyphens."
        )
    taken = {text.casefold() for other in accounts.values() for text in (other.name, other.title)} | {"all"}
    if name.casefold() in taken:
        raise InputError(f"The name {quoted(name)} is taken. Give your own account another.")


def _composed(own: OwnAccount) -> Account:
    scale = _LOG if own.scale == "log" else ACCOUNTS[own.scale]
    composed, formula = replace(scale, name=own.name, title=own.name), "x"
    if own.location != "none":
        words, location = _LOCATIONS[own.location]
        formula = f"x − {words}" if own.spread == "none" else f"(x − {words})"
        composed = replace(composed, location=location, family="centring", unit=f"{own.name}, {scale.unit}")
    if own.spread != "none":
        words, spread = _SPREADS[own.spread]
        formula += f"/{words}"
        family = "scaling" if own.location == "none" else "standardizing"
        composed = replace(composed, spread=spread, family=family, unit=own.name)
    needs_labels = "vowel-means" in (own.location, own.spread)
    return replace(composed, formula=f"{formula}, with x = {scale.formula}", needs_labels=needs_labels)


def _chained(own: OwnAccount, accounts: dict[str, Account]) -> Account:
    if len(own.chain) != 2 or own != OwnAccount(name=own.name, chain=own.chain):
        raise InputError(f"The chain of {quoted(own.name)} takes two accounts, and no scale, location or spread.")
    first, second = (account(name, accounts) for name in own.chain)
    if second.before:
        raise InputError(f"{quoted(second.name)} is a chain itself, and can only come first in another.")
    if any(scale in second.unit for scale in ("mel", "Bark", "ERB")) and first.unit not in _IN_HZ:
        raise InputError(f"{second.title} takes values in Hz, which {first.title} does not give. Put it first.")
    shared = tuple(cue for cue in first.cues if cue in second.cues) if first.only or second.only else ()
    return replace(
        second,
        name=own.name,
        title=own.name,
        family=second.family if second.needs_all_vowels or not first.needs_all_vowels else first.family,
        formula=f"{first.title} [{first.formula}], and then on its values {second.title} [{second.formula}]",
        source="; ".join(dict.fromkeys(filter(None, [first.source, second.source]))),
        unit=own.name,
        before=first,
        only=shared,
        exactly=first.exactly or second.exactly,
        axes=second.axes or first.axes,
        centres_others=first.centres_others or second.centres_others,
        needs_labels=first.needs_labels or second.needs_labels,
        allows_missing_vowels=not (first.needs_all_vowels or second.needs_all_vowels),
    )
