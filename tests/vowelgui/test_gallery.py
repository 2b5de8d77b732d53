"""The gallery's figures: what they draw is what their tables say, and they are fit to print."""

import io
import re
from functools import cache
from itertools import combinations
from xml.etree import ElementTree

import numpy as np
import pandas as pd
import pytest
from fontTools.ttLib import TTFont
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.path import Path
from matplotlib.text import Text
from PIL import Image
from scipy import stats

from core import (
    GLA,
    Describing,
    FigureSpec,
    IdealObserver,
    InputError,
    Join,
    Preparation,
    Study,
    describe,
    from_frame,
    prepare,
    run,
)
from core.monitor import Monitor
from core.study.replications import REPLICATIONS
from resources import FONTS
from tests.support import in_long_form, shared, simulated, source, talkers_of, uneven
from vowelgui.paper.saving import laid_out, picture, write_figure
from vowelgui.views.fitted import Arrow, Names
from vowelgui.views.gallery.drawing import Material
from vowelgui.views.gallery.kinds import draw
from vowelgui.views.gallery.presets import presets
from vowelgui.views.marks import Line, Points

TABLE = uneven().pipe(lambda tokens: tokens.merge(talkers_of(tokens), how="left"))
WHOLE = TABLE.dropna()


def untrained(table=TABLE):
    return Material(Study(), prepare(from_frame(table), Preparation()))


def drawn(table=TABLE, **settings):
    return draw(FigureSpec(**settings), untrained(table), Monitor())


def marks(drawing, kind, plot=0):
    return [mark for mark in drawing.figure.plots[plot].marks if isinstance(mark, kind)]


def file_of(drawing, **settings):
    file = io.BytesIO()
    write_figure(drawing.figure, FigureSpec(**settings), Monitor(), file)
    return file.getvalue()


@cache
def trained(name):
    study, dataset = Study(models=(GLA(trials=5000),)), None
    if name == "simulated":
        dataset = from_frame(in_long_form(WHOLE[WHOLE.talker.isin(["t0", "t1", "t2", "t3"])]))
    elif name == "ONZE":
        joins = (Join(file=str(shared("data/onze_talkers.csv"))),)
        study = study.replace(data=source(shared("data/onze_tokens.csv"), joins=joins))
    else:
        swedish = REPLICATIONS["persson-jaeger-2023"].on(source(shared("data/swehvd_2023.csv")))
        study = swedish.replace(models=(*swedish.models, GLA(trials=2000)), cues=swedish.cues[::2])
    results = run(study, dataset)
    return Material(results.study, results.design.prepared, results)


def faults_in_print(figure, spec):
    """The texts that are small, cut short, off the page or over each other."""
    with laid_out(figure, spec, Monitor()) as page:
        canvas, texts, real_draw = FigureCanvasAgg(page), [], Text.draw
        with pytest.MonkeyPatch.context() as patch:
            patch.setattr(Text, "draw", lambda text, renderer: (texts.append(text), real_draw(text, renderer)))
            canvas.draw()
        boxes = {t: t.get_window_extent() for t in texts if t.get_visible() and t.get_text().strip()}
        faults = [t.get_text() for t in boxes if t.get_fontsize() < 7 or "…" in t.get_text()]
        for text, box in boxes.items():
            room = text.axes.bbox if text.axes and text in text.axes.texts else page.bbox
            if not all(room.padded(1.5).contains(*corner) for corner in box.corners()):
                faults.append(f"{text.get_text()} is clipped")
        # A slanted text's box is far larger than its letters, and any has a little room above and below them.
        level = {text: box.padded(-0.3, -1.2) for text, box in boxes.items() if text.get_rotation() % 90 == 0}
        pairs = combinations(level.items(), 2)
        return faults + [f"{a.get_text()} over {b.get_text()}" for (a, own), (b, other) in pairs if own.overlaps(other)]


@pytest.mark.parametrize(("width", "grey"), [(8.5, False), (8.5, True), (17, False), (17, True)])
@pytest.mark.parametrize("data", ["simulated", "ONZE", "Swedish"])
def test_every_figure_of_the_gallery_is_fit_to_print(data, width, grey):
    material, faults = trained(data), {}
    for spec in (each.replace(width=width, grey=grey) for each in presets(material)):
        if data != "ONZE" or (spec.kind != "tracks" and "trajectories" not in spec.layers):
            drawing = draw(spec, material, Monitor())
            faults[spec.name] = faults_in_print(drawing.figure, spec) + ["no table"] * drawing.table.empty
    assert {name: found[:5] for name, found in faults.items() if found} == {}


