"""The command line's options, and the study that they describe."""

import argparse
from typing import TYPE_CHECKING, Any, NoReturn, TypeVar

from msgspec import inspect

from core import __version__
from core.data.preparation import Preparation, usual_stage
from core.data.rules import Filter
from core.data.source import ROLES, SEPARATORS, Source
from core.errors import InputError
from core.evaluation.splits import Split
from core.models import LISTENERS
from core.models.listener import DECISIONS
from core.normalization import ACCOUNTS
from core.replications import REPLICATIONS
from core.settings import Settings, parameters
from core.study import ADAPTATION_SIZES, THEMSELVES, Study
from core.words import listed, quoted
from resources import EXAMPLES

if TYPE_CHECKING:
    from core.data.dataset import Dataset

Options = argparse.Namespace
S = TypeVar("S", bound=Settings)

COMMANDS = {
    "inspect": "say what was read from some files, and what was dropped",
    "normalize": "write a row per token, with normalized values",
    "evaluate": "train and test listeners under each normalizer",
    "run": "run a study file",
    "replicate": "run a paper's study beside its published figures",
}


class Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise InputError(f"{message}. See `{self.prog} --help`.")


def parse(argv: list[str]) -> Options:
    command = argv[0] if argv and argv[0] in COMMANDS else None
    parser = _command_parser(command) if command else _window_parser()
    options = parser.parse_intermixed_args(argv[1:] if command else argv)
    options.command = command
    return options


def source(options: Options, files: list[str], mapping: str = "map") -> Source:
    columns = dict(_pair(text, "ROLE=COLUMN") for text in getattr(options, mapping))
    if mapping != "map":
        return Source(files=tuple(files), columns=columns)
    layout = ("sheet", "encoding", "separator", "decimal", "header_row", "duration_unit")
    return Source(files=tuple(files), columns=columns, **{name: getattr(options, name) for name in layout})


def study(options: Options) -> Study:
    """Return the study that the options describe. Its ranges are filters until `with_ranges_placed` sees the data."""
    filters = [Filter(column=column, keep=_names(values)) for column, values in map(_pair, options.keep)]
    filters += [Filter(column=column, drop=_names(values)) for column, values in map(_pair, options.drop)]
    filters += [_range(text) for text in options.range]
    preparation = Preparation(
        cleaning=tuple(map(_discarding, options.discard)),
        filters=tuple(filters),
        points=options.points,
        require=options.require,
        exclude=options.exclude,
        rename=dict(_pair(text, "OLD=NEW") for text in options.rename),
    )
    result = Study(data=source(options, options.files), preparation=_given(preparation, options))
    if names := getattr(options, "normalizers", None):
        result = result.replace(normalizers=tuple(ACCOUNTS) if names == ("all",) else tuple(map(str.lower, names)))
    if cues := getattr(options, "cues", None):
        result = result.replace(cues=tuple(cues))
    if options.command == "evaluate":
        if unknown := set(options.model) - set(LISTENERS):
            raise InputError(f"There is no model {quoted(unknown.pop())}. The models are {listed(LISTENERS)}.")
        for name, listener in LISTENERS.items():
            if name not in options.model and (stray := _values(listener, options)):
                raise InputError(f"--{next(iter(stray)).replace('_', '-')} needs --model {name}.")
        result = result.replace(
            models=tuple(_given(LISTENERS[name](), options) for name in options.model),
            split=_given(Split(kind=options.split, test_talkers=options.test_talkers), options),
            subset_by=options.subset_by,
            adaptation=options.adaptation,
            overlap=options.overlap,
            responses=source(options, options.responses, "responses_map"),
        )
        result = with_answers(result, options)
    return _given(result, options).checked()


def with_ranges_placed(study: Study, dataset: "Dataset") -> Study:
    """Move each range on a cue from the filters to the cleaning."""
    settings = study.preparation
    moved = tuple(
        rule for rule in settings.filters if rule.has_range and usual_stage(rule.column, dataset) == "cleaning"
    )
    filters = tuple(rule for rule in settings.filters if rule not in moved)
    return study.replace(preparation=settings.replace(cleaning=settings.cleaning + moved, filters=filters))


def with_answers(study: Study, options: Options) -> Study:
    """Apply the options that every command which trains has, also over a saved study."""
    split = study.split.replace(women=options.women or study.split.women, men=options.men or study.split.men)
    study = study.replace(split=split, reference_talker=options.reference_talker or study.reference_talker)
    return study.deciding_by(options.decision) if options.decision else study


