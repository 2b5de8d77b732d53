import io
from xml.etree import ElementTree

import numpy as np
import pandas as pd
import pytest
from PySide6.QtGui import QImage
from python_calamine import CalamineWorkbook

from core import ACCOUNTS, FigureSpec
from core.errors import Cancelled
from core.monitor import Monitor
from tests.support import shared, simulated
from vowelgui.panels.card import Card
from vowelgui.paper.saving import write_figure
from vowelgui.views.figure import NO_AXIS, Figure, Plot
from vowelgui.views.marks import Line


def figure_bytes(figure, kind, size=(600, 400), dpi=96, monitor=None):
    file = io.BytesIO()
    width, height = np.divide(size, 96 / 2.54)
    spec = FigureSpec(file=kind, width=width, height=height, dpi=dpi, size=8.25)
    write_figure(figure, spec, monitor or Monitor(), file)
    return file.getvalue()


def export_figure(user, card, path, will_pick):
    will_pick(path)
    user.click(card.export_button)
    user.choose(user.dialog().format, path.suffix[1:])
    user.accept()
    return path


def svg_texts(data):
    return [text.text for text in ElementTree.fromstring(data).iter("{http://www.w3.org/2000/svg}text")]


def test_a_figure_has_a_white_ground_a_legend_units_and_its_labels_as_text(new_user, write, will_pick, tmp_path):
    user = new_user(write(simulated().replace({"i": "<b>&", "a": "$a$"})))
    user.menu("Dark colours")
    user.train()
    png, svg, pdf = (
        export_figure(user, user.learn.space, tmp_path / f"a.{kind}", will_pick) for kind in ("png", "svg", "pdf")
    )
    image = QImage(str(png))
    assert (image.pixelColor(0, 0).name(), round(image.dotsPerMeterX() * 0.0254)) == ("#ffffff", 300)
    assert image.width() == pytest.approx(17 / 2.54 * 300, abs=3)
    texts = svg_texts(svg.read_bytes())
    assert "F1 (Hz)" in texts and texts.count("ɔ") == texts.count("<b>&") == texts.count("$a$") == 2
    assert pdf.read_bytes().startswith(b"%PDF") and b"/FontFile" in pdf.read_bytes()


def test_line_widths_scale_with_the_resolution(qapp):
    figure = Figure([Plot(NO_AXIS, NO_AXIS, [Line([0, 1], [0.5, 0.5], "#000000", 2)])])

    def thickness(dpi):
        image = QImage.fromData(figure_bytes(figure, "png", (100, 100), dpi))
        return sum(1 - image.pixelColor(image.width() // 2, y).lightnessF() for y in range(image.height()))

    assert [thickness(dpi) for dpi in (96, 576)] == pytest.approx([2, 12], abs=0.1)


def test_a_selection_is_not_exported_and_a_cancelled_export_leaves_no_warning(user, qtlog):
    def exported(monitor):
        return figure_bytes(user.learn.space.chart.zoomed_figure(), "svg", monitor=monitor)

    plain = exported(Monitor())
    user.workspace.pick(tokens=(5,))
    user.settle()
    assert exported(Monitor()) == plain
    cancelled = Monitor()
    cancelled.stop.set()
    with pytest.raises(Cancelled):
        exported(cancelled)
    assert not [record for record in qtlog.records if "QPainter" in record.message]


def test_every_figure_exports_in_every_format(user):
    user.workspace.edit(adaptation=(3, 9), overlap=("i", "ɪ"))
    user.train()
    for tab in ("Compare", "Data", "Further", "Describe"):
        user.tab(tab)
    user.choose(user.window.describe.topic, "variation")
    cards = user.window.findChildren(Card)
    assert len(cards) == 9
    for figure in (card.chart.zoomed_figure() for card in cards):
        png, svg, pdf = (figure_bytes(figure, kind) for kind in ("png", "svg", "pdf"))
        assert png.startswith(b"\x89PNG") and pdf.startswith(b"%PDF") and figure.legend[0].label in svg_texts(svg)


def test_tables_normalized_tokens_and_praat_objects(new_user, clean_file, will_pick, tmp_path):
    user = new_user(clean_file)
    user.train()
    folder = will_pick(tmp_path / "out")
    user.menu("Include ranking trajectories")
    user.press("Ctrl+E")
    user.menu("Grammars for Praat…")
    assert {"summary.csv", "trajectories.csv", "study.toml", "hz_F1+F2_all_trained.OTGrammar"} <= {
        path.name for path in folder.iterdir()
    }
    path = will_pick(tmp_path / "normalized.csv")
    user.menu("Normalized tokens…")
    np.testing.assert_allclose(pd.read_csv(path).groupby("talker").F1_lobanov.std(), 1)
    will_pick(clean_file)
    user.menu("Results table as CSV…")
    assert "never overwritten" in user.message and len(pd.read_csv(clean_file)) == 144


def test_comparing_all_accounts_on_the_long_swedish_vowels(user, will_pick, tmp_path):
    will_pick(shared("data/swehvd_2023.csv"))
    user.click(user.window.datasets.open)
    user.untick("Quantity", "short")
    user.click(user.selector.normalizers.all)
    user.train()
    user.tab("Compare")
    assert "Lobanov" in svg_texts(
        export_figure(user, user.window.compare.accuracy, tmp_path / "a.svg", will_pick).read_bytes()
    )
    path = will_pick(tmp_path / "a.xlsx")
    user.menu("All tables as one workbook…")
    summary = CalamineWorkbook.from_path(path).get_sheet_by_name("summary", load_merged_cells=False).to_python()[1:]
    assert len(summary) + len(user.document.results.grid.skipped) == len(ACCOUNTS) and summary[0][7] == pytest.approx(
        1 / 11
    )