def test_the_drawn_means_are_those_of_the_tables():
    drawing = drawn(normalizers=("lobanov",), colour="sex", layers=("means",))
    means = (
        describe(Study(describe=Describing(by=("sex",))), from_frame(TABLE))
        .table("means")
        .query("normalizer == 'lobanov'")
    )
    wanted = means.pivot(index=["sex", "vowel"], columns="cue", values="mean")[["F2", "F1"]]
    np.testing.assert_allclose(np.hstack([[mark.x, mark.y] for mark in marks(drawing, Points)]).T, wanted)
    np.testing.assert_allclose(drawing.table[["across_mean", "down_mean"]], wanted)
    np.testing.assert_allclose(drawing.table.down_sd, means.query("cue == 'F1'").sd)


@pytest.mark.parametrize("level", [50, 95])
def test_the_drawn_ellipses_are_those_of_the_table_and_of_numpy(level):
    drawing = drawn(WHOLE, layers=("ellipses",), level=level)
    for line, row in zip(marks(drawing, Line), drawing.table.itertuples(), strict=True):
        own = WHOLE[WHOLE.vowel == row.vowel]
        weights = 1 / own.groupby("talker").F1.transform("size")
        covariance = np.cov(own[["F2", "F1"]].T, aweights=weights)
        assert [row.across_sd, row.down_sd] == pytest.approx(np.sqrt(covariance.diagonal()))
        assert row.r * row.across_sd * row.down_sd == pytest.approx(covariance[0, 1])
        offsets = np.column_stack([line.x, line.y]) - np.average(own[["F2", "F1"]], 0, weights)
        np.testing.assert_allclose(
            (offsets @ np.linalg.inv(covariance) * offsets).sum(1), stats.chi2.ppf(level / 100, 2)
        )


@pytest.mark.parametrize("layer", ["hulls", "density"])
def test_hulls_and_contours_hold_their_share(layer):
    table = simulated(40, 2, 50)
    line = marks(drawn(table, layers=(layer,), level=80), Line)[0]
    inside = Path(np.column_stack([line.x, line.y])).contains_points(table[table.vowel == "i"][["F2", "F1"]])
    assert inside.mean() == pytest.approx(0.8, abs=0.025)


def test_trajectories_and_trends_are_the_talkers_means():
    tokens = simulated().pipe(lambda table: table.merge(talkers_of(table), how="left"))
    expected = tokens[tokens.vowel == "a"].F1.mean() + np.array([-30, 0, 30])
    np.testing.assert_allclose(marks(drawn(in_long_form(tokens), layers=("trajectories",)), Arrow)[0].y, expected)
    np.testing.assert_allclose(marks(drawn(in_long_form(tokens), kind="tracks"), Line)[0].y, expected)
    own = tokens[tokens.vowel == "a"].groupby("talker")[["born", "F1"]].mean()
    (line,), fit = (
        marks(drawn(tokens, kind="trend", across="born", vowels=("a",)), Line),
        stats.linregress(own.born, own.F1),
    )
    np.testing.assert_allclose(line.y, fit.intercept + fit.slope * line.x)


@pytest.mark.parametrize("listener", [GLA(trials=5000), IdealObserver()], ids=["GLA", "ideal observer"])
def test_each_region_of_a_territory_has_the_name_of_the_vowel_heard_there(listener):
    results = run(Study(normalizers=("hz",), models=(listener,)), from_frame(WHOLE))
    drawing = draw(
        FigureSpec(layers=("territory",)), Material(results.study, results.design.prepared, results), Monitor()
    )
    (names,), model = marks(drawing, Names), next(iter(results.grid.cells.values())).folds[0].model
    heard = model.probabilities(np.column_stack([names.y, names.x])).argmax(1)
    assert [model.vowels[v] for v in heard] == names.names and len(set(names.names)) >= 5


def test_panels_share_their_axes_and_leaving_vowels_out_moves_none():
    whole, some = (drawn(normalizers=("lobanov",), panels="sex", vowels=vowels) for vowels in ((), ("i", "u")))
    assert len({(plot.x[:2], plot.y[:2]) for plot in whole.figure.plots}) == 1
    pd.testing.assert_frame_equal(whole.table.query("vowel in ('i', 'u')").reset_index(drop=True), some.table)


