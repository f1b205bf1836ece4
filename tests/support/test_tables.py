import numpy as np
import pytest

from signstudio.core import InputError
from signstudio.core.support.tables import read_rows, times


def cells(text, column):
    return [row[column] for _, row in read_rows(text, "path", {"file": "path", "id": "path"})]


def test_the_first_synonym_wins_wherever_its_column_is():
    assert cells("file,id\na,1", "path") == cells("id,file\n1,a", "path") == ["a"]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ('path,text\na,"Good\nb,x\nc,y', ['"Good', "x", "y"]),
        ('path,text\na,"Good\nb,x\nc,day"', ['"Good', "x", 'day"']),
        ('path,text\na,"two\nlines"\nb,"a, ""b"""', ["two\nlines", 'a, "b"']),
        ("path\ttext\ra\tx\u2028y\rb", ["x\u2028y", ""]),
    ],
)
def test_quotes_never_swallow_rows(text, expected):
    assert cells(text, "text") == expected


@pytest.mark.parametrize(
    ("table", "expected"),
    [
        ("start;end 97.5;99.5 120.5;122.5", [(97.5, 99.5), (120.5, 122.5)]),
        ("start;end 1;3 120;122 0;150", [(1, 3), (120, 122), (0, 150)]),
        ("start;end 400;2000 12000;12080 0;2,16 0;900", [(0.4, 2), (12, 12.08), (0, 2.16), (0, 0.9)]),
        ("start;end 400;2,000 1;2.500 120.500;122.500", [(0.4, 2), (1, 2.5), (120.5, 122.5)]),
        ("start;end 1,200.25;1,203 1,300;1,302", [(1200.25, 1203), (1300, 1302)]),
        ("start_ms;end_ms 10;90", [(0.01, 0.09)]),
        ("start_time;end_time 00:01:02.5;1:04 ;", [(62.5, 64), (0, 0)]),
    ],
)
def test_the_unit_of_time_is_settled_for_the_whole_table(table, expected):
    text = "\n".join(f"path;{line}" for line in table.split())
    assert np.allclose(times(read_rows(text, "path", {})), expected)


def test_a_time_that_is_no_number_is_named_with_its_line():
    with pytest.raises(InputError, match="line 3: end should be a number, not 'soon'"):
        times(read_rows("path,end\na,1\nb,soon", "path", {}))
