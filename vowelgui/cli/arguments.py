"""The command line's options."""

import argparse
from collections import defaultdict
from contextlib import suppress
from typing import Any, NoReturn

from msgspec import inspect

from core import __version__
from core.data.preparation import Preparation
from core.data.source import ROLES, SEPARATORS, Source
from core.errors import InputError
from core.models import LISTENERS
from core.models.listener import DECISIONS
from core.normalization import ACCOUNTS, OwnAccount
from core.settings import Parameter, Settings, parameters
from core.study import OTHER_SOURCES, THEMSELVES, Split, Study
from core.study.replications import REPLICATIONS
from resources import EXAMPLES
from vowelgui.cli import values

Options = argparse.Namespace

COMMANDS = {
    "inspect": "say what was read from some files, and what was dropped",
    "normalize": "write a row per token, with normalized values",
    "describe": "write means, mergers, what each normalizer keeps, and a methods text",
    "evaluate": "train and test listeners under each normalizer",
    "run": "run a study file",
    "replicate": "run a paper's study beside its published figures",
}
# Stands before the names of the listeners' options, which may be those of other options too.
LISTENER_PREFIX = "listener_"
_REPEATED: dict[str, Any] = {"action": "append", "default": []}


class Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise InputError(f"{message}. See `{self.prog} --help`.")


def parse(argv: list[str]) -> Options:
    """Read the arguments. Their `command` is None if they are for the window."""
    command = argv[0] if argv and argv[0] in COMMANDS else None
    if command:
        options = _command_parser(command).parse_intermixed_args(argv[1:])
    else:
        options = _window_parser().parse_intermixed_args(argv)
    for name in ("files", "data", *OTHER_SOURCES):
        if name in options:
            setattr(options, name, values.expanded(getattr(options, name)))
    options.command = command
    return options


def source(options: Options) -> Source:
    """Return the data files with their reading options."""
    layout = ("sheet", "encoding", "separator", "decimal", "header_row", "duration_unit")
    columns = dict(values.pair(text, "ROLE=COLUMN") for text in options.map)
    found = Source(files=tuple(options.files), columns=columns, **{name: getattr(options, name) for name in layout})
    if "join" in options:
        found = found.replace(joins=tuple(options.join), cuts=tuple(options.cut), recodes=tuple(options.recode))
    return found if options.stack is None else found.replace(stack="yes" if options.stack else "no")


def flag(name: str) -> str:
    return f"--{name.replace('_', '-')}"


def map_flag(field: str) -> str:
    """Return the option that maps the columns of one of a study's other tables."""
    return f"--{field.removesuffix('_on')}-map"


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
    data = _reading, _adding, _preparing
    groups = {
        "inspect": (_files, _json, *data),
        "normalize": (_files, _output_file, _long, _accounts, _treatments, *data),
        "describe": (_files, _output_tables, _accounts, _describing, _treatments, *data),
        "evaluate": (_files, _output_folder, _accounts, _design, _answers, _analyses, *data, _listeners),
        "run": (_study_file, _output_folder, _answers),
        "replicate": (_replication, _output_folder, _answers, _reading),
    }
    for add_options in groups[command]:
        add_options(parser)
    return parser


def _files(parser: Parser) -> None:
    text = f"tables to read as one dataset, or one of {', '.join(EXAMPLES)}"
    parser.add_argument("files", nargs="+", metavar="FILE", help=text)


def _json(parser: Parser) -> None:
    parser.add_argument("--json", action="store_true", help="print it as JSON")


def _study_file(parser: Parser) -> None:
    add = parser.add_argument
    add("study", metavar="STUDY.toml")
    text = "run although a data file has changed since it was saved, passing over the rules that no longer apply"
    add("--accept-changes", action="store_true", help=text)
    add("--data", **_REPEATED, metavar="FILE|DIR", help="where its data is now, if that has moved")


