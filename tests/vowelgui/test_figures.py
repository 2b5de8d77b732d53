"""Making figures by mouse, and drawing them again from the study."""

import pandas as pd
import pytest
from PIL import Image

from core import read_study
from tests.support import shared, talkers_of, uneven
from vowelgui.cli import main
from vowelgui.panels.figure_form import typed_limits

TABLE = uneven().pipe(lambda tokens: tokens.merge(talkers_of(tokens), how="left"))


def start_from(user, name):
    tab = user.window.figures
    user.tab("Figures")
    if tab.new.isVisible():
        user.click(tab.new)
    user.click_item(tab.gallery, tab.gallery.item([each.spec.name for each in tab.gallery.previews].index(name)))
    return tab


def test_a_figure_is_adjusted_exported_saved_and_drawn_again_with_no_window(new_user, write, will_pick, tmp_path):
    user = new_user(write(TABLE))
    tab = start_from(user, "Vowel space")
    form = tab.form
    user.choose(form.choices["colour"], "sex")
    user.choose(form.choices["panels"], "word")
    user.click(form.links["levels"])
    user.tick("and", "it's", "of", "sand")
    user.accept()
    user.click(form.links["vowels"])
    user.tick("ɔ")
    user.accept()
    user.click(form.layers["tokens"])
    user.click(form.widths[0])
    user.click(form.print.fields["grey"])
    user.choose(form.print.fields["file"], "tiff")
    user.choose(form.font_choice, "Charis SIL")
    user.click(form.words_fold.button)
    for name, text in (
        ("name", "Fig 1/a"),
        ("title", "<b>Ours"),
        ("across_limits", "2.5 to -2"),
        ("down_title", "Height"),
    ):
        user.type(form.lines[name], text)
    user.click(form.wording)
    words = user.dialog().table
    user.type_in_cell(words, 0, "Women")
    user.accept()

    figure = tab.shown.drawing.figure
    assert [plot.title for plot in figure.plots] == ["man", "the"] and figure.legend[0].label == "Women"
    assert (figure.subject, figure.plots[1].x[:2], figure.plots[0].y.title) == ("<b>Ours", (2.5, -2), "Height")
    assert tab.picture.pixmap().width() == pytest.approx(8.5 / 2.54 * tab.screen().physicalDotsPerInch(), abs=1)
    for button, name in ((tab.export, "one.tiff"), (tab.table, "one.csv")):
        will_pick(tmp_path / name)
        user.click(button)
    assert set(pd.read_csv(tmp_path / "one.csv").vowel) == set(TABLE.vowel) - {"ɔ"}
    will_pick(tmp_path / "study.toml")
    user.menu("Save study")
    assert main(["run", str(tmp_path / "study.toml"), "-o", str(tmp_path / "out")]) == 0
    for ending in ("tiff", "csv"):
        assert (tmp_path / "out" / "figures" / f"Fig 1_a.{ending}").read_bytes() == (
            tmp_path / f"one.{ending}"
        ).read_bytes()
    assert Image.open(tmp_path / "one.tiff").mode == "L"


def test_a_figure_of_results_trains_and_makes_them_no_staler(user):
    tab = start_from(user, "Tableau")
    assert tab.shown.drawing and user.window.tabs.currentWidget() is tab
    user.type(tab.form.what.fields["token"], "3")
    assert "by talker 1" in tab.shown.drawing.figure.plots[0].title and not user.document.stale
    user.click(tab.copy)
    assert [spec.name for spec in user.document.study.figures] == ["Tableau", "Tableau 2"]
    user.click(tab.remove)
    assert tab.gallery.isVisible() and all(each.image or "time points" in each.problem for each in tab.gallery.previews)
    for _ in range(4):
        user.press("Ctrl+Z")
    assert not user.document.study.figures and user.window.width() == 1280
    user.tab("Learn")
    assert user.selector.isVisible()


def test_a_figure_follows_the_filters_and_says_when_its_column_has_gone(new_user, write):
    user = new_user()
    user.drop(write(talkers_of(TABLE), "talkers.csv"), write(TABLE.drop(columns=["sex", "born"])))
    tab = start_from(user, "Across talkers")
    user.untick("vowel", "a")
    assert len(tab.shown.drawing.figure.plots) == 5
    user.click(user.window.datasets.additions.links["talkers.csv"][1])
    assert "“born” does not describe" in tab.problem.text() and not tab.export.isEnabled()


def test_the_swedish_replication_draws_its_figures(tmp_path):
    assert main(["replicate", "persson-jaeger-2023", str(shared("data/swehvd_2023.csv")), "-o", str(tmp_path)]) == 0
    names = [f"Figure {number}" for number in range(3, 7)]
    assert sorted(path.stem for path in tmp_path.glob("figures/*.pdf")) == names
    assert [spec.name for spec in read_study(tmp_path / "study.toml").figures] == names


@pytest.mark.parametrize(
    ("text", "ends"),
    [("2500-500", (2500, 500)), ("−2 to 2", (-2, 2)), ("2,-2.5", (2, -2.5)), ("0,5; 2,5", (0.5, 2.5)), ("300", ())],
)
def test_limits_are_read_as_people_type_them(text, ends):
    assert typed_limits(text) == ends
