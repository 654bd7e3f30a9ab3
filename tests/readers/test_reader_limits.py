"""Files that cannot be read, and files past the limits."""

import gzip

import pytest
from reader_samples import read_text, refusal, text_of

import propagen
from propagen import limits as network_limits
from propagen.readers import limits


def test_missing_files_and_folders(tmp_path):
    for path in (tmp_path / "absent.bif", tmp_path):
        with pytest.raises(propagen.InputError, match="cannot read the file") as caught:
            propagen.read(path)
        assert caught.value.place.file == str(path)


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("a.bif", b"", "the file is empty"),
        ("a.bif", b"// nothing\n", "declares no variables"),
        ("a.bin", b"\x89\x00\x01\xff", "not a text file"),
        ("a.csv", b"a,b\n1,2\n", "this is not a BIF, XMLBIF"),
        ("a.bif", b"version https://example.org/spec\n", "BIF syntax error"),
        ("a.bif", b"variable A {", "the file ends early"),
        ("a.bif.gz", gzip.compress(b"network a {}")[:-9], "gzip file is damaged"),
        ("a.bif.gz", b"\x1f\x8b" + b"x" * 20, "gzip file is damaged"),
    ],
    ids=range(8),
)
def test_files_that_hold_no_network(tmp_path, name, content, cause):
    assert refusal(tmp_path, name, content, cause) in (None, 1)


ELVIRA = 'bnet "farm" {\nnode Rain(finite-states) {\nstates = ("a" "b");\n}\n}'


@pytest.mark.parametrize(
    ("name", "content", "advice"),
    [
        ("a.NETA", b"\x89\x00\x01\xff", "save it in Netica as .dne"),
        ("a.rda", b"BZh91AY&SY\x00", "write.bif"),
        ("fitted", gzip.compress(b"RDX3\nX\n\0\0\0\3"), "write.bif"),
        ("a.rds", gzip.compress(b"X\n\0\0\0\3"), "write.bif"),
        ("a.elv", ELVIRA, "an Elvira file"),
        ("a.txt", '//  Elvira format\n\nbnet "a" { }', "an Elvira file"),
        ("a.jgum", '{"type": "BN"}', "save it as BIFXML"),
        ("a.bif", b"PK\x03\x04\0", "unpack it first"),
        ("a.bif", "version https://git-lfs.github.com/spec/v1\n", "git lfs pull"),
    ],
    ids=range(9),
)
def test_other_formats_are_refused_with_the_way_out(tmp_path, name, content, advice):
    assert refusal(tmp_path, name, content, advice) in (None, 1)


def test_a_gzip_file_is_not_unzipped_past_the_limit(tmp_path):
    # Damage at the end would be reported if the reader went on to it.
    content = gzip.compress(b" " * 2**20) * 200 + b"damage"
    assert refusal(tmp_path, "a.bif.gz", content, "at most 128 MiB") is None


@pytest.mark.parametrize(
    ("name", "opening"),
    [
        ("a.bif", "network a {\n"),
        ("a.net", "class a {\n"),
        ("a.dne", "bnet a {\n"),
        ("a.xml", "<BIF>\n"),
    ],
)
def test_deep_nesting(tmp_path, name, opening):
    line = refusal(tmp_path, name, opening * 50_000, "at most 100 levels")
    assert line == limits.MAX_NESTING + 1


def test_parentheses_in_a_table_may_be_of_any_depth(tmp_path):
    data = "(" * 50_000 + "1" + ")" * 50_000
    text = f'node A {{ states = ("a"); }} potential (A) {{ data = {data}; }}'
    assert read_text(tmp_path, "a.net", text).variables["A"].rows == ((1,),)


@pytest.mark.parametrize("name", ["orchard.bif", "orchard.xdsl"])
def test_too_many_tokens(tmp_path, monkeypatch, name):
    monkeypatch.setattr(limits, "MAX_TOKENS", 20)
    assert refusal(tmp_path, name, text_of(name), "at most 20 tokens")


def bif_with_defaults(parents, children, states="t, f"):
    causes = [f"p{i}" for i in range(parents)]
    effects = [f"c{i}" for i in range(children)]
    text = [
        f"variable {v} {{ type discrete {{ {states} }}; }}" for v in causes + effects
    ]
    for effect in effects:
        text.append(f"probability ({effect} | {', '.join(causes)}) {{ default 1 0; }}")
    return "\n".join(text)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (bif_with_defaults(60, 1), "has over 5,000,000 entries"),
        (bif_with_defaults(21, 500), "tables have over 20,000,000 entries"),
        (bif_with_defaults(101, 1, "t"), "over 100 parents"),
        ("BAYES 1 999999999", "too short for 999,999,999 states"),
        ("BAYES 1 " + "9" * 5000, "at most 9 digits"),
        ("BAYES 999999999 2 2", "the file ends early"),
        ("BAYES 1 2 1 1 0 2 1e999999999 1", "at most 1,000 digits"),
        ("bnet a { node A { numstates = 999999999; }; };", "too short"),
    ],
    ids=range(8),
)
def test_small_files_that_describe_huge_networks(tmp_path, text, cause):
    assert refusal(tmp_path, "model", text, cause)


def test_too_many_variables(tmp_path, monkeypatch):
    monkeypatch.setattr(network_limits, "MAX_VARIABLES", 3)
    assert (
        refusal(tmp_path, "a.bif", text_of("orchard.bif"), "at most 3 variables") == 13
    )
