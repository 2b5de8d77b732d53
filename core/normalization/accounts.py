"""Every account, each in one definition that the window, the command line, the docs and the tests all read."""

from collections.abc import Callable, Mapping
from typing import Any

import numpy as np

from core.data.cues import FREQUENCIES
from core.errors import InputError
from core.normalization import scales
from core.normalization.account import Account, Measure
from core.normalization.talkers import Formants, Talkers
from core.words import listed, quoted

FAMILIES = ("none", "scale", "intrinsic", "centring", "standardizing", "scaling")
ACCOUNTS: dict[str, Account] = {}


def define(name: str, title: str, family: str, formula: str, source: str, unit: str, **parts: Any) -> None:
    """Add an account. `parts` are the further fields of `Account`."""
    ACCOUNTS[name] = Account(name, title, family, formula, source, unit, **parts)


def account(name: str, accounts: Mapping[str, Account] = ACCOUNTS) -> Account:
    """Return the account of that name, in any letter case, or refuse with the list of names."""
    found = accounts.get(name) or next(
        (each for each in accounts.values() if each.name.casefold() == name.casefold()), None
    )
    if not found:
        raise InputError(f"There is no normalizer {quoted(name)}. The names are {listed(accounts, 99)}.")
    return found


def on(scale: Callable[[np.ndarray], np.ndarray]) -> Measure:
    return lambda F, cue: scale(F[cue])


def mean(talkers: Talkers, x: np.ndarray, cue: str) -> np.ndarray:
    return talkers.mean(x)


def bark_distances(f1: tuple[str, str], f2: tuple[str, str]) -> dict[str, Any]:
    pairs = {"F1": f1, "F2": f2}
    return {
        "measure": lambda F, cue: scales.bark(F[pairs[cue][0]]) - scales.bark(F[pairs[cue][1]]),
        "only": ("F1", "F2"),
        "exactly": True,
        "axes": {cue: " − ".join(pair) for cue, pair in pairs.items()},
    }


def miller(log_g: Callable[[Talkers], np.ndarray | float]) -> dict[str, Any]:
    below = {"F2": "F1", "F3": "F2"}

    def log_sensory_reference(talkers: Talkers, x: np.ndarray, cue: str) -> np.ndarray | float:
        return (2 * np.log(168) + log_g(talkers)) / 3 if cue == "F1" else 0.0

    return {
        "measure": lambda F, cue: np.log(F[cue] / F[below[cue]] if cue in below else F[cue]),
        "location": log_sensory_reference,
        "only": FREQUENCIES,
        "axes": {"F1": "F1/SR", "F2": "F2/F1", "F3": "F3/F2"},
    }


def watt_fabricius(modified: bool) -> dict[str, Any]:
    def centroid(talkers: Talkers, x: np.ndarray, cue: str) -> np.ndarray:
        f1, f2 = talkers.vowel_means(talkers.F["F1"]), talkers.vowel_means(talkers.F["F2"])
        f1_i, f2_i = f1.min(1), f2.max(1)
        # The corner a is a point, so it must be a vowel that has both formants.
        a = np.arange(len(f1)), np.ma.masked_where(np.ma.getmaskarray(f2), f1).argmax(1)
        f1_a, f2_a = f1[a], f2[a]
        if cue == "F1":
            s = (2 * f1_i + f1_a) / 3
        elif modified:
            s = (f2_i + f1_i) / 2
        else:
            s = (f2_i + f2_a + f1_i) / 3
        return s.filled(np.nan)

    return {"spread": centroid, "only": ("F1", "F2"), "needs_labels": True}


def formant_spacing(talkers: Talkers, x: np.ndarray, cue: str) -> np.ndarray:
    return np.mean([talkers.mean(talkers.F[f"F{n}"]) / (n - 0.5) for n in (1, 2, 3)], axis=0)


def open_vowel_f3(talkers: Talkers, x: np.ndarray, cue: str) -> np.ndarray:
    return talkers.mean(np.where(talkers.F["F1"] > 600, talkers.F["F3"], np.nan)) / 2500


def sussman(F: Formants, cue: str) -> np.ndarray:
    return np.log(F[cue]) - np.log(F["F1"] * F["F2"] * F["F3"]) / 3


# fmt: off
define("hz", "Hz", "none", "F", "", "Hz")
define("mel", "Mel", "scale", "2595 log10(1 + F/700)", "Stevens & Volkmann 1940", "mel", measure=on(scales.mel))
define("bark", "Bark", "scale", "26.81 F/(1960 + F) − 0.53, with no end corrections", "Traunmüller 1990", "Bark",
       measure=on(scales.bark))
define("erb", "ERB", "scale", "21.4 log10(1 + 0.00437 F)", "Glasberg & Moore 1990", "ERB", measure=on(scales.erb))
define("semitones", "Semitones", "scale", "12 log2(F/100)", "Fant et al. 2002", "semitones",
       measure=on(scales.semitones))

define("syrdal-gopal", "Syrdal & Gopal", "intrinsic", "In Bark: F1 − F0 and F2 − F1", "Syrdal & Gopal 1986", "Bark",
       **bark_distances(("F1", "F0"), ("F2", "F1")))
define("syrdal-gopal-f3", "Syrdal & Gopal, F3", "intrinsic", "In Bark: F1 − F0 and F3 − F2", "Syrdal & Gopal 1986",
       "Bark", **bark_distances(("F1", "F0"), ("F3", "F2")))
