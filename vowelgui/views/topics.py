"""What the Describe tab shows on each of its topics."""

from typing import TYPE_CHECKING, NamedTuple

from core.data.preparation import Prepared
from core.errors import InputError
from core.export.readable import Readable
from core.monitor import Monitor
from core.study import Study
from vowelgui.views.figure import Figure

if TYPE_CHECKING:
    from core.description import Description
    from core.evaluation.design import Design

# By the name of its table.
TOPICS = {
    "means": "Means",
    "talker_means": "Each talker's means",
    "areas": "Vowel-space areas",
    "variation": "What each removes and keeps",
    "trends": "Trends across talkers",
    "overlap": "Mergers",
    "methods": "Methods text",
}
MEASURES = {"pillai": "Pillai score", "bhattacharyya": "Bhattacharyya affinity", "distance": "Distance"}
_EMPTY = {
    "overlap": "Choose two vowels above, and press Add.",
    "trends": "Trends take a column that describes talkers, such as the year of birth. Drop a table of them here.",
}


class Question(NamedTuple):
    topic: str
    study: Study
    prepared: Prepared
    account: str
    # A column of the talkers, and the cue or the measure of overlap to plot against it.
    against: str
    measure: str
    # That of the results, if they are up to date.
    design: "Design | None"


class Answer(NamedTuple):
    figure: Figure
    table: Readable | None = None
    notes: tuple[str, ...] = ()
    text: str = ""


def answer(question: Question, monitor: Monitor) -> Answer:
    """Work out a topic's figure and table, or its text, or say why there is none."""
    from core.description import Description
    from core.export.methods import methods_text
    from core.export.paper_tables import described_tables

    topic, study = question.topic, question.study
    if topic not in ("variation", "methods"):
        study = study.replace(normalizers=(question.account,))
    try:
        description = Description.of(study, question.prepared, monitor, lenient=True)
        if topic == "methods":
            return Answer(Figure(), text=methods_text(description.study, description, question.design))
        table = described_tables(description, topic).get("" if topic == "variation" else question.account)
        if table or (topic == "trends" and question.against):
            return Answer(_figure(description, question), table, tuple(description.notes))
    except InputError as error:
        return Answer(Figure(message=str(error)))
    return Answer(Figure(message=" ".join(description.corpus.notes) or _EMPTY.get(topic, "")))


def _figure(description: "Description", question: Question) -> Figure:
    from vowelgui.views import described

    topic, _, _, account, against, measure, _ = question
    if topic == "variation":
        return described.variation_figure(description)
    if topic == "areas":
        return described.areas_figure(description, account, against)
    if topic == "trends":
        return described.trends_figure(description, account, against, measure)
    if topic == "overlap":
        return described.mergers_figure(description, account, against, measure, MEASURES[measure])
    return described.means_figure(description, topic, account)
