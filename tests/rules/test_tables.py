"""Tables: rows, bands, notes, and the sentences that cite them."""

from clausecheck.extractors.rules.builder import build_rulebook
from tests.rules.written import ANY, WrittenNetworks, asked, assert_allows

TRAVEL = "r <= space.travel_distance"
DISTANCES = f"""
    **Table 1** Escape

    | Use | Greatest travel distance (m) |
    | --- | --- |
    | Offices | 42 {{require; b Offices; = 42 | {TRAVEL}}} |
    | Hotels | 27 {{require; b Hotels; = 27 | {TRAVEL}}} |
    """
NOTED = DISTANCES.replace("| 27 {", "| 27<sup>a</sup> {")


def test_a_column_is_one_rule_in_the_unit_of_its_heading(compose):
    book = compose(DISTANCES)
    assert len(book.rules) == 1
    assert_allows(book, "space.travel_distance", {"office": (None, 42), "hotel": (None, 27)})


def test_not_permitted_and_no_limit(compose):
    book = compose(f"""{DISTANCES}\
| Prisons | Not permitted {{require; b Prisons; = Not permitted | {TRAVEL}}} |
    | Barns | No limit {{exempt; b Barns; = No limit | w <= space.travel_distance}} |""")
    assert not asked(book, "space.travel_distance", "prison").permitted
    assert_allows(book, "space.travel_distance", {"barn": ANY, "hotel": (None, 27)})


def test_bands_pick_their_row(compose):
    book = compose("""
        **Table 1** Widths

        | People served | Least width (mm) |
        | --- | --- |
        | up to 70 | 820 {require; e up to 70; = 70 | c <= door.occupants;
        = 820 | r >= door.clear_width} |
        | 71 to 240 | 1080 {require; e 71 to 240; = 71 | c >= door.occupants;
        = 240 | c <= door.occupants; = 1080 | r >= door.clear_width} |
        | over 240 | 1500 {require; e over 240; = 240 | c > door.occupants;
        = 1500 | r >= door.clear_width} |""")
    widths = {70: 0.82, 71: 1.08, 240: 1.08, 241: 1.5}
    cases = {f"door.occupants={people}": (width, None) for people, width in widths.items()}
    assert_allows(book, "door.clear_width", cases)


def test_the_citing_sentence_narrows_the_table(compose):
    book = compose(f"""
    **1.1** Travel from basements shall not exceed Table 1. {{require; p from basements;
    = Table 1 | {TRAVEL}}}
    {DISTANCES}""")
    cases = {"office; basement": (None, 42), "office; not in a basement": ANY}
    assert_allows(book, "space.travel_distance", cases)


def test_a_heading_narrows_a_table_under_it(compose):
    book = compose(f"""
    ## 1 General

    ## 2 Basements {{case; p Basements}}
    {DISTANCES}""")
    cases = {"office; basement": (None, 42), "office; not in a basement": ANY}
    assert_allows(book, "space.travel_distance", cases)


def test_the_heading_of_a_table_with_no_limit_is_not_read(document):
    networks = WrittenNetworks(f"""
    ## 1 Charges {{none}}

    **Table 9** Fees

    | Work | Fee |
    | --- | --- |
    | Shed | free |
    | House | on request |

    ## 2 Basements {{case; p Basements}}
    {DISTANCES}""")
    build_rulebook(document(networks.text), networks)
    assert [words for words, _ in networks.unread] == ["## 1 Charges"]


def test_a_note_narrows_only_the_cells_with_its_mark(compose):
    book = compose(f"{NOTED}\n    a. Only in basements. {{case; p in basements}}")
    cases = {"hotel; basement": (None, 27), "hotel; not in a basement": ANY, "office": (None, 42)}
    assert_allows(book, "space.travel_distance", cases)


def test_a_note_relaxes_only_the_cells_with_its_mark(compose):
    book = compose(f"""{NOTED}
    a. May be 55 m with sprinklers. {{permit; b with sprinklers;
    = 55 m | x <= space.travel_distance}}""")
    cases = {"hotel": (None, 27), "hotel; sprinklered": (None, 55), "office": (None, 42)}
    assert_allows(book, "space.travel_distance", cases | {"office; sprinklered": (None, 42)})


def test_a_marked_note_s_own_limit_stays_with_its_rows(compose):
    book = compose(f"""{NOTED}
    a. At most 12 m in basements. {{require; p in basements; = 12 m | {TRAVEL}}}""")
    cases = {"hotel; basement": (None, 12), "office; basement": (None, 42)}
    assert_allows(book, "space.travel_distance", cases)


def test_a_note_adds_to_a_cell(compose):
    book = compose(f"""{NOTED}
    a. Add 8 m with sprinklers. {{permit; b with sprinklers;
    = 8 m | x <= space.travel_distance plus}}""")
    cases = {"hotel": (None, 27), "hotel; sprinklered": (None, 35)}
    assert_allows(book, "space.travel_distance", cases | {"office; sprinklered": (None, 42)})


def test_a_table_of_areas_per_person_defines_the_occupant_load(compose):
    factor = "r >= space.occupant_load of space.floor_area"
    book = compose(f"""
        **Table 1** Crowding

        | Room | Area per person (m2) |
        | --- | --- |
        | Classrooms | 2.5 {{require; e Classrooms; = 2.5 | {factor}}} |
        | Kitchens | 8 {{require; e Kitchens; = 8 | {factor}}} |""")
    assert not book.rules
    cases = {
        "classroom; space.floor_area=80": (32, None),
        "kitchen; space.floor_area=80": (10, None),
    }
    assert_allows(book, "space.occupant_load", cases)


def test_every_cell_of_a_large_table_of_limits_is_read(compose):
    rows = "\n".join(
        f"| Group {n} | {100 + n} {{require; b Group {n}; = {100 + n} | {TRAVEL}}} |"
        for n in range(1, 46)
    )
    book = compose(f"**Table 1** Escape\n\n| Use | Greatest distance (m) |\n| --- | --- |\n{rows}")
    assert_allows(book, "space.travel_distance", {"Group 23": (None, 123)})
