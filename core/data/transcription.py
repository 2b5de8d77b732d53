"""Vowel labels in ARPAbet or X-SAMPA, shown as IPA."""

import re

ARPABET = {
    "AA": "ɑ", "AE": "æ", "AH": "ʌ", "AO": "ɔ", "AW": "aʊ", "AX": "ə", "AXR": "ɚ", "AY": "aɪ", "EH": "ɛ", "ER": "ɝ",
    "EY": "eɪ", "IH": "ɪ", "IX": "ɨ", "IY": "i", "OW": "oʊ", "OY": "ɔɪ", "UH": "ʊ", "UW": "u", "UX": "ʉ",
}  # fmt: skip
XSAMPA = {
    "@\\": "ɘ", "3\\": "ɞ", "I\\": "ᵻ", "U\\": "ᵿ", "@`": "ɚ", "3`": "ɝ", ":\\": "ˑ", "_~": "\u0303", "_^": "\u032f",
    "A": "ɑ", "E": "ɛ", "I": "ɪ", "M": "ɯ", "O": "ɔ", "Q": "ɒ", "U": "ʊ", "V": "ʌ", "Y": "ʏ", "@": "ə", "{": "æ",
    "}": "ʉ", "1": "ɨ", "2": "ø", "3": "ɜ", "6": "ɐ", "7": "ɤ", "8": "ɵ", "9": "œ", "&": "ɶ", ":": "ː", "~": "\u0303",
    "`": "˞", '"': "ˈ", "%": "ˌ",
}  # fmt: skip

_ARPABET_VOWEL = re.compile(f"({'|'.join(ARPABET)})([012]?)", re.IGNORECASE | re.ASCII)
_XSAMPA_SIGN = re.compile("|".join(map(re.escape, XSAMPA)))


def strip_stress(label: str) -> str:
    """Take the stress digit off an ARPAbet vowel, and off no other: in X-SAMPA, 1 and 2 are vowels."""
    match = _ARPABET_VOWEL.fullmatch(label)
    return match[1] if match else label


def arpabet_to_ipa(label: str) -> str:
    """Return an ARPAbet vowel in IPA. A stress digit stays, so that a change of notation merges no categories."""
    match = _ARPABET_VOWEL.fullmatch(label)
    return ARPABET[match[1].upper()] + match[2] if match else label


def xsampa_to_ipa(label: str) -> str:
    return _XSAMPA_SIGN.sub(lambda match: XSAMPA[match[0]], label)