def _replication(parser: Parser) -> None:
    parser.add_argument("name", choices=list(REPLICATIONS))
    parser.add_argument("files", nargs="*", metavar="FILE")
    parser.add_argument("--seed", type=int, default=0)


def _output_file(parser: Parser, metavar: str = "OUT.csv") -> None:
    parser.add_argument("-o", "--output", required=True, metavar=metavar)
    parser.add_argument(
        "--replace", action="store_true", help="also replace files that are not its own, or were edited"
    )


def _long(parser: Parser) -> None:
    parser.add_argument("--long", action="store_true", help="give each time point a row, in place of columns")


def _output_tables(parser: Parser) -> None:
    _output_file(parser, "DIR")
    parser.add_argument("--latex", action="store_true", help="write a paper's tables as LaTeX too")


def _describing(parser: Parser) -> None:
    text = "the columns that group the means; those of talkers also get a share of the variation"
    parser.add_argument("--by", type=values.names, default=(), metavar="COLUMNS", help=text)
    text = "two vowels whose merger to measure for each talker; repeat for more"
    parser.add_argument("--overlap", **_REPEATED, type=values.two_vowels, dest="pairs", metavar="A,B", help=text)
    parser.description = f"{parser.description} A study file can stand in place of the tables."


def _output_folder(parser: Parser) -> None:
    _output_tables(parser)
    add = parser.add_argument_group("further output").add_argument
    add("--trajectories", action="store_true", help="write every ranking at every snapshot")
    add("--predictions", action="store_true", help="write what was heard for each test token")
    add("--praat", action="store_true", help="write the grammars and their data as Praat objects")
    add("--workbook", action="store_true", help="write all tables as results.xlsx too")
    add("--threads", type=values.positive, metavar="N", help="how many cores to use; the results stay the same")


def _accounts(parser: Parser) -> None:
    text = f"from the list below, or all (default: {','.join(Study().normalizers)})"
    parser.add_argument("-n", "--normalizers", type=values.names, metavar="NAMES", help=text)
    text = (
        "add an account of your own: NAME=SCALE:LOCATION:SPREAD, as in mine=bark:median:range, or one account after "
        "another, as in both=bark+lobanov. "
    ) + " ".join(f"{each.title}: {_metavar(each)}." for each in parameters(OwnAccount))
    parser.add_argument("--own-account", **_REPEATED, type=values.own_account, metavar="NAME=PARTS", help=text)
    text = (
        "a cue set; repeat for more. Cues are F0 to F3, duration, any numeric column by its header, F1@20 for a time "
        "point, and F1.dct1 for a DCT coefficient"
    )
    parser.add_argument("--cues", type=values.cues, action="append", metavar="F1,F2", help=text)
    lines = ["normalizers (* needs the talker's vowel labels):"]
    for account in ACCOUNTS.values():
        name = f"{account.name}*" if account.needs_labels else account.name
        lines.append(f"  {name:26}{account.formula} ({account.source or 'no normalization'})")
    parser.epilog = "\n".join(lines)


def _treatments(parser: Parser) -> None:
    _settings(parser, Study, only=("duration", "dynamics"))


def _design(parser: Parser) -> None:
    add = parser.add_argument
    _settings(parser, Study)
    add("--subset-by", default="", metavar="COLUMN", help="also analyse each value of this column alone")
    text = "hold out talkers (the default, given several), tokens, or random draws of women and men"
    add("--split", choices=["auto", "talkers", "tokens", "draws"], default="auto", help=text)
    add("--test-talkers", type=values.names, default=(), metavar="A,B", help="test on these, in place of folds")
    _settings(parser, Split)
    add = parser.add_argument_group("new speech").add_argument
    add("--test-where", **_REPEATED, metavar="COLUMN=A,B", help="test on these tokens, and train on the rest")
    text = "test on another table, and train on all of the data. --test-where then chooses among its tokens."
    add("--test-on", **_REPEATED, metavar="FILE", help=text)
    add("--continue-on", **_REPEATED, metavar="FILE", help="let the trained grammar go on to learn a second language")
    text = (
        "say which of the data's vowels is the same as one of the other speech, or with A,B that these symbols are. "
        "Only matched vowels of --test-on have an accuracy. Without this, a second language shares equal symbols."
    )
    add("--match", **_REPEATED, metavar="THEIRS=OURS", help=text)


