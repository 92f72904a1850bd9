"""stripPacking, on lists of parts as people and spreadsheets save them."""

import collections
import csv
import itertools
import random
from fractions import Fraction
from xml.etree import ElementTree

import pytest

from sdk import sample

CLEAN = "name,width,height,count\ndoor,60.5,1200,2\nshelf,40,25.25,3\n"
CLEAN_PARTS = [("door", "60.5", "1200")] * 2 + [("shelf", "40", "25.25")] * 3


def pack(folder, text, *options, width="200", **settings):
    (folder / "parts.csv").write_bytes(text.encode())
    return sample("stripPacking", "--input=parts.csv", f"--width={width}", "--output=layout.csv", "--quick",
                  *options, cwd=folder, **settings)


def read_layout(folder):
    with open(folder / "layout.csv", newline="", encoding="utf-8") as file:
        heading, *rows = csv.reader(file)
    assert heading == ["name", "x", "y", "width", "height"]
    return [(name, *map(Fraction, numbers)) for name, *numbers in rows]


def assert_valid(layout, parts, width, kerf="0", rotate=False):
    """In exact arithmetic, and without the program's own check."""
    def tally(pieces):
        arrange = sorted if rotate else list
        return collections.Counter((name, *arrange(map(Fraction, size))) for name, *size in pieces)

    assert tally((name, w, h) for name, _, _, w, h in layout) == tally(parts)
    assert all(x >= 0 and y >= 0 and x + w <= Fraction(width) for _, x, y, w, _ in layout)
    for (_, x, y, w, h), (_, x2, y2, w2, h2) in itertools.combinations(layout, 2):
        assert max(x - x2 - w2, x2 - x - w, y - y2 - h2, y2 - y - h) >= Fraction(kerf)


def height_of(layout):
    return max(y + h for _, _, y, _, h in layout)


@pytest.mark.parametrize("text", [
    CLEAN,
    "\ufeff" + CLEAN.replace("\n", "\r\n"),
    "door,60.5,1200,2\nshelf,40,25.25,3",
    CLEAN + "Total,100.5,1225.25,5\n",
    "Kitchen, final;;;\n;;;\nNAME;Width;HEIGHT;Count\ndoor;60,5;1.200;2\n\n;;;\nshelf;40;25,25;3\n",
    "sep=;\ndoor;60,5;1200;2;\nshelf;40;25,25;3;\n",
    "Qty\tHeight (mm)\tWidth (mm)\tPart name\tNotes\n2\t1 200\t60,5\tdoor\toak\n3\t25,25\t40\tshelf\n",
    'name, width, height, count\n"door", "60.5", "1,200", 2.0\n shelf , 4e1 , 25.25 , 3\nspare,1,1,0\n',
    'name,width,height,count\ndoor,"60,5",1200,2\nshelf,40,"25,25",3\n',
    "Bezeichnung;Breite;Höhe;Anzahl\ndoor;60,5;1200;2\nshelf;40;25,25;3\n",
    "Name;Anzahl;Breite;Höhe\ndoor;2;60,5;1200\nshelf;3;40;25,25\n",
    "Sheet,2440,1220\nPos,Quantities,Label,Length,Thickness,Width\n"
    "1,2,door,1200,18,60.5\n2,3,shelf,25.25,18,40",
    "Part,Width,Height,Qty\n-,[mm],[mm],pcs\ndoor,60.5,1200,2\nshelf,40,25.25,3\n",
    "door 60.5 1200 2\nshelf\t40  25.25 3\n",
])
def test_reads_what_spreadsheets_save(tmp_path, text):
    pack(tmp_path, text)
    assert_valid(read_layout(tmp_path), CLEAN_PARTS, "200")


@pytest.mark.parametrize("text, message", [
    (CLEAN + "\nleg,thin,70,4\n", 'parts.csv:5: the width "thin" is not a number'),
    ("leg,thin,70,4\ntop,5,5,1\n", 'parts.csv:1: the width "thin" is not a number'),
    (CLEAN + "leg,5,,4\n", "parts.csv:4: the height is missing"),
    (CLEAN + "leg,-5,70,4\n", "parts.csv:4: the width is -5"),
    (CLEAN + "leg,nan,70,4\n", "parts.csv:4: the width \"nan\""),
    (CLEAN + "leg,5,70,1.5\n", 'parts.csv:4: the count "1.5"'),
    (CLEAN + "leg,5,70,1e12\n", "parts.csv:4: this makes more than the limit of 4096 parts"),
    (CLEAN + "leg,5,5,70,4\n", "parts.csv:4: it has 5 cells for 4 columns"),
    (CLEAN + '"leg,5,70,4\n', "parts.csv:4: a quote is opened and never closed"),
    (CLEAN + "top,201,70,2\n",
     'parts.csv:4: "top" is 201 by 70 and does not fit a strip of width 200; --rotate'),
    ("name;width;height\nleg;5;1.200\n",
     'parts.csv:2: the height "1.200" is 1.2 with --decimal=point and 1200'),
    ("Name,Length,Width,Height,Qty\ndoor,72,40,18,2\n", '"Length", "Width", "Height" could each be one'),
    ("name,width,height,Ilość\ndoor,40,72,2\n", '"Ilość" is not known, and could be the count'),
    ("Nazwa;Ilość;Szerokość;Wysokość\ndoor;2;40;72\n", "the headings are Nazwa, Ilość, Szerokość, Wysokość"),
    ("name,edge width,height\ndoor,2,72\n", "they do not tell the width and the height"),
    ("w,h,qty,pcs\n40,72,2,3\n", "could each be the count"),
    ("Width (cm),Height (mm)\n40,720\n", "different units"),
    ("leg 5 70\ntop;5;5\n", "parts.csv:1: the width is missing"),
    ("40,72,2\n", "could be name,width,height or width,height,count"),
    ("3\n20\n5 6\n7 8\n", "promises 3 and has 2"),
    ("name,width,height,count\n", "parts.csv: it lists no parts"),
    ("", "parts.csv: no row has the form"),
])
def test_names_the_line_and_the_cause_and_keeps_the_old_layout(tmp_path, text, message):
    (tmp_path / "layout.csv").write_text("old")
    assert message in pack(tmp_path, text, status=2)
    assert (tmp_path / "layout.csv").read_text() == "old"