def _window_parser() -> Parser:
    commands = "".join(f"\n  {name:11}{text}" for name, text in COMMANDS.items())
    parser = Parser(
        "vowelgui",
        "vowelgui [FILE... | STUDY.toml]\n       vowelgui COMMAND ...",
        "Compare vowel normalization accounts by how well a listener model hears. With no command, the window opens.",
        f"commands (each has --help):{commands}",
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    parser.add_argument("files", nargs="*", metavar="FILE", help="tables to open as one dataset, or a study")
    parser.add_argument("--version", action="version", version=f"vowelgui {__version__}")
    _reading(parser)
    return parser


def _command_parser(command: str) -> Parser:
    parser = Parser(f"vowelgui {command}", formatter_class=argparse.RawDescriptionHelpFormatter, allow_abbrev=False)
    parser.description = f"{COMMANDS[command].capitalize()}."
    add = parser.add_argument
    if command == "run":
        add("study", metavar="STUDY.toml")
        add("--accept-changes", action="store_true", help="run although a data file has changed since it was saved, "
            "passing over the rules that no longer apply")  # fmt: skip
        add("--data", action="append", default=[], metavar="FILE|DIR", help="where its data is now, if that has moved")
    elif command == "replicate":
        add("name", choices=list(REPLICATIONS))
        add("files", nargs="*", metavar="FILE")
        add("--seed", type=int, default=0)
    else:
        add("files", nargs="+", metavar="FILE", help=f"tables to read as one dataset, or one of {', '.join(EXAMPLES)}")
    if command == "inspect":
        add("--json", action="store_true", help="print it as JSON")
    else:
        add("-o", "--output", required=True, metavar="OUT.csv" if command == "normalize" else "DIR")
        add(
            "--replace", action="store_true", help="also replace files that vowelgui did not write, or that were edited"
        )
    if command in ("normalize", "evaluate"):
        default = ",".join(Study().normalizers)
        add(
            "-n",
            "--normalizers",
            type=_names,
            metavar="NAMES",
            help=f"from the list below, or all (default: {default})",
        )
        add("--cues", type=_cues, action="append", metavar="F1,F2", help="a cue set; repeat for more. "
            "Cues are F0 to F3, duration, F1@20 for a time point, and F1.dct1 for a DCT coefficient")  # fmt: skip
        _parameters(parser, Study, () if command == "evaluate" else ("duration", "dynamics"))
        parser.epilog = "normalizers (* needs the talker's vowel labels):" + "".join(
            f"\n  {a.name + '*' * a.needs_labels:26}{a.formula}{a.source and f' ({a.source})'}"
            for a in ACCOUNTS.values()
        )
    if command == "evaluate":
        _evaluation(parser)
    if command in ("evaluate", "run", "replicate"):
        _answers(parser)
        add = parser.add_argument_group("further output").add_argument
        add("--trajectories", action="store_true", help="write every ranking at every snapshot")
        add("--predictions", action="store_true", help="write what was heard for each test token")
        add("--praat", action="store_true", help="write the grammars and their data as Praat objects")
        add("--workbook", action="store_true", help="write all tables as results.xlsx too")
        add("--threads", type=_positive, metavar="N", help="how many cores to use; the results stay the same")
    if command != "run":
        _reading(parser)
    if command in ("inspect", "normalize", "evaluate"):
        _preparing(parser)
    return parser


def _reading(parser: Parser) -> None:
    add = parser.add_argument_group("reading (guessed unless given)").add_argument
    add("--map", action="append", default=[], metavar="ROLE=COLUMN",
        help=f"roles: {', '.join(ROLES)}, and such as F1@20. A column is a name or a position from 1; 'file[1..3]' is "
        "some of its characters, 'file[2 by _]' a piece, 'a+b' two joined, and nothing says there is none")  # fmt: skip
    add("--sheet", default="", help="of a workbook")
    add("--encoding", default="", help="such as utf-8, cp1252 or mac-roman")
    add("--separator", type=_separator, choices=["auto", *SEPARATORS], default="auto")
    add("--decimal", type=_decimal, choices=["auto", "point", "comma"], default="auto")
    add("--header-row", type=_header_row, default="auto", metavar="N|none", help="counted from 1")
    add("--duration-unit", choices=["auto", "s", "ms"], default="auto")


def _preparing(parser: Parser) -> None:
    add = parser.add_argument_group("filters (after normalizing, so they change no normalized value)").add_argument
    add("--keep", action="append", default=[], metavar="COLUMN=A,B", help="analyse only these values")
    add("--drop", action="append", default=[], metavar="COLUMN=A,B", help="analyse all but these values")
    add("--range", action="append", default=[], metavar="COLUMN=LOW:HIGH",
        help="keep numbers in this range; on a cue, this is cleaning")  # fmt: skip
    group = parser.add_argument_group("cleaning (before normalizing: what counts as a talker's speech)")
    add = group.add_argument
    add("--discard", action="append", default=[], metavar="COLUMN=A,B",
        help="discard these values, or with COLUMN!=A,B all others")  # fmt: skip
    add("--points", type=_names, default=(), metavar="35,50,65", help="the time points to average")
    add("--require", type=_names, default=(), metavar="CUES", help="keep only tokens that have these cues")
    add("--exclude", type=_numbers, default=(), metavar="3,17", help="single tokens, counted from 1")
    add("--rename", action="append", default=[], metavar="OLD=NEW", help="rename a vowel; equal names merge")
    _parameters(group, Preparation)


def _answers(parser: Parser) -> None:
    add = parser.add_argument
    add("--decision", choices=DECISIONS, help="every listener gives its best guess (criterion), or each vowel in "
        "proportion (luce). Default: luce for the GLA alone, and otherwise criterion.")  # fmt: skip
    add("--reference-talker", default="", metavar="NAME",
        help=f"whose parameters normalize stimuli from no talker of the data, or {THEMSELVES}")  # fmt: skip
    for gender in ("women", "men"):
        add(f"--{gender}", type=_names, default=(), metavar="LABELS", help=f"the gender labels of {gender}, for draws")


def _evaluation(parser: Parser) -> None:
    add = parser.add_argument
    add("--model", type=_names, default=("gla",), metavar="|".join(LISTENERS), help="or both (default: gla)")
    add("--subset-by", default="", metavar="COLUMN", help="also analyse each value of this column alone")
    add("--split", choices=["auto", "talkers", "tokens", "draws"], default="auto",
        help="hold out talkers (the default, given several), tokens, or random draws of women and men")  # fmt: skip
    add("--test-talkers", type=_names, default=(), metavar="A,B", help="test on these, in place of folds")
    _parameters(parser, Split)
    for name, listener in LISTENERS.items():
        _parameters(parser.add_argument_group(f"--model {name}", f"{listener.summary} ({listener.source})."), listener)
    add = parser.add_argument_group("further analyses").add_argument
    add("--responses", action="append", default=[], metavar="FILE", help="fit each account to real listeners")
    add("--responses-map", action="append", default=[], metavar="ROLE=COLUMN", help="as --map, for that file")
    add("--adaptation", nargs="?", type=_numbers, const=ADAPTATION_SIZES, default=(), metavar="2,5,20",
        help="accuracy after hearing so many tokens of a new talker")  # fmt: skip
    add(
        "--overlap",
        type=_names,
        default=(),
        metavar="A,B",
        help="Pillai score and Bhattacharyya affinity of two vowels",
    )


def _parameters(parser: argparse._ActionsContainer, settings: type[Settings], only: tuple[str, ...] = ()) -> None:
    for parameter in parameters(settings):
        kind = parameter.type
        if isinstance(kind, inspect.BoolType):
            how: dict[str, Any] = {"action": "store_true"}
        elif isinstance(kind, inspect.LiteralType):
            how = {"choices": kind.values}
        else:
            how = {"type": int if isinstance(kind, inspect.IntType) else float, "metavar": "N"}
        if not only or parameter.name in only:
            text = parameter.description + ("" if "action" in how else f" Default: {parameter.default}.")
            parser.add_argument(
                f"--{parameter.name.replace('_', '-')}", default=None, help=text.replace("%", "%%"), **how
            )


def _values(settings: type[Settings], options: Options) -> dict[str, Any]:
    values = {parameter.name: getattr(options, parameter.name, None) for parameter in parameters(settings)}
    return {name: value for name, value in values.items() if value is not None}


def _given(settings: S, options: Options) -> S:
    return settings.replace(**_values(type(settings), options))


def _names(text: str) -> tuple[str, ...]:
    return tuple(name.strip() for name in text.split(","))


def _cues(text: str) -> tuple[str, ...]:
    return _names(text.replace("+", ","))


def _positive(text: str) -> int:
    if not text.strip().isdecimal() or int(text) < 1:
        raise argparse.ArgumentTypeError(f"{quoted(text)} is not a whole number from 1")
    return int(text)


def _numbers(text: str) -> tuple[int, ...]:
    return tuple(map(_positive, _names(text)))


def _header_row(text: str) -> int | str:
    return text if text in ("auto", "none") else _positive(text)


def _separator(text: str) -> str:
    return {**{mark: name for name, mark in SEPARATORS.items()}, "\\t": "tab"}.get(text, text)


def _decimal(text: str) -> str:
    return {".": "point", ",": "comma"}.get(text, text)


def _pair(text: str, form: str = "COLUMN=VALUES") -> tuple[str, str]:
    name, equals, value = text.partition("=")
    if not equals:
        raise InputError(f"{quoted(text)} should have the form {form}.")
    return name.strip(), value.strip()


def _discarding(text: str) -> Filter:
    column, values = _pair(text)
    if column.endswith("!"):
        return Filter(column=column[:-1].strip(), keep=_names(values))
    return Filter(column=column, drop=_names(values))


def _range(text: str) -> Filter:
    column, span = _pair(text, "COLUMN=LOW:HIGH")
    try:
        low, high = (float(end) if end else None for end in span.split(":"))
    except ValueError:
        raise InputError(f"{quoted(text)} should have the form COLUMN=LOW:HIGH.") from None
    return Filter(column=column, minimum=low, maximum=high)