@pytest.mark.parametrize("columns", [{"colour": "sex"}, {"shape": "sex"}, {"colour": "word", "shape": "sex"}])
def test_in_grey_groups_differ_in_shape_or_line_type(columns):
    legend = drawn(grey=True, **columns).figure.legend[:-1]
    for names in (set(TABLE[column]) for column in columns.values()):
        assert len({(e.shape, e.is_open, e.dashes) for e in legend if e.label in names}) == len(names)


def test_files_have_their_size_resolution_and_real_text():
    drawing = drawn(TABLE.replace({"i": "ɪ̈ː", "a": "<b>&$a$", "u": "ʉ̞"}))
    for kind in ("png", "tiff"):
        image = Image.open(io.BytesIO(file_of(drawing, file=kind, width=8.5, height=6, dpi=600, grey=True)))
        assert (image.format.lower(), image.mode, round(image.info["dpi"][0])) == (kind, "L", 600)
        assert image.size == pytest.approx((8.5 / 2.54 * 600, 6 / 2.54 * 600), abs=1)
    pdf, svg = (file_of(drawing, file=kind, font="Charis SIL") for kind in ("pdf", "svg"))
    assert b"/FontFile2" in pdf and b"CharisSIL" in pdf and b"/Type3" not in pdf
    assert float(re.search(rb"/MediaBox \[ 0 0 ([\d.]+)", pdf)[1]) == pytest.approx(17 / 2.54 * 72)
    texts = [text.text for text in ElementTree.fromstring(svg).iter("{http://www.w3.org/2000/svg}text")]
    assert {"ɪ̈ː", "<b>&$a$", "ʉ̞"} <= set(texts) and svg.count(b"@font-face") >= 2


def test_the_shipped_fonts_have_the_ipa():
    letters = {*range(0x250, 0x2B0), *map(ord, "ːˑˈˌæøœðŋθβχ−̥̬̝̞̘̙̟̠̹̜̃̈̽̆̍̊")}
    for path in FONTS.glob("*.ttf"):
        with TTFont(path) as font:
            assert letters <= font.getBestCmap().keys()
    assert path


def test_the_preview_is_the_file():
    drawing, spec = drawn(), FigureSpec(file="png", dpi=120)
    assert (
        picture(drawing.figure, spec, 120, Monitor()).tobytes()
        == Image.open(io.BytesIO(file_of(drawing, file="png", dpi=120))).tobytes()
    )


@pytest.mark.parametrize("kind", ["pdf", "svg"])
def test_a_hundred_thousand_tokens_make_a_small_vector_file(kind):
    assert len(file_of(drawn(simulated(100, 10, 100)), file=kind)) < 4_000_000


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"colour": "nothing"}, "nothing"),
        ({"vowels": ("x",)}, "None of the figure's vowels"),
        ({"kind": "tracks"}, "several time points"),
        ({"kind": "trend", "across": "word"}, "does not describe the talkers"),
        ({"kind": "accuracy"}, "Train a listener"),
        ({"panels": "talker", "normalizers": ("hz", "mel", "bark", "erb", "lobanov", "lce")}, "at most 64"),
        ({"panels": "talker", "size": 24, "width": 5, "height": 3}, "too small"),
    ],
)
def test_a_figure_that_cannot_be_drawn_says_why(settings, message):
    with pytest.raises(InputError, match=message):
        file_of(drawn(**settings), **settings)


def test_an_account_that_is_not_shown_gets_only_that_note():
    table = TABLE.drop(columns="F0").assign(F1=TABLE.F1.mask(TABLE.index == 3))
    material = Material(Study(), prepare(from_frame(table), Preparation()))
    notes = draw(FigureSpec(normalizers=("hz", "syrdal-gopal")), material, Monitor()).notes
    assert [note.split(":")[0] for note in notes if "syrdal" in note.lower()] == ["Syrdal & Gopal is not shown"]


@pytest.mark.parametrize("kind", [{"kind": "pairs", "cues": ("F1", "F2")}, {"layers": ("means", "hulls")}])
def test_in_grey_a_curve_far_from_its_label_is_told_by_its_line(kind):
    legend = {entry.label: entry for entry in drawn(grey=True, width=17, **kind).figure.legend}
    vowels = set(TABLE.vowel)
    assert len({(legend[vowel].colour, legend[vowel].dashes) for vowel in vowels}) == len(vowels)
