"""Changing a study's rules as the window's ticks and links do. Each function returns a changed copy."""

from collections.abc import Callable, Iterable, Sequence

from core.data.preparation import STAGES, Preparation, Stage
from core.data.rules import Filter

# Says whether a rule is on the column at hand, which a study may name by its role or by its header.
IsOwn = Callable[[Filter], bool]


def rejected_values(rules: Iterable[Filter], values: Iterable[str]) -> set[str]:
    """Return those of a column's values that some of its rules reject."""
    values, rejected = set(values), set[str]()
    for rule in rules:
        rejected |= set(rule.drop) | (values - set(rule.keep) if rule.keep else set())
    return rejected


def without_value(settings: Preparation, stage: Stage, column: str, is_own: IsOwn, value: str) -> Preparation:
    """Reject one more value at a stage, in the column's rule there if it has one."""
    rules = list(getattr(settings, stage))
    for i, rule in enumerate(rules):
        if is_own(rule) and value in rule.keep and len(rule.keep) > 1:
            rules[i] = rule.replace(keep=tuple(name for name in rule.keep if name != value))
            break
        if is_own(rule) and rule.drop:
            rules[i] = rule.replace(drop=(*rule.drop, value))
            break
    else:
        rules.append(Filter(column=column, drop=(value,)))
    return settings.replace(**{stage: tuple(rules)})


def with_value(settings: Preparation, is_own: IsOwn, value: str) -> Preparation:
    """Let a value through all of its column's rules, at either stage."""

    def admitting(rule: Filter) -> Filter:
        keep = tuple(dict.fromkeys((*rule.keep, value))) if rule.keep else ()
        return rule.replace(keep=keep, drop=tuple(name for name in rule.drop if name != value))

    for stage in STAGES:
        rules = (admitting(rule) if is_own(rule) else rule for rule in getattr(settings, stage))
        settings = settings.replace(**{stage: tuple(r for r in rules if r.keep or r.drop or r.has_range)})
    return settings


def keeping(
    settings: Preparation, stage: Stage, column: str, is_own: IsOwn, values: Sequence[str], kept: Sequence[str]
) -> Preparation:
    """Let just these of a column's values through. One that is out already stays out at its own stage.

    Any others go out at the stage where the column has a rule, or else at the one given.
    """
    out = set(values) - set(kept)
    own = {each: [rule for rule in getattr(settings, each) if is_own(rule)] for each in STAGES}
    early = out & rejected_values(own["cleaning"], values)
    if not own["filters"] and (own["cleaning"] or stage == "cleaning"):
        early = out
    for each, rejected in zip(STAGES, (early, out - early), strict=True):
        ranges = [rule.replace(keep=(), drop=()) for rule in own[each] if rule.has_range]
        drop, keep = (tuple(name for name in values if (name in rejected) == wanted) for wanted in (True, False))
        # The shorter list reads better, but an empty one of values to keep would keep all.
        rule = Filter(column=column, keep=keep) if 0 < len(keep) < len(drop) else Filter(column=column, drop=drop)
        settings = without_rules(settings, is_own, [each])
        settings = settings.replace(**{each: (*getattr(settings, each), *ranges, *([rule] if drop else []))})
    return settings


def without_rules(settings: Preparation, is_own: IsOwn, stages: Iterable[Stage] = STAGES) -> Preparation:
    """Remove the chosen rules from these stages."""
    return settings.replace(**{s: tuple(rule for rule in getattr(settings, s) if not is_own(rule)) for s in stages})


def with_rule(settings: Preparation, stage: Stage, rule: Filter) -> Preparation:
    """Add a rule at a stage, unless it is there already."""
    return settings.replace(**{stage: tuple(dict.fromkeys((*getattr(settings, stage), rule)))})


def moved(settings: Preparation, stage: Stage, rule: Filter) -> Preparation:
    """Move a rule from its stage to the other."""
    other: Stage = "filters" if stage == "cleaning" else "cleaning"
    return with_rule(without_rules(settings, rule.__eq__, [stage]), other, rule)