def _answers(parser: Parser) -> None:
    add = parser.add_argument
    text = (
        "every listener gives its best guess (criterion), or each vowel in proportion (luce). Default: luce for the "
        "GLA alone, and otherwise criterion."
    )
    add("--decision", choices=DECISIONS, help=text)
    text = f"whose parameters normalize stimuli from no talker of the data, or {THEMSELVES}"
    add("--reference-talker", default="", metavar="NAME", help=text)
    for gender in ("women", "men"):
        add(
            flag(gender),
            type=values.names,
            default=(),
            metavar="LABELS",
            help=f"the gender labels of {gender}, for draws",
        )


def _listeners(parser: Parser) -> None:
    """Add an option for each setting of any listener. It applies to all chosen listeners that have the setting."""
    text = "the listeners (default: gla). A variant has settings of its own, as in gla,gla:grammar=maxent:noise=0"
    parser.add_argument("--model", type=values.names, default=("gla",), metavar="|".join(LISTENERS), help=text)
    owners = defaultdict(list)
    for name, listener in LISTENERS.items():
        for parameter in parameters(listener):
            owners[parameter.name].append(name)
    for name, listener in LISTENERS.items():
        group = parser.add_argument_group(f"--model {name}", _escaped(f"{listener.summary} ({listener.source})."))
        for parameter in parameters(listener):
            first, *others = owners[parameter.name]
            text = _explanation(parameter) + (f" Also for {', '.join(others)}." if others else "")
            # A name that another option has taken can still be set as in a variant.
            with suppress(argparse.ArgumentError):
                if name == first:
                    dest = LISTENER_PREFIX + parameter.name
                    bare: dict[str, Any] = {"nargs": "?", "const": "true"} if parameter.default is False else {}
                    group.add_argument(flag(parameter.name), dest=dest, metavar=_metavar(parameter), help=text, **bare)


def _analyses(parser: Parser) -> None:
    from core.analyses import ANALYSES

    add = parser.add_argument_group("further analyses").add_argument
    for analysis in ANALYSES.values():
        forms: dict[str, dict[str, Any]] = {
            "nothing": {"action": "store_true"},
            "numbers": {"nargs": "?", "type": values.numbers, "const": analysis.usual, "metavar": "2,5,20"},
            "vowels": {"type": values.names, "metavar": "A,B"},
            "responses": {**_REPEATED, "metavar": "FILE"},
            "stimuli": {**_REPEATED, "metavar": "FILE"},
        }
        add(flag(analysis.option), help=_escaped(analysis.summary), **forms[analysis.asks])
    text = "stimuli in even steps between two sounds, as in F1=300:450,F2=2300:1900,steps=9"
    add("--continuum", type=values.continuum, default=(), metavar="CUE=FROM:TO,...", help=text)
    for field in OTHER_SOURCES:
        add(
            map_flag(field),
            **_REPEATED,
            dest=f"{field}_map",
            metavar="ROLE=COLUMN",
            help=f"as --map, for the file of {flag(field)}",
        )


