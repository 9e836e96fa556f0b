"""The project file that `init` proposes, and the pieces that the page edits a project file by."""

import tomllib
from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from clausecheck.pipeline.reports.page.project_text import pieces_of
from clausecheck.pipeline.start import proposed_project
from clausecheck.reasoning.rules import ScopeLink, Source
from tests.reasoning import tiny
from tests.reports.flat import code, flat, reviewed

NARROW = "require door.clear_width >= 800 mm"


def proposed(book, building=None):
    return proposed_project(reviewed(book, building=building))[0]


def rooms(*uses, storey="1"):
    return [
        tiny.element(f"{storey}.{n}", "space", uses=(use,) if use else (), storey=storey)
        for n, use in enumerate(uses)
    ]


def dwellings(*homes):
    """Each is given by the storeys of its rooms."""
    for number, storeys in enumerate(homes):
        own = [tiny.element(f"{number}.{s}", "space", uses=("bedroom",), storey=s) for s in storeys]
        yield from own
        yield tiny.element(str(number), "dwelling", related={"space": [room.guid for room in own]})


@pytest.mark.parametrize(
    ("elements", "use"),
    [
        (rooms("office", "office", "meeting", "kitchen", "corridor", "toilet"), ["office"]),
        (rooms("office", "office", "", "", ""), []),
        (rooms("classroom", "classroom", "office"), ["school"]),
        ([*dwellings("ab")], ["house"]),
        ([*dwellings("ab", "ab")], ["house"]),
        ([*dwellings("a", "b")], ["block of flats"]),
        ([*dwellings("a", "a")], []),
        ([*dwellings("a"), *rooms("retail", "office")], []),
        ([], []),
    ],
)
def test_a_use_is_proposed_only_where_the_rooms_show_it(elements, use):
    text = proposed(code(f'for every door if "hotel" {NARROW}'), tiny.building(*elements))
    assert tomllib.loads(text)["building"]["is"] == use
    assert '    # "hotel",\n' in text


def test_each_family_of_classes_is_offered_and_not_asked_again():
    phrases = ("Group R-2", "Groups B and M", "R-2", "Type IIA", "Group R-10", "no sprinklers")
    text = proposed(code(*(f'for every door if "{phrase}" {NARROW}' for phrase in phrases)))
    offered = [
        line.strip(' #",') for line in text.partition("is = [")[2].split("]")[0].splitlines()
    ]
    assert list(filter(None, offered)) == [
        *("Group.", "Group B", "Group M", "Group R-2", "Group R-10"),
        *("Type.", "Type II-A"),
        *("Sprinklers.", "sprinklered", "no sprinklers"),
    ]
    assert text.endswith("[answers]\n")


def test_special_features_are_listed_as_assumed_and_not_asked():
    text = proposed(code(f'for every door if "cold stores" {NARROW}'))
    assert '# "cold stores",' in text.partition("assumed absent")[2].partition("[answers]\n")[0]
    assert (tomllib.loads(text)["assume"], text.endswith("[answers]\n")) == ("ordinary", True)


def test_at_most_25_questions_are_asked_in_full_the_most_breaches_first():
    minor = "require stair.riser_height <= 190 mm"
    clauses = [f'for every stair if possibly "wing {n}" {minor}' for n in range(30)]
    book = code(*clauses, f'for every door if possibly "main doors" {NARROW}')
    last = replace(
        book.rules[-1],
        source=Source("31", "Make them 800 mm wide."),
        scope=(ScopeLink("heading", "31", "Main doors"),),
    )
    text, count = proposed_project(reviewed(replace(book, rules=(*book.rules[:-1], last))))
    assert text.partition("[answers]\n\n")[2].splitlines()[:4] == [
        "## Does “main doors” describe the 5 doors (D1, D2, D3 and others)?",
        "## house.md, 31: “Main doors … Make them 800 mm wide.”",
        "## 3 reviews and 2 other findings wait on this.",
        '# "main doors" = true',
    ]
    assert len(tomllib.loads(text.replace('\n# "', '\n"'))["answers"]) == count == 25


def test_a_line_for_what_the_model_partly_shows_does_not_override_the_model():
    known = tiny.element("known", "door", {"clear_width": 0.7}, traits={"self_closing": False})
    text = proposed(code(f'for every door if "self-closing" {NARROW}'), flat(known))
    assert text.endswith('# "self-closing" = { answer = true, overrides = false }\n')


def test_the_storeys_are_shown_but_left_to_the_model():
    text = proposed(code(), flat(tiny.element("whole", "building", {"storey_count": (2, 3)})))
    assert '    # "2 storeys",\n    # "3 storeys",\n' in text


BUILDINGS = (
    ("", ""),
    ('building.is = ["a", "b"]  # note 1\n', ""),
    ('building = { is = "a" }\n', ""),
    ("", "[building]\n"),
    ("", '[ building ] # note 2\n"is" = "a"  # note 3\n'),
    ("", '[building]\nis = [ # note 4 ]\n \'a\' # note 5, "x"\n , """b#,"""\n]\n'),
)
ANSWERS = (
    ("", ""),
    ('answers = { a = true, "b c" = { only = { marks = ["1"] } } }\n', ""),
    ('answers.a = true\nanswers."b c" = "2 m"\n', "[answers.d]\nanswer = false\n"),
    ("", '[answers]\na = { why = """\n[building]\n# note 6\n""" }\n'),
    ("", '[[answers."door.width"]]\nanswer = "1 m"\n[answers."door.width".only]\nmarks = [1]\n'),
)
DECISIONS = (
    ("", ""),
    ('decisions = [\n{ finding = "1", fingerprint = "2", why = "3" }, # note 7\n]\n', ""),
    ("", '[[decisions]]\nfinding = "1"\nfingerprint = "2"\nwhy = "3"'),
)


@given(st.tuples(*map(st.sampled_from, (BUILDINGS, ANSWERS, DECISIONS))))
def test_however_a_project_file_is_spelt_the_page_can_add_to_it_and_loses_nothing(parts):
    text = "".join(top for top, _ in parts) + "".join(table for _, table in parts)
    added = {"facts": '"new",', "answers": "z = true\n"}
    pieces = (p for p in pieces_of(text) if (p.role, p.key) != ("fact", "a"))
    edited = "".join(piece.text + added.get(piece.role, "") for piece in pieces)
    before, after = tomllib.loads(text), tomllib.loads(edited + '\n[[decisions]]\nwhy = "4"\n')
    facts = before.get("building", {}).get("is", [])
    assert after == {
        "building": {"is": ["new", *(facts[1:] if isinstance(facts, list) else [])]},
        "answers": before.get("answers", {}) | {"z": True},
        "decisions": [*before.get("decisions", []), {"why": "4"}],
    }
    assert edited.count("# note") == text.count("# note")
