"""Bringing the settings of an earlier study file up to the current format."""

from typing import Any

FORMAT = 3


def migrated(settings: dict[str, Any], version: int) -> dict[str, Any]:
    """Return settings that run as the file's did. What is malformed is passed on, for validation to name."""
    for step in (_from_format_1, _from_format_2)[version - 1 :]:
        settings = step(settings)
    return settings


def _from_format_1(settings: dict[str, Any]) -> dict[str, Any]:
    """Format 1 filtered before normalizing, counted tokens, and gave each listener a decision rule of its own."""
    settings = {"counting": "tokens", "split": {}, "models": [{"name": "gla"}]} | settings
    preparation = settings.get("preparation")
    if isinstance(preparation, dict) and "filters" in preparation:
        preparation["cleaning"] = preparation.pop("filters")
    if isinstance(settings["split"], dict):
        settings["split"].setdefault("duplicates", "ignore")
    for model in settings["models"] if isinstance(settings["models"], list) else ():
        if isinstance(model, dict) and model.get("name") == "gla":
            model.setdefault("decision", "luce")
        elif isinstance(model, dict):
            model.setdefault("decision", "criterion")
            model.setdefault("priors", "uniform")
    return settings


def _from_format_2(settings: dict[str, Any]) -> dict[str, Any]:
    """Format 2 reshaped no table, and its files were read without some questions that are now asked."""
    for name in ("data", "responses"):
        if isinstance(settings.get(name), dict):
            settings[name] = {"stack": "no", "doubts": "note"} | settings[name]
    return settings
