import pytest
from PySide6.QtCore import QRect, Qt
from PySide6.QtWidgets import QTextBrowser

from core import GLA, IdealObserver
from tests.support import in_long_form, simulated
from vowelgui.views.fitted import Numbers


def test_two_clicked_points_give_their_paired_difference_and_the_confusions_that_changed(user):
    user.workspace.edit(models=(IdealObserver(),))
    user.tab("Compare")
    user.train()
    compare, results = user.window.compare, user.document.results
    user.click_plot(compare.accuracy, 3, 70)
    assert not compare.difference.isVisible()
    user.click_plot(compare.accuracy, 0, 70)
    user.click_plot(compare.accuracy, 1, 70)
    row = results.table("differences").query("normalizer == 'lobanov' and minus_normalizer == 'hz'").iloc[0]
    value, low, high = (f"{100 * row[name]:+.1f}" for name in ("difference", "ci_low", "ci_high"))
    text = compare.difference.text()
    assert text.startswith(f"Lobanov − Hz: {value} points (95% interval {low} to {high}, paired by talker).")
    assert sorted(compare.table.selected_rows()) == [0, 1]

    shares = results.table("confusion").pivot(index=["intended", "heard"], columns="normalizer", values="proportion")
    changes = (100 * (shares.lobanov - shares.hz)).fillna(0)
    said, heard = changes[[a != b for a, b in changes.index]].abs().idxmax()
    assert f"Changed most: {said} heard as {heard} (" in text
    plot = compare.confusion.chart.figure.plots[0]
    names, (numbers,) = dict(plot.x.ticks), (mark for mark in plot.marks if isinstance(mark, Numbers))
    shown = {(names[each.y], names[each.x]): float(each.text.replace("−", "-")) for each in numbers.texts}
    assert shown == pytest.approx(changes[changes.abs() > 0.5].to_dict(), abs=0.5)

    user.click_plot(compare.accuracy, 0, 70)
    assert not compare.difference.isVisible() and list(compare.table.selected_rows()) == [0]


def test_rows_can_be_told_apart_and_notes_read_on_a_small_screen(new_user, write):
    user = new_user(write(in_long_form(simulated(vowels=6).assign(length=lambda t: t.vowel.isin(list("iaɔ"))))))
    cues = ("F1", "F2"), ("F1.dct0", "F1.dct1", "F2.dct0", "F2.dct1", "duration")
    note = "A long <b>note</b>. " * 40
    user.workspace.edit(models=(GLA(trials=100), IdealObserver()), cues=cues, subset_by="length", note=note)
    user.tab("Compare")
    user.train()
    table, notes = user.window.compare.table, user.window.compare.notes
    model, metrics = table.model(), table.fontMetrics()
    assert model.names[:5] == ["Normalizer", "Listener", "Cues", "Subset", "Correct"]
    assert table.columnViewportPosition(5) <= table.viewport().width() and user.window.width() == 1280
    for i in range(model.rowCount()):
        for j in range(5):
            cell = QRect(0, 0, table.columnWidth(j) - 6, table.rowHeight(i))
            assert cell.contains(metrics.boundingRect(cell, Qt.TextFlag.TextWordWrap, model.text(i, j)))
    user.click(notes.whole)
    assert note.strip() in user.dialog().findChild(QTextBrowser).toPlainText()


def test_the_interval_of_the_gain_over_hz_is_in_view_on_a_small_screen(user):
    user.train()
    user.tab("Compare")
    table = user.window.compare.table
    last = table.model().names.index("vs Hz, 95% interval")
    assert table.columnViewportPosition(last) + table.columnWidth(last) <= table.viewport().width()
