import pytest

from rolltune.roll import InputError
from rolltune.roll.data.readers import text
from rolltune.tuners.spec import Reading
from support.files import FORMATS, listed, sample, table_of, values_of


@pytest.mark.parametrize("encoding", ["utf-8", "cp1252", "utf-16-le", "utf-16"])
@pytest.mark.parametrize("shift", range(4))
def test_an_accent_may_come_late_and_at_the_edge_of_a_piece(tmp_path, monkeypatch, encoding, shift):
    monkeypatch.setattr(text, "_BLOCK", 64)
    monkeypatch.setattr(text, "_EDGE", 32)
    towns = ["x" * (1 + shift), *["Ulm"] * 200, *["€€€€", "Köln"] * 20]
    content = "town,n\n" + "".join(f"{town},1\n" for town in towns)
    assert table_of(tmp_path, content.encode(encoding)).cells("town").to_pylist() == towns


@pytest.mark.parametrize(
    ("encoding", "towns"), [("shift_jis", ["小", "成", "表"]), ("cp1251", ["Ѓ", "Тверь", "Омск"])]
)
def test_another_encoding_is_asked_for_and_then_read(tmp_path, encoding, towns):
    frame = sample().assign(town=towns * 20)
    content = frame.to_csv(index=False).encode(encoding)
    with pytest.raises(InputError, match=r"^rows, line 2: .*--encoding"):
        table_of(tmp_path, content)
    assert values_of(table_of(tmp_path, content, encoding=encoding)) == listed(frame)


def test_a_named_encoding_is_not_second_guessed(tmp_path):
    with pytest.raises(InputError, match="not utf-8"):
        table_of(tmp_path, sample().to_csv().encode("cp1252"), encoding="utf-8")


def test_a_workbook_keeps_its_own_encoding(tmp_path):
    table = table_of(tmp_path, FORMATS["xlsx"](sample()), encoding="cp1251")
    assert values_of(table) == listed(sample())


@pytest.mark.parametrize("name", ["latin-99", "", "zlib", "rot13", "punycode", "idna", "undefined"])
def test_only_a_text_encoding_can_be_named(name):
    with pytest.raises(InputError, match=r"^encoding: "):
        Reading.parse({"encoding": name})
