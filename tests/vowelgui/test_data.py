import pytest
from PySide6.QtCore import QMimeData, QPoint, QPointF, Qt, QUrl
from PySide6.QtGui import QDropEvent, QGuiApplication, QTextDocument
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QLabel

from core import load
from core.data.notation import parse
from core.study.file import read_study
from tests import real_files
from tests.support import in_long_form, shared, simulated
from tests.user import LEFT, wait_until
from vowelgui.live.tips import plain_tip
from vowelgui.panels.import_dialog import ImportDialog
from vowelgui.views.colours import vowel_colours


def click_header(user, table, name):
    header = table.horizontalHeader()
    position = header.sectionViewportPosition(table.model().names.index(name))
    QTest.mouseClick(header.viewport(), LEFT, pos=QPoint(position + 12, 8))
    user.settle()


def click_row(user, table, place):
    QTest.mouseClick(table.viewport(), LEFT, pos=table.visualRect(table.model().index(place, 1)).center())
    user.settle()


def test_filters_have_counts_keep_colours_and_can_be_undone(user):
    colours = vowel_colours(user.document.prepared)
    user.untick("group", "child")
    user.untick("vowel", "i")
    group = user.window.datasets.filters.columns["group"]
    assert [group.child(i).text(1) for i in range(3)] == ["(300)", "594", "504"]
    assert user.learn.vowels.badges.colours == {name: colour for name, colour in colours.items() if name != "i"}
    user.click(user.window.datasets.left_out)
    assert user.window.data.table.model().rowCount() == 422
    user.press("Ctrl+Z")
    assert len(user.document.prepared.tokens) == 1220


def test_a_range_filter_and_no_tokens_left(user):
    filters = user.window.datasets.filters
    user.click_item(filters, filters.columns["F0"])
    user.click_item(filters, filters.columns["F0"].child(0))
    user.type(user.dialog().ends[1], "150")
    user.accept()
    assert user.document.prepared.speech.cues["F0"].max() == 150
    user.untick("gender", "male")
    user.untick("gender", "female")
    for tab in ("Data", "Compare", "Learn"):
        user.tab(tab)
    user.train()
    assert "No tokens are left" in user.message and "No tokens" in user.learn.space.chart.figure.message


def test_the_plot_and_the_table_follow_each_other_and_a_token_can_be_excluded(user):
    user.tab("Data")
    data = user.window.data
    for _ in range(2):
        click_header(user, data.table, "F2")
    click_row(user, data.table, 0)
    (token,) = user.workspace.focus.tokens
    assert user.document.dataset.cues["F2"][token] == 3610
    user.press("Esc")
    assert len(data.table.selected_rows()) == 0
    user.click_plot(data.space, 3610, 590)
    assert list(data.table.selected_rows()) == [token]
    user.press("Del")
    assert (user.document.study.preparation.exclude, data.table.model().rowCount()) == ((token + 1,), 1519)
    user.click(data.undo)
    assert data.table.model().rowCount() == 1520


def test_cells_copy_as_text_and_text_columns_of_numbers_sort_as_numbers(new_user, write):
    user = new_user(write("talker,vowel,F1,F2\n10,=a,300,2300\n10,@,500,1500\n9,=a,310,2200\n9,@,510,1400\n"))
    user.tab("Data")
    table = user.window.data.table
    click_header(user, table, "talker")
    click_row(user, table, 0)
    for key in (Qt.Key.Key_A, Qt.Key.Key_C):
        QTest.keyClick(table, key, Qt.KeyboardModifier.ControlModifier)
    user.settle()
    assert QGuiApplication.clipboard().text().splitlines()[:3] == [
        "#\ttalker\tvowel\tF1\tF2",
        "3\t9\t'=a\t310.0\t2200.0",
        "4\t9\t@\t510.0\t1400.0",
    ]


def test_cleaning_renames_averages_and_requires(new_user, write):
    user = new_user(write(in_long_form(simulated())))
    datasets = user.window.datasets
    user.click(datasets.cleaning.button)
    user.click(datasets.rename)
    user.type_in_cell(user.dialog().table, 0, "i")
    user.accept()
    user.click(datasets.points)
    user.tick("80")
    user.accept()
    user.type(datasets.form.fields["outlier_distance"], "2")
    preparation = user.document.prepared.preparation
    assert (preparation.rename, preparation.points, preparation.outlier_distance) == ({"a": "i"}, ("80",), 2)
    assert len(user.learn.vowels.badges.colours) == 3


def test_an_option_that_the_data_cannot_support_is_disabled_with_its_reason(new_user):
    user = new_user("example:portuguese-simulated")
    user.click((selector := user.selector).normalizers.more.button)
    for widget, reason in (
        (selector.normalizers.boxes["miller"], "needs F0"),
        (selector.cue_sets.boxes["F3"], "no F3"),
        (selector.cue_sets.more, "no time points"),
    ):
        assert not widget.isEnabled() and reason in widget.toolTip()