def test_the_report_names_the_columns_and_a_thickness_is_no_count(tmp_path):
    report = pack(tmp_path, "name,width,height,thickness\ndoor,40,72,18\nshelf,56,30,18\n")
    assert 'name = "name", width = "width", height = "height"; one of each; not used: "thickness"' in report
    assert len(read_layout(tmp_path)) == 2


def test_the_columns_option_settles_a_doubt(tmp_path):
    pack(tmp_path, "Name,Length,Width,Height,Qty\ndoor,72,40,18,2\n", "--columns=name,width,height,-,count")
    assert_valid(read_layout(tmp_path), [("door", 72, 40)] * 2, "200")


@pytest.mark.parametrize("text", ["2\n10\n6 3\n5 4\n", " 2\r\n 10 7\r\n 1\t6 3\r\n 2\t5 4\r\n"])
def test_a_benchmark_brings_its_own_width(tmp_path, text):
    (tmp_path / "c1").write_text(text)
    report = sample("stripPacking", "--quick", "--input=c1", cwd=tmp_path)
    assert "2 parts on a strip of width 10" in report and "Height: 7," in report


def test_two_million_parts_are_refused_from_the_first_rows(tmp_path):
    report = pack(tmp_path, "p,1,2\n" * 2000000, status=2)
    assert "parts.csv:16385: the list goes on far past the limit" in report


def test_the_decimal_option_settles_a_doubt(tmp_path):
    pack(tmp_path, "name;width;height\nleg;5;1.200\n", "--decimal=comma")
    assert read_layout(tmp_path) == [("leg", 0, 0, 5, 1200)]


def test_never_overwrites_its_input(tmp_path):
    assert "would destroy" in pack(tmp_path, CLEAN, "--output=./parts.csv", status=2)
    assert (tmp_path / "parts.csv").read_text() == CLEAN


def test_names_stay_text(tmp_path):
    names = ["=1+1", "<script>&amp;", 'Tür, 2" thick', "width, height"]
    rows = ['"{}",10,20\n'.format(name.replace('"', '""')) for name in names]
    pack(tmp_path, "name,width,height\n" + "".join(rows))
    assert [row[0] for row in read_layout(tmp_path)] == ["'=1+1", *names[1:]]
    labels = ElementTree.parse(tmp_path / "layout.svg").iter("{http://www.w3.org/2000/svg}text")
    assert [label.text for label in labels] == names


def test_a_name_in_an_old_encoding_leaves_the_drawing_readable(tmp_path):
    (tmp_path / "parts.csv").write_bytes("Tür 1;10;20\n".encode("cp1252"))
    sample("stripPacking", "--quick", "--input=parts.csv", "--width=10", "--output=layout.csv", cwd=tmp_path)
    assert "Tür 1,0,0,10,20" in (tmp_path / "layout.csv").read_text("cp1252")
    assert "Tr 1" in ElementTree.parse(tmp_path / "layout.svg").getroot().itertext()


@pytest.mark.parametrize("text, options, width, height", [
    ("a,0.1,1,1\nb,0.2,1,1\n", [], "0.3", "1"),
    ("a,32,10,6\n", ["--kerf=2"], "100", "22"),
    ("a,32,10,6\n", ["--kerf=2"], "99", "34"),
    ("a,300,50,2\n", ["--rotate"], "100", "300"),
    ("a,0.333333333,1000000,1\n", [], "0.333333333", "1000000"),
])
def test_finds_the_obvious_best(tmp_path, text, options, width, height):
    pack(tmp_path, text, *options, width=width)
    assert height_of(read_layout(tmp_path)) == Fraction(height)


@pytest.mark.parametrize("target, rotate, kerf, digits", [
    ("", False, "0", 0), ("", True, "0.3", 9), ("portable", True, "1", 1)])
def test_random_jobs_give_valid_layouts(tmp_path, target, rotate, kerf, digits):
    chance = random.Random(digits)
    parts = [(f"p{i}", *(f"{chance.uniform(1, 90):.{digits}f}" for _ in "wh")) for i in range(64)]
    pack(tmp_path, "\n".join(map(",".join, parts)), f"--kerf={kerf}", *["--rotate"] * rotate,
         env={"CLKIT_TARGET": target})
    assert_valid(read_layout(tmp_path), parts, "200", kerf, rotate)


def test_the_search_improves_on_its_start(tmp_path):
    output = sample("stripPacking", "--quick", "--size=60", "--output=layout.csv", cwd=tmp_path)
    first_height = int(output.split("at the start had height ")[1].split()[0])
    assert 1000 <= height_of(read_layout(tmp_path)) < first_height
