"""What to type after an error that an option can mend."""

import re

from core.errors import (
    Answer,
    DataChanged,
    InputError,
    NeedsGenders,
    NeedsMapping,
    NeedsOtherMapping,
    NeedsReferenceTalker,
    NoKey,
    WouldReplace,
)
from vowelgui.cli.arguments import map_flag

_ADVICE: dict[type[InputError], str] = {
    NeedsGenders: " Name them with --women LABELS and --men LABELS.",
    NeedsReferenceTalker: " Name a talker with --reference-talker NAME, or give it the word themselves.",
    NoKey: " Name the two columns with --join FILE:COLUMN=ITS_COLUMN.",
    WouldReplace: " Choose another place, or add --replace.",
    DataChanged: " To run it on the new data, add --accept-changes.",
}


def advice(error: InputError, is_of_study: bool) -> str:
    """Return the words to follow an error's message, on the same line. A study file takes no reading options."""
    if not isinstance(error, NeedsMapping):
        return _ADVICE.get(type(error), "")
    field = error.field if isinstance(error, NeedsOtherMapping) else "data"
    if is_of_study:
        return f" Answer that in the window, or under [{field}] in the study file."
    flag = "--map" if field == "data" else map_flag(field)
    general = f"{flag} ROLE=COLUMN (or ROLE= for none)"
    if field == "data":
        general += ", or another reading option from --help"
    answers = [answer for answer in error.answers if field == "data" or not answer.options]
    offers = "".join(f" Use {_options(answer, flag)} ({answer.title})." for answer in answers)
    return f"{offers} {'Or use' if answers else 'Use'} {general}."


def _options(answer: Answer, flag: str) -> str:
    options = [f"{flag} {_typed(f'{role}={column}')}" for role, column in answer.columns.items()]
    if "stack" in answer.options:
        options.append("--stack" if answer.options["stack"] == "yes" else "--no-stack")
    if "sheet" in answer.options:
        options.append(f"--sheet {_typed(answer.options['sheet'])}")
    return " ".join(options)


def _typed(text: str) -> str:
    """Quote a value where a shell would take it apart. Every system's shell knows double quotes."""
    return text if re.fullmatch(r"[\w=+@.-]+", text) else f'"{text}"'