def test_a_dropped_file_opens_and_a_bad_one_gives_a_message(user, clean_file, write):
    for path in (clean_file, write(b"", "empty.csv")):
        dropped = QMimeData()
        dropped.setUrls([QUrl.fromLocalFile(str(path))])
        user.window.dropEvent(
            QDropEvent(QPointF(), Qt.DropAction.CopyAction, dropped, LEFT, Qt.KeyboardModifier.NoModifier)
        )
        user.settle()
    assert (user.document.name, user.message) == ("clean.csv", "empty.csv is empty.")
    assert not user.window.findChildren(ImportDialog)


def test_markup_in_a_users_text_shows_literally(new_user, write):
    user = new_user(write(simulated().replace({"i": "<b>", "t0": "<img src=x>"})))
    user.untick("vowel", "<b>")
    shown = QTextDocument()
    shown.setHtml(user.window.datasets.left_out.toolTip())
    assert "vowel is <b>." in shown.toPlainText() and "&lt;img" in plain_tip("<img src=x>")
    assert {label.textFormat() for label in user.window.findChildren(QLabel) if label.text()} == {
        Qt.TextFormat.PlainText
    }


def map_columns(user, mapping):
    dialog = user.dialog()
    for role, notation in mapping.items():
        if "[" not in notation:
            user.choose(dialog.role_choices[role], notation)
            continue
        (part,) = parse(notation, dialog.shown.table.columns)
        user.click(dialog.part_links[role])
        user.choose(user.dialog().column, part.column)
        user.type(user.dialog().first, str(part.first))
        user.type(user.dialog().last, str(part.last))
        user.accept()


def test_the_import_dialog_appears_by_itself_and_its_mapping_is_saved(new_user, write, will_pick, tmp_path):
    table = simulated()
    user = new_user(
        write(table.assign(code=table.talker + table.vowel)[["code", "F1", "F2"]].to_csv(index=False, header=False))
    )
    assert (
        not user.dialog().open_button.isEnabled() and "No column was recognized" in user.dialog().problem.label.text()
    )
    map_columns(user, {"F1": "2", "F2": "3", "vowel": "1[3..3]", "talker": "1[1..2]"})
    assert "6 talkers" in user.dialog().report.text()
    user.accept()
    path = will_pick(tmp_path / "study.toml")
    user.press("Ctrl+S")
    assert list(new_user(path).document.dataset.vowel.texts()) == list(table.vowel)


def test_return_opens_what_the_dialog_proposes_and_shows_its_vowels(user, write):
    user.train()
    user.tab("Compare")
    table = simulated()
    user.drop(write(table.assign(talker=table.talker.mask(table.talker.duplicated()))))
    dialog = user.dialog()
    dialog.activateWindow()
    wait_until(dialog.isActiveWindow)
    QTest.keyClick(dialog.focusWidget(), Qt.Key.Key_Return)
    user.settle()
    assert list(user.document.dataset.talker.texts()) == list(table.talker) and user.learn.isVisible()


def test_talker_numbers_that_start_again_are_settled_in_the_dialog(new_user, write):
    user = new_user(
        write(simulated().assign(sex=lambda t: ["m"] * 72 + ["f"] * 72, talker=lambda t: t.index // 24 % 3))
    )
    map_columns(user, {"talker": "sex+talker"})
    user.accept()
    assert user.document.dataset.talker.names == ("f 0", "f 1", "f 2", "m 0", "m 1", "m 2")


@pytest.mark.parametrize("name", real_files.CASES)
def test_each_case_opens_unaided_or_by_the_first_answer(new_user, name, will_pick, tmp_path):
    case = real_files.CASES[name]
    user = new_user(*real_files.files_of(case))
    assert ("reads" if user.document else "asks") in case["outcome"]
    if not user.document:
        dialog = user.dialog()
        assert dialog.problem.isVisible() and dialog.view.model().rowCount()
        # A reshaping is already on show, and any other answer is the user's to pick.
        assert dialog.open_button.isEnabled() == (case["options"][0] != "--map")
        if not dialog.open_button.isEnabled():
            user.click(dialog.answers[0])
        assert f"{case['expected']['tokens']} tokens" in dialog.report.text()
        user.accept()
    real_files.check(user.document.prepared.summary(), case)
    path = will_pick(tmp_path / "study.toml")
    user.press("Ctrl+S")
    assert len(load(read_study(path).data)) == case["expected"]["tokens"]


def test_the_dialog_shows_the_letters_of_each_encoding(new_user, write):
    user = new_user(write("talker,vowel,F1,F2\nОля,ы,300,1500\nОля,э,500,1800\n".encode("cp1251")))
    user.click(user.window.datasets.columns)
    assert "ы" not in user.dialog().letters.text()
    user.choose(user.dialog().layout_choices["encoding"], "cp1251")
    assert user.dialog().letters.text() == "ы  э  Оля"
    user.accept()
    assert user.document.dataset.vowel.names == ("ы", "э")


@pytest.mark.parametrize("name", [entry["file"] for entry in real_files.FILES])
def test_real_files_through_the_dialog(new_user, name):
    user = new_user(shared(f"files/{name}"))
    assert user.document or name in real_files.MAPPINGS
    if user.document:
        user.click(user.window.datasets.columns)
    map_columns(user, real_files.MAPPINGS.get(name, {}))
    user.accept()
    real_files.check(
        user.document.prepared.summary(), next(entry for entry in real_files.FILES if entry["file"] == name)
    )
    assert len(user.workspace.documents) == 1