def _reading(parser: Parser) -> None:
    add = parser.add_argument_group("reading (guessed unless given)").add_argument
    text = (
        f"roles: {', '.join(ROLES)}, and such as F1@20. A column is a name or a position from 1; 'file[1..3]' is "
        "some of its characters, 'file[2 by _]' a piece, 'a+b' two joined, and nothing says there is none"
    )
    add("--map", **_REPEATED, metavar="ROLE=COLUMN", help=text)
    add("--sheet", default="", metavar="NAME|all", help="of a workbook, or a data frame of R data")
    text = "make a row per token of a table with several tokens in a row, or with titled blocks"
    add("--stack", action=argparse.BooleanOptionalAction, help=text)
    add("--encoding", default="", help="such as utf-8, cp1252 or mac-roman")
    add("--separator", type=values.separator, choices=["auto", *SEPARATORS], default="auto")
    add("--decimal", type=values.decimal, choices=["auto", "point", "comma"], default="auto")
    add("--header-row", type=values.header_row, default="auto", metavar="N|none", help="counted from 1")
    add("--duration-unit", choices=["auto", "s", "ms"], default="auto")


def _adding(parser: Parser) -> None:
    add = parser.add_argument_group("adding (first of all; repeat each for more)").add_argument
    text = (
        "add a table's columns, matched on the talker or on a column of the same name. To name the columns, write "
        "FILE:COLUMN or FILE:COLUMN=ITS_COLUMN"
    )
    add("--join", **_REPEATED, type=values.join, metavar="FILE", help=text)
    text = "add the column 'COLUMN group', in which each of these numbers starts a group"
    add("--cut", **_REPEATED, type=values.cut, metavar="COLUMN=1900,1950", help=text)
    text = "relabel some tokens of a vowel, as in 'AE=BAN where fol_seg=M,N,NG and word!=and'. The first rule wins."
    add("--recode", **_REPEATED, type=values.recode, metavar="RULE", help=text)


def _preparing(parser: Parser) -> None:
    add = parser.add_argument_group("filters (after normalizing, so they change no normalized value)").add_argument
    add("--keep", **_REPEATED, metavar="COLUMN=A,B", help="analyse only these values")
    add("--drop", **_REPEATED, metavar="COLUMN=A,B", help="analyse all but these values")
    add("--stop-list", **_REPEATED, metavar="COLUMN=FILE", help="analyse all but the values that a text file lists")
    add(
        "--range", **_REPEATED, metavar="COLUMN=LOW:HIGH", help="keep numbers in this range; on a cue, this is cleaning"
    )
    group = parser.add_argument_group("cleaning (before normalizing: what counts as a talker's speech)")
    add = group.add_argument
    add("--discard", **_REPEATED, metavar="COLUMN=A,B", help="discard these values, or with COLUMN!=A,B all others")
    add("--points", type=values.names, default=(), metavar="35,50,65", help="the time points to average")
    add("--require", type=values.names, default=(), metavar="CUES", help="keep only tokens that have these cues")
    add("--exclude", type=values.numbers, default=(), metavar="3,17", help="single tokens, counted from 1")
    add("--rename", **_REPEATED, metavar="OLD=NEW", help="rename a vowel; equal names merge")
    _settings(group, Preparation)


def _settings(parser: argparse._ActionsContainer, settings: type[Settings], only: tuple[str, ...] = ()) -> None:
    """Add an option for each of a group's settings. Its value stays text until the setting's own type reads it."""
    for parameter in parameters(settings):
        if only and parameter.name not in only:
            continue
        if isinstance(parameter.type, inspect.BoolType):
            parser.add_argument(flag(parameter.name), action="store_const", const="true", help=parameter.description)
        else:
            parser.add_argument(flag(parameter.name), metavar=_metavar(parameter), help=_explanation(parameter))


def _metavar(parameter: Parameter) -> str:
    if isinstance(parameter.type, inspect.LiteralType):
        return "|".join(map(str, parameter.type.values))
    return "true|false" if isinstance(parameter.type, inspect.BoolType) else "N"


def _explanation(parameter: Parameter) -> str:
    return _escaped(f"{parameter.description} Default: {parameter.default}.")


def _escaped(text: str) -> str:
    """argparse reads a percent sign in help as a format."""
    return text.replace("%", "%%")