define("miller", "Miller", "intrinsic",
       "ln(F1/SR), ln(F2/F1), ln(F3/F2) and ln F0; SR = 168 (G/168)^(1/3), G the talker's geometric mean F0",
       "Miller 1989", "Miller, log ratio", **miller(lambda t: t.log_mean(["F0"])))
define("miller-pooled", "Miller, pooled", "intrinsic", "Miller's ratios, with one G for all training talkers",
       "Miller 1989, as analysed by Persson & Jaeger 2023", "Miller, log ratio",
       **miller(lambda t: t.population.log_f0))
define("bark-difference", "Bark difference", "intrinsic", "In Bark: F3 − F1 and F3 − F2", "Thomas & Kendall 2007",
       "Bark", **bark_distances(("F3", "F1"), ("F3", "F2")))
define("sussman", "Sussman", "intrinsic", "ln(Fn/(F1 F2 F3)^(1/3)) for each token", "Sussman 1986",
       "Sussman, log ratio", measure=sussman, only=("F1", "F2", "F3"))

for _scale in (ACCOUNTS[name] for name in ("hz", "mel", "bark", "erb", "semitones")):
    define(f"ccure-{_scale.name}", f"C-CuRE {_scale.unit}", "centring",
           f"x − mean(x), x in {_scale.unit}; duration is centred too", "McMurray & Jongman 2011",
           f"C-CuRE, {_scale.unit}", measure=_scale.measure, location=mean, centres_others=True)
define("nearey1", "Nearey 1", "centring", "ln Fn − mean(ln Fn)", "Nearey 1978", "Nearey 1, log ratio",
       measure=on(np.log), location=mean)
define("nearey2", "Nearey 2", "centring",
       "ln Fn − the mean of the means of ln F1, ln F2 and ln F3 (without F3 if a training talker has none)",
       "Nearey 1978", "Nearey 2, log ratio", measure=on(np.log), location=lambda t, x, cue: t.overall_log_mean)
define("barreda-nearey", "Barreda & Nearey", "centring",
       "ln F − S(talker), from the least-squares fit ln F = S(talker) + N(vowel, formant), N summing to zero",
       "Barreda & Nearey 2018", "Barreda & Nearey, log ratio", measure=on(np.log),
       location=lambda t, x, cue: t.regression_log_mean, needs_labels=True, allows_missing_vowels=True)

define("gerstman", "Gerstman", "standardizing", "999 (F − min)/(max − min), not clipped", "Gerstman 1968",
       "Gerstman, 0–999", location=lambda t, x, cue: t.min(x), spread=lambda t, x, cue: (t.max(x) - t.min(x)) / 999)
define("lobanov", "Lobanov", "standardizing", "(F − mean)/SD", "Lobanov 1971", "Lobanov, z",
       location=mean, spread=lambda t, x, cue: t.sd(x))
define("lobanov2", "Lobanov 2.0", "standardizing", "(F − mean of the vowel means)/SD of the vowel means",
       "Brand et al. 2021", "Lobanov 2.0, z", location=lambda t, x, cue: t.vowel_means(x).mean(1).filled(np.nan),
       spread=lambda t, x, cue: t.vowel_means(x).std(1, ddof=1).filled(np.nan), needs_labels=True)
define("inferred", "Inferred", "standardizing",
       "(ln F − μ̄ − b)/(1 + s), with b and s the talker's shift and stretch of the training talkers' vowels, whose "
       "mean is μ̄; a new talker's are inferred without labels",
       "vowelgui's own, in the spirit of Nearey & Assmann 2007", "Inferred, log ratio", measure=on(np.log),
       location=lambda t, x, cue: t.inferred(cue)[0], spread=lambda t, x, cue: t.inferred(cue)[1],
       allows_missing_vowels=True)

define("watt-fabricius", "Watt & Fabricius", "scaling",
       "Fn/Sn; S1 = (2 F1i + F1a)/3, S2 = (F2i + F2a + F1i)/3; of the vowel means, i has the least F1 and the "
       "greatest F2, and a is the vowel of greatest F1",
       "Watt & Fabricius 2002", "Watt & Fabricius, F/S", **watt_fabricius(modified=False))
define("watt-fabricius-modified", "Modified Watt & Fabricius", "scaling", "Watt & Fabricius, with S2 = (F2i + F1i)/2",
       "Fabricius, Watt & Johnson 2009", "Watt & Fabricius, F/S", **watt_fabricius(modified=True))
define("anae", "ANAE (Labov)", "scaling", "F exp(6.896874 − S), S the mean of ln F1 and ln F2",
       "Labov, Ash & Boberg 2006", "ANAE, Hz", spread=lambda t, x, cue: np.exp(t.log_mean(["F1", "F2"]) - 6.896874))
define("delta-f", "ΔF", "scaling", "F/ΔF, ΔF the mean of Fn/(n − 0.5) over F1 to F3", "Johnson 2020", "F/ΔF",
       spread=formant_spacing)
define("nordstrom-lindblom", "Nordström & Lindblom", "scaling",
       "F/k, k = the mean F3 of tokens with F1 > 600 Hz, over 2500 Hz", "Nordström & Lindblom 1975",
       "Nordström & Lindblom, Hz", spread=open_vowel_f3)
define("lce", "Linear compression", "scaling", "Fn/max(Fn)", "Lobanov 1971", "F/max",
       spread=lambda t, x, cue: t.max(x))
# fmt: on
